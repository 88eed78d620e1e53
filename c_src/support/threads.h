/* The platform's threads and clock: POSIX, Windows, or no threads in WebAssembly. */
#ifndef NM_THREADS_H
#define NM_THREADS_H

#include <stdbool.h>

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
} Thread;

bool nm_thread_start(Thread* thread);
void nm_thread_join(Thread* thread);

/* Gives way to another thread; sleeps once the wait has lasted many attempts. */
void nm_thread_pause(long attempt);

/* The CPUs that this process may use, capped by OMP_NUM_THREADS. */
int nm_default_threads(void);

/* A clock that only goes forward. */
double nm_seconds(void);

#endif
