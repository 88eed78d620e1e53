/* Every call that does work, with good arguments, for the tests that make each one fail. */
#ifndef TEST_CALLS_H
#define TEST_CALLS_H

#include "support/check.h"

typedef struct {
    n4m_context_t* ctx;
    const n4m_config_t* cfg;
    n4m_contingency_t* table;
    const n4m_contingency_t* other;
    const char* measure;
    double level;
    n4m_side_t side;
    n4m_matching_t method;
    const n4m_matrix_view_t *reference, *predicted, *predicted_b, *counts, *labels, *offsets,
        *matrix;
    const n4m_matrix_view_t *references, *predictions;
    const int64_t *labels_a, *labels_b;
    const void *bytes, *views;
    const void* const* buffers;
    const int64_t* buffer_sizes;
    int64_t n, n_bytes, width, n_clusters_a, n_clusters_b, n_references, n_predictions;
    int64_t n_views, n_buffers;
    /* Outputs. */
    n4m_method_result_t** result;
    int32_t* index;
    double *score, *jaccard;
    int64_t *lowest, *highest, *intersections, *sizes_a, *sizes_b;
} Arguments;

typedef struct {
    const char *name, *arguments;
    n4m_status_t (*run)(const Arguments* a);
} Call;

/* Ends in a NULL name. */
extern const Call CALLS[];

/* Whether the call is passed this field of Arguments. */
bool call_takes(const Call* call, const char* field);
const Call* call_named(const char* name);

#endif
