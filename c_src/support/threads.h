/* The platform's threads and clock: POSIX, Windows, or no threads in WebAssembly. */
#ifndef NM_THREADS_H
#define NM_THREADS_H

#include <stdbool.h>

#if defined(_WIN32)
#include <fenv.h>
#endif

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
typedef void* ThreadHandle;
#else
#include <pthread.h>
typedef pthread_t ThreadHandle;
#endif

typedef struct {
    void (*run)(void* argument);
    void* argument;
    ThreadHandle handle;
#if defined(_WIN32)
    fenv_t rounding; /* Windows threads do not inherit it, and MinGW's logarithms depend on it */
#endif
} Thread;

bool nm_thread_start(Thread* thread);
void nm_thread_join(Thread* thread);

/* Gives way to another thread; sleeps once the wait has lasted many attempts. */
void nm_thread_pause(long attempt);

/* The CPUs that this process may use, capped by its container's quota and by OMP_NUM_THREADS. The
 * quota takes files to read, so it is kept in *known_quota, which starts at 0. */
int nm_default_threads(int* known_quota);

/* A clock that only goes forward. */
double nm_seconds(void);

#endif
