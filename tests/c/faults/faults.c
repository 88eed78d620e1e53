#include "faults/faults.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void __real_free(void* memory);
int __real_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                          void* argument);
int __real_pthread_join(pthread_t thread, void** returned);

static _Atomic int64_t countdown[2], held, seconds;

/* Relaxed, or it would order the library's threads and hide their races from TSan. */
static int64_t add(_Atomic int64_t* counter, int64_t step) {
    return atomic_fetch_add_explicit(counter, step, memory_order_relaxed) + step;
}

void fault_arm(Fault fault, int64_t successes) { countdown[fault] = successes + 1; }

bool fault_disarm(Fault fault) { return atomic_exchange(&countdown[fault], 0) <= 0; }

int64_t resources_held(void) { return held; }

static bool strikes(Fault fault) { return add(&countdown[fault], -1) == 0; }

static void* track(void* memory) {
    add(&held, memory != NULL);
    return memory;
}

void* __wrap_malloc(size_t size) { return strikes(ALLOCATION) ? NULL : track(__real_malloc(size)); }

void* __wrap_calloc(size_t count, size_t size) {
    return strikes(ALLOCATION) ? NULL : track(__real_calloc(count, size));
}

void __wrap_free(void* memory) {
    add(&held, -(memory != NULL));
    __real_free(memory);
}

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                          void* argument) {
    int error =
        strikes(THREAD_START) ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
    add(&held, error == 0);
    return error;
}

int __wrap_pthread_join(pthread_t thread, void** returned) {
    add(&held, -1);
    return __real_pthread_join(thread, returned);
}

/* A second passes between readings, so the progress callback is due at every chance. */
int __wrap_clock_gettime(clockid_t clock, struct timespec* now) {
    (void)clock;
    *now = (struct timespec){.tv_sec = (time_t)add(&seconds, 1)};
    return 0;
}
