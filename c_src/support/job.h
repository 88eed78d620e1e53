/* One call's settings and its first failure.
 *
 * Failure sticks: once job->status is set, allocation returns NULL and parallel work does not
 * start. So a function takes several steps and tests the status once, before it uses their output.
 */
#ifndef NM_JOB_H
#define NM_JOB_H

#include <n4m/n4m.h>
#include <stdatomic.h>

#include "support/compiler.h"

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa;

typedef struct {
    int32_t threads;
    Isa isa;
    n4m_progress_fn progress;
    void* progress_data;
    int* cpu_quota; /* in the context; 0 until a call needs it. May be NULL */
} Settings;

enum { MESSAGE_SIZE = 384 };

typedef struct {
    Settings settings;
    n4m_status_t status;
    double next_progress;    /* when the callback is due; 0 until the first poll */
    const atomic_int* abort; /* in a worker: nonzero once another worker has failed */
    char message[MESSAGE_SIZE];
} Job;

static inline void job_start(Job* job, Settings settings) {
    job->settings = settings;
    job->status = N4M_OK;
    job->next_progress = 0;
    job->abort = NULL;
}

void nm_fail(Job* job, n4m_status_t status, const char* format, ...) PRINTF_LIKE(3, 4);

/* Whether the job has failed or was cancelled. Long loops ask every few milliseconds at most. */
bool nm_should_stop(Job* job);

/* The same for step i of a loop whose steps take nanoseconds. */
static inline bool should_stop_at(Job* job, int64_t i) {
    return (i & 0xFFFF) == 0xFFFF && nm_should_stop(job);
}

#endif
