#define _GNU_SOURCE
#include "support/threads.h"

#include <stdlib.h>

#include "support/quota.h"

enum { YIELDS_BEFORE_SLEEP = 4000 };

#if defined(__linux__)
enum { HAS_CONTROL_GROUPS = true };
#else
enum { HAS_CONTROL_GROUPS = false };
#endif

#if defined(_WIN32)

#include <process.h>
#include <windows.h>

static unsigned __stdcall enter(void* data) {
    Thread* thread = data;
    fesetenv(&thread->rounding);
    thread->run(thread->argument);
    return 0;
}

bool nm_thread_start(Thread* thread) {
    fegetenv(&thread->rounding);
    thread->handle = (void*)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void nm_thread_join(Thread* thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void nm_thread_pause(long attempt) { Sleep(attempt < YIELDS_BEFORE_SLEEP ? 0 : 1); }

/* A mask covers one group of up to 64 processors, so it counts only where it was narrowed. */
static long usable_cpus(void) {
    DWORD_PTR allowed, present;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) || allowed == present)
        return (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    long cpus = 0;
    for (; allowed; allowed &= allowed - 1) cpus++;
    return cpus;
}

double nm_seconds(void) { return (double)GetTickCount64() * 1e-3; }

#else

#include <sched.h>
#include <time.h>
#include <unistd.h>

#if defined(__EMSCRIPTEN__)

bool nm_thread_start(Thread* thread) {
    (void)thread;
    return false;
}

void nm_thread_join(Thread* thread) { (void)thread; }

#else

/* A worker may run a whole count, with its blocks on the stack, and musl gives it only 128 KB. */
enum { LEAST_STACK = 512 << 10 };

static void* enter(void* data) {
    Thread* thread = data;
    thread->run(thread->argument);
    return NULL;
}

bool nm_thread_start(Thread* thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    size_t bytes = 0;
    if (pthread_attr_getstacksize(&attributes, &bytes) == 0 && bytes < LEAST_STACK)
        (void)pthread_attr_setstacksize(&attributes, LEAST_STACK);
    bool has_started = pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void nm_thread_join(Thread* thread) { pthread_join(thread->handle, NULL); }

#endif

void nm_thread_pause(long attempt) {
    if (attempt < YIELDS_BEFORE_SLEEP)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

static long usable_cpus(void) {
#if defined(__EMSCRIPTEN__)
    return 1;
#elif defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

double nm_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif

int nm_default_threads(int* known_quota) {
    const char* setting = getenv("OMP_NUM_THREADS");
    long cpus = usable_cpus(), cap = setting ? strtol(setting, NULL, 10) : 0;
    if (cap > 0 && cap < cpus) cpus = cap;
    if (HAS_CONTROL_GROUPS && known_quota && cpus > 1) {
        if (*known_quota == 0) *known_quota = nm_cpu_quota("/sys/fs/cgroup");
        if (*known_quota < cpus) cpus = *known_quota;
    }
    return cpus > 1 ? (int)cpus : 1;
}
