#define _GNU_SOURCE
#include "support/threads.h"

#include <stdlib.h>

enum { YIELDS_BEFORE_SLEEP = 4000 };

#if defined(_WIN32)

#include <process.h>
#include <windows.h>

static unsigned __stdcall enter(void* data) {
    Thread* thread = data;
    thread->run(thread->argument);
    return 0;
}

bool nm_thread_start(Thread* thread) {
    thread->handle = (void*)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void nm_thread_join(Thread* thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void nm_thread_pause(long attempt) { Sleep(attempt < YIELDS_BEFORE_SLEEP ? 0 : 1); }

static long usable_cpus(void) { return (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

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

static void* enter(void* data) {
    Thread* thread = data;
    thread->run(thread->argument);
    return NULL;
}

bool nm_thread_start(Thread* thread) {
    return pthread_create(&thread->handle, NULL, enter, thread) == 0;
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

int nm_default_threads(void) {
    const char* setting = getenv("OMP_NUM_THREADS");
    long cpus = usable_cpus(), cap = setting ? strtol(setting, NULL, 10) : 0;
    if (cap > 0 && cap < cpus) cpus = cap;
    return cpus > 1 ? (int)cpus : 1;
}
