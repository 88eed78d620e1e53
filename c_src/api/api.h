/* What lies behind the handles, and the steps that exported functions share. */
#ifndef NM_API_H
#define NM_API_H

#include <n4m/metrics.h>

#include "count/counters.h"
#include "measures/measures.h"
#include "table/accumulator.h"

struct n4m_context_s {
    Settings settings;
    int cpu_quota;
    n4m_backend_t backend;
    uint64_t seed;
    void* user_data;
    char error[MESSAGE_SIZE];
};

/* Labels as the caller listed them. The same block goes on to hold their LabelSet. */
typedef struct {
    int32_t count;
    int64_t* labels;
} LabelList;

struct n4m_config_s {
    Options options;
    LabelList noise[2], drop[2];
    int32_t measure_count;
    const char* measures[MEASURE_COUNT];
};

struct n4m_contingency_s {
    Accumulator sum;
};

/* Declares `job`. Without a context it has already failed, so no work is done. */
#define START(ctx)                                                                                 \
    Job job;                                                                                       \
    job_start(&job, (ctx) ? (ctx)->settings : (Settings){0});                                      \
    REQUIRE(ctx)

/* Fails the job if the pointer is NULL; true if the job has not failed. */
#define REQUIRE(pointer) require(&job, (pointer) != NULL, #pointer)

static inline bool require(Job* job, bool is_given, const char* name) {
    if (!is_given) nm_fail(job, N4M_ERR_NULL_POINTER, "%s is NULL", name);
    return is_given && !job->status;
}

/* The job's status, with its message put in the context. */
n4m_status_t nm_finish(n4m_context_t* ctx, const Job* job);

/* The body of a _create function, for a handle that starts as a copy of `initial`. */
void* nm_new_handle(const void* initial, size_t size);

/* The body of a getter. */
#define GET(handle, out, value)                                                                    \
    if (!(handle) || !(out)) return N4M_ERR_NULL_POINTER;                                          \
    *(out) = (value);                                                                              \
    return N4M_OK

const n4m_config_t* nm_config_or_default(const n4m_config_t* cfg);

/* A checked vector. Fails the job unless it has *n elements; a negative *n is set to its length. */
Column nm_vector(Job* job, const n4m_matrix_view_t* view, const char* name, int64_t* n);
Matrix nm_matrix(Job* job, const n4m_matrix_view_t* view, const char* name);
Rows nm_rows(Job* job, const n4m_matrix_view_t* reference, const n4m_matrix_view_t* predicted,
             const n4m_matrix_view_t* counts);

#endif
