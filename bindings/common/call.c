#include "call.h"

#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Exporting a cell takes about as long as scanning this many labels. */
enum { LABELS_PER_CELL = 64 };

static const char* const SIDES[] = {"reference", "predicted"};

typedef struct {
    int64_t* labels;
    int32_t count;
} Marked;

struct Call {
    n4m_context_t* ctx;
    n4m_config_t* cfg;
    n4m_contingency_t* table;
    n4m_method_result_t *summary, *cells, *matching, *groups;
    n4m_matrix_view_t inputs[CALL_GROUPS + 1];
    bool refuses_na[2];
    Marked marked[2][2]; /* by role and side */
    n4m_status_t status;
    char message[160]; /* of a failure that the context does not know of */
};

/* Runs a library call unless an earlier one failed; true if all is well. */
#define TRY(expression) (!call->status && !(call->status = (expression)))

static void refuse(Call* call, const char* name, const char* cause) {
    if (call->status) return;
    call->status = N4M_ERR_INVALID_ARGUMENT;
    (void)snprintf(call->message, sizeof call->message, "%s %s", name, cause);
}

/* The index of `name` among the choices, which end in NULL; -1 if it is not there. */
static int find(const char* name, const char* const* choices) {
    for (int i = 0; choices[i]; i++)
        if (strcmp(name, choices[i]) == 0) return i;
    return -1;
}

static n4m_matrix_view_t vector(const void* data, size_t n, n4m_dtype_t dtype) {
    return (n4m_matrix_view_t){(void*)data, (int64_t)n, 1, 1, 1, dtype, 0};
}

static n4m_matrix_view_t entry(const n4m_method_result_t* result, const char* name) {
    const int64_t* data = NULL;
    int64_t n = 0;
    if (result) n4m_method_result_get_int64_vector(result, name, &data, &n);
    return vector(data, (size_t)n, N4M_DTYPE_I64);
}

Call* call_open(n4m_progress_fn progress, void* data) {
    Call* call = calloc(1, sizeof *call);
    if (call && TRY(n4m_context_create(&call->ctx)) && TRY(n4m_config_create(&call->cfg)) &&
        TRY(n4m_contingency_create(&call->table)) &&
        TRY(n4m_context_set_progress(call->ctx, progress, data)))
        return call;
    call_close(call);
    return NULL;
}

void call_set_options(Call* call, const char* average, double base, double beta) {
    int mean = find(average, (const char*[]){"geometric", "arithmetic", "min", "max", NULL});
    if (n4m_config_set_average(call->cfg, (n4m_average_t)mean))
        refuse(call, "average", "must be 'geometric', 'arithmetic', 'min' or 'max'");
    if (n4m_config_set_base(call->cfg, base)) refuse(call, "base", "must be finite and above 1");
    if (n4m_config_set_beta(call->cfg, beta)) refuse(call, "beta", "must be finite and 0 or more");
}

void call_set_input(Call* call, CallInput input, const void* data, size_t n, n4m_dtype_t dtype) {
    call->inputs[input] = vector(data, n, dtype);
}

void call_refuse_na(Call* call, n4m_side_t side) { call->refuses_na[side] = true; }

void call_mark(Call* call, CallRole role, n4m_side_t side, const void* data, size_t n,
               n4m_dtype_t dtype) {
    const char* name = role == CALL_NOISE ? "noise" : "drop";
    Marked* marked = &call->marked[role][side];
    if (n > (size_t)(N4M_MAX_SPECIAL_LABELS - marked->count))
        refuse(call, name, "holds too many labels; give them one label between them");
    if (n == 0 || call->status) return;
    int64_t* labels = realloc(marked->labels, ((size_t)marked->count + n) * sizeof *labels);
    if (!TRY(labels ? N4M_OK : N4M_ERR_OUT_OF_MEMORY)) return;
    marked->labels = labels;
    for (size_t i = 0; i < n && !call->status; i++) {
        /* The range of one label is that label, converted as the counting converts it. */
        n4m_matrix_view_t one = vector((const char*)data + i * n4m_dtype_size(dtype), 1, dtype);
        int64_t highest;
        if (n4m_labels_range(call->ctx, &one, &labels[marked->count++], &highest))
            refuse(call, name, "must hold whole numbers");
    }
    (void)TRY((role == CALL_NOISE ? n4m_config_set_noise
                                  : n4m_config_set_drop)(call->cfg, side, labels, marked->count));
}

/* A vector with every label of the side. A small table saves a second pass over the items. */
static n4m_matrix_view_t labels_of(Call* call, int side) {
    if (!call->summary) return call->inputs[side];
    double most_cells = (call_summary(call, "reference_clusters") + 1) *
                        (call_summary(call, "predicted_clusters") + 1);
    if (most_cells * LABELS_PER_CELL > (double)call->inputs[side].rows) return call->inputs[side];
    if (!call->cells) (void)TRY(n4m_contingency_export(call->ctx, call->table, &call->cells));
    return entry(call->cells, SIDES[side]);
}

/* Refuses what the library takes for a label, but the caller cannot have meant as one. */
static void check_labels(Call* call, int side) {
    n4m_dtype_t dtype = call->inputs[side].dtype;
    bool is_float = dtype == N4M_DTYPE_F64 || dtype == N4M_DTYPE_F32;
    if (!is_float && !call->refuses_na[side]) return;
    n4m_matrix_view_t labels = labels_of(call, side);
    if (call->status) return;
    int64_t lowest, highest;
    n4m_status_t status = n4m_labels_range(call->ctx, &labels, &lowest, &highest);
    if (status == N4M_ERR_INVALID_ARGUMENT) refuse(call, SIDES[side], "must hold whole numbers");
    if (!TRY(status)) return;
    int64_t limit = (int64_t)1 << (dtype == N4M_DTYPE_F32 ? FLT_MANT_DIG : DBL_MANT_DIG);
    if (is_float && (lowest <= -limit || highest >= limit))
        refuse(call, SIDES[side],
               "holds a float so large that distinct labels may have been rounded to it; "
               "pass 64-bit integers or strings");
    if (!is_float && lowest == (dtype == N4M_DTYPE_I32 ? INT32_MIN : INT64_MIN))
        refuse(call, SIDES[side], "holds NA");
}

static const n4m_matrix_view_t* weights_of(const Call* call) {
    return call->inputs[CALL_WEIGHTS].dtype ? &call->inputs[CALL_WEIGHTS] : NULL;
}

void call_count(Call* call) {
    const n4m_matrix_view_t* in = call->inputs;
    if (TRY(n4m_contingency_update(call->ctx, call->table, &in[CALL_REFERENCE], &in[CALL_PREDICTED],
                                   weights_of(call))) &&
        TRY(n4m_contingency_summary(call->ctx, call->cfg, call->table, &call->summary))) {
        check_labels(call, N4M_SIDE_REFERENCE);
        check_labels(call, N4M_SIDE_PREDICTED);
    }
}

/* True if there is any, and all is well. */
static bool select_measures(Call* call, const char* const* measures, int32_t count) {
    /* Only this lookup explains a wrong name. */
    for (int32_t i = 0, index; i < count; i++)
        (void)TRY(n4m_measure_find(call->ctx, measures[i], &index));
    return count && TRY(n4m_config_set_measures(call->cfg, measures, count));
}

void call_score(Call* call, const char* const* measures, int32_t count, double* scores) {
    n4m_method_result_t* result = NULL;
    if (select_measures(call, measures, count))
        (void)TRY(n4m_preflight_compare(call->ctx, call->cfg, call->table, &result));
    for (int32_t i = 0; i < count; i++)
        (void)TRY(n4m_method_result_get_scalar(result, measures[i], &scores[i]));
    n4m_method_result_destroy(result);
}

double call_summary(Call* call, const char* name) {
    double value = 0;
    (void)TRY(n4m_method_result_get_scalar(call->summary, name, &value));
    return value;
}

size_t call_match(Call* call, const char* method) {
    if (strcmp(method, "none") == 0) return 0;
    int kind = find(method, (const char*[]){"one_to_one", "majority", NULL});
    if (kind < 0) refuse(call, "matching", "must be 'one_to_one', 'majority' or 'none'");
    (void)TRY(n4m_preflight_matching(call->ctx, call->cfg, call->table, (n4m_matching_t)kind,
                                     &call->matching));
    return (size_t)entry(call->matching, "count").rows;
}

const int64_t* call_matched(Call* call, const char* name) {
    return entry(call->matching, name).data;
}

size_t call_score_groups(Call* call, const char* const* measures, int32_t count) {
    const n4m_matrix_view_t* in = call->inputs;
    if (!select_measures(call, measures, count)) refuse(call, "measures", "must name at least one");
    check_labels(call, N4M_SIDE_REFERENCE);
    check_labels(call, N4M_SIDE_PREDICTED);
    (void)TRY(n4m_preflight_groups(call->ctx, call->cfg, &in[CALL_REFERENCE], &in[CALL_PREDICTED],
                                   &in[CALL_GROUPS], weights_of(call), &call->groups));
    return (size_t)entry(call->groups, "group").rows;
}

const int64_t* call_groups(Call* call, const char* name) { return entry(call->groups, name).data; }

const double* call_group_scores(Call* call, const char* measure) {
    const double* scores = NULL;
    int64_t rows, cols;
    (void)TRY(n4m_method_result_get_double_matrix(call->groups, measure, &scores, &rows, &cols));
    return scores;
}

n4m_status_t call_status(const Call* call) { return call->status; }

const char* call_error(const Call* call) {
    if (!call->status) return NULL;
    const char* message = *call->message ? call->message : n4m_context_last_error(call->ctx);
    return *message ? message : n4m_status_to_string(call->status);
}

void call_close(Call* call) {
    if (!call) return;
    for (int role = 0; role < 2; role++)
        for (int side = 0; side < 2; side++) free(call->marked[role][side].labels);
    n4m_method_result_destroy(call->groups);
    n4m_method_result_destroy(call->matching);
    n4m_method_result_destroy(call->cells);
    n4m_method_result_destroy(call->summary);
    n4m_contingency_destroy(call->table);
    n4m_config_destroy(call->cfg);
    n4m_context_destroy(call->ctx);
    free(call);
}
