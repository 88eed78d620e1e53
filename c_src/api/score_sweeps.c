/* The calls that score every level of a hierarchy. */
#include <inttypes.h>
#include <n4m/sweeps.h>

#include "api/result.h"
#include "compare/sweep/links.h"
#include "compare/sweep/sweep.h"

/* Sets *n to the number of items. */
static Sweep start_sweep(Job* job, const n4m_config_t* cfg, const n4m_matrix_view_t* reference,
                         const n4m_matrix_view_t* counts, int64_t* n) {
    cfg = nm_config_or_default(cfg);
    Sweep sweep = {.options = &cfg->options, .measure_count = cfg->measure_count};
    for (int32_t i = 0; i < cfg->measure_count; i++)
        sweep.measures[i] = nm_find_measure(job, cfg->measures[i]);
    *n = -1;
    sweep.reference = nm_vector(job, reference, "reference", n);
    if (counts) sweep.weights = nm_vector(job, counts, "weights", n);
    nm_check_sweep(job, &sweep);
    return sweep;
}

/* Adds a column of scores for each measure. */
static void run_sweep(Job* job, n4m_method_result_t* built, const Hierarchy* hierarchy,
                      Sweep* sweep, const int64_t* levels, int64_t count) {
    sweep->levels = levels;
    sweep->level_count = count;
    for (int32_t i = 0; i < sweep->measure_count && !job->status; i++)
        sweep->scores[i] = nm_result_matrix(job, built, sweep->measures[i]->name, count, 1);
    nm_sweep(job, hierarchy, sweep);
}

static Links checked_links(Job* job, const n4m_matrix_view_t* left, const n4m_matrix_view_t* right,
                           const n4m_matrix_view_t* score) {
    int64_t counts[] = {-1, -1, -1};
    Links links;
    links.ends[0] = nm_vector(job, left, "left", &counts[0]);
    links.ends[1] = nm_vector(job, right, "right", &counts[1]);
    links.score = nm_vector(job, score, "score", &counts[2]);
    links.count = counts[0];
    if (counts[1] != links.count || counts[2] != links.count)
        nm_fail(job, N4M_ERR_SHAPE_MISMATCH,
                "left, right and score have the lengths %" PRId64 ", %" PRId64 " and %" PRId64
                "; expected one entry in each for every link",
                counts[0], counts[1], counts[2]);
    return links;
}

n4m_status_t
n4m_preflight_score_links(n4m_context_t* ctx, const n4m_config_t* cfg,
                          const n4m_matrix_view_t* reference, const n4m_matrix_view_t* counts,
                          const n4m_matrix_view_t* left, const n4m_matrix_view_t* right,
                          const n4m_matrix_view_t* score, const n4m_matrix_view_t* thresholds,
                          n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    int64_t n, count = -1;
    Sweep sweep = start_sweep(&job, cfg, reference, counts, &n);
    Links links = checked_links(&job, left, right, score);
    Column chosen = thresholds ? nm_vector(&job, thresholds, "thresholds", &count) : (Column){0};

    Linking linking = nm_link(&job, n, &links);
    if (!thresholds) count = nm_distinct_scores(&linking, NULL);
    double* falling = nm_result_matrix(&job, built, "threshold", count, 1);
    if (thresholds)
        nm_sort_thresholds(&job, &chosen, count, falling);
    else
        nm_distinct_scores(&linking, falling);
    int64_t* clusters = nm_result_integers(&job, built, "clusters", count);
    if (clusters) nm_clusters_at(&linking, falling, count, clusters);
    nm_free(linking.scores);

    run_sweep(&job, built, &linking.hierarchy, &sweep, clusters, count);
    nm_free(linking.hierarchy.merges);
    return nm_result_finish(ctx, &job, built, result);
}

n4m_status_t n4m_preflight_score_tree(n4m_context_t* ctx, const n4m_config_t* cfg,
                                      const n4m_matrix_view_t* reference,
                                      const n4m_matrix_view_t* counts,
                                      const n4m_matrix_view_t* linkage,
                                      n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    int64_t n;
    Sweep sweep = start_sweep(&job, cfg, reference, counts, &n);
    Matrix merges = nm_matrix(&job, linkage, "linkage");
    if (!job.status) merges.cols = linkage->cols; /* also when there are no rows */

    Hierarchy hierarchy = nm_hierarchy_of_linkage(&job, n, &merges);
    int64_t* clusters = nm_result_integers(&job, built, "clusters", hierarchy.given);
    for (int64_t k = 0; clusters && k < hierarchy.given; k++) clusters[k] = n - 1 - k;

    run_sweep(&job, built, &hierarchy, &sweep, clusters, hierarchy.given);
    nm_free(hierarchy.merges);
    return nm_result_finish(ctx, &job, built, result);
}
