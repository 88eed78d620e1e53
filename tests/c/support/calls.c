#include "support/calls.h"

#include <stdio.h>

/* clang-format off */
#define EACH_CALL(X) \
    X(n4m_measure_find, a->measure, a->index) \
    X(n4m_preflight_adjusted_rand_index, a->labels_a, a->labels_b, a->n, a->score) \
    X(n4m_preflight_normalized_mutual_info, a->labels_a, a->labels_b, a->n, a->score) \
    X(n4m_preflight_clustering_accuracy, a->labels_a, a->labels_b, a->n, a->score) \
    X(n4m_preflight_score, a->cfg, a->measure, a->reference, a->predicted, a->counts, a->score) \
    X(n4m_cluster_jaccard_matrix, a->labels_a, a->labels_b, a->n, a->n_clusters_a, \
      a->n_clusters_b, a->jaccard, a->intersections, a->sizes_a, a->sizes_b) \
    X(n4m_contingency_update, a->table, a->reference, a->predicted, a->counts) \
    X(n4m_contingency_add_table, a->table, a->matrix, 3, -2) \
    X(n4m_contingency_merge, a->table, a->other) \
    X(n4m_contingency_freeze, a->table) \
    X(n4m_contingency_export, a->table, a->result) \
    X(n4m_contingency_summary, a->cfg, a->table, a->result) \
    X(n4m_preflight_compare, a->cfg, a->table, a->result) \
    X(n4m_preflight_pair_counts, a->cfg, a->table, a->result) \
    X(n4m_preflight_matching, a->cfg, a->table, a->method, a->result) \
    X(n4m_preflight_clusters, a->cfg, a->table, a->side, a->result) \
    X(n4m_preflight_interval, a->cfg, a->table, a->measure, a->level, a->result) \
    X(n4m_preflight_difference, a->cfg, a->measure, a->level, a->reference, a->predicted, \
      a->predicted_b, a->counts, a->result) \
    X(n4m_preflight_pairwise, a->cfg, a->measure, a->references, a->n_references, \
      a->predictions, a->n_predictions, a->counts, a->result) \
    X(n4m_labels_range, a->labels, a->lowest, a->highest) \
    X(n4m_encode_integers, a->labels, a->result) \
    X(n4m_encode_fixed_text, a->bytes, a->n, a->width, a->result) \
    X(n4m_encode_offset_text, a->bytes, a->n_bytes, a->offsets, a->result) \
    X(n4m_encode_view_text, a->views, a->n_views, a->buffers, a->buffer_sizes, a->n_buffers, \
      a->result)
/* clang-format on */

#define DEFINE(name, ...)                                                                          \
    static n4m_status_t run_##name(const Arguments* a) { return name(a->ctx, __VA_ARGS__); }
EACH_CALL(DEFINE)

#define ENTRY(name, ...) {#name, "a->ctx, " #__VA_ARGS__ ",", run_##name},
const Call CALLS[] = {EACH_CALL(ENTRY){0}};

bool call_takes(const Call* call, const char* field) {
    char argument[32];
    snprintf(argument, sizeof argument, "a->%s,", field);
    return strstr(call->arguments, argument) != NULL;
}

const Call* call_named(const char* name) {
    const Call* call = CALLS;
    while (call->name && strcmp(call->name, name) != 0) call++;
    CHECK(call->name);
    return call;
}
