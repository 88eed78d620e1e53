/* The calls that go from labels to scores with no table handle. */
#include <inttypes.h>

#include "api/result.h"
#include "compare/compare.h"

static const int64_t MAX_JACCARD_CELLS = 100000000;

static void score_rows(Job* job, const Rows* rows, const n4m_config_t* cfg, const Measure* measure,
                       double* score) {
    double value = 0;
    nm_score_rows(job, rows, &nm_config_or_default(cfg)->options, &measure, 1, &value);
    if (!job->status) *score = value;
}

static Rows int64_rows(Job* job, const int64_t* labels_a, const int64_t* labels_b, int64_t n) {
    n4m_matrix_view_t a = {(void*)labels_a, n, 1, 1, 1, N4M_DTYPE_I64, 0}, b = a;
    b.data = (void*)labels_b;
    Rows rows = {.n = n};
    rows.side[ROW] = nm_vector(job, &a, "labels_a", &rows.n);
    rows.side[COL] = nm_vector(job, &b, "labels_b", &rows.n);
    return rows;
}

static n4m_status_t score_int64(n4m_context_t* ctx, const int64_t* labels_a,
                                const int64_t* labels_b, int64_t n, int measure, double* score) {
    START(ctx);
    if (REQUIRE(labels_a) && REQUIRE(labels_b) && REQUIRE(score)) {
        Rows rows = int64_rows(&job, labels_a, labels_b, n);
        score_rows(&job, &rows, NULL, &nm_measures[measure], score);
    }
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_preflight_adjusted_rand_index(n4m_context_t* ctx, const int64_t* labels_a,
                                               const int64_t* labels_b, int64_t n, double* ari) {
    return score_int64(ctx, labels_a, labels_b, n, MEASURE_adjusted_rand_index, ari);
}

n4m_status_t n4m_preflight_normalized_mutual_info(n4m_context_t* ctx, const int64_t* labels_a,
                                                  const int64_t* labels_b, int64_t n, double* nmi) {
    return score_int64(ctx, labels_a, labels_b, n, MEASURE_normalized_mutual_info, nmi);
}

n4m_status_t n4m_preflight_clustering_accuracy(n4m_context_t* ctx, const int64_t* labels_a,
                                               const int64_t* labels_b, int64_t n,
                                               double* accuracy) {
    return score_int64(ctx, labels_a, labels_b, n, MEASURE_clustering_accuracy, accuracy);
}

n4m_status_t n4m_preflight_score(n4m_context_t* ctx, const n4m_config_t* cfg, const char* measure,
                                 const n4m_matrix_view_t* reference,
                                 const n4m_matrix_view_t* predicted,
                                 const n4m_matrix_view_t* counts, double* score) {
    START(ctx);
    if (REQUIRE(measure) && REQUIRE(score)) {
        Rows rows = nm_rows(&job, reference, predicted, counts);
        score_rows(&job, &rows, cfg, nm_find_measure(&job, measure), score);
    }
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_cluster_jaccard_matrix(n4m_context_t* ctx, const int64_t* labels_a,
                                        const int64_t* labels_b, int64_t n, int64_t n_clusters_a,
                                        int64_t n_clusters_b, double* jaccard,
                                        int64_t* intersections, int64_t* sizes_a,
                                        int64_t* sizes_b) {
    START(ctx);
    if (n < 0 || n_clusters_a < 0 || n_clusters_b < 0)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT,
                "n and the numbers of clusters must not be negative");
    if (n_clusters_b > 0 && n_clusters_a > MAX_JACCARD_CELLS / n_clusters_b)
        nm_fail(&job, N4M_ERR_UNSUPPORTED, "a %" PRId64 " x %" PRId64 " matrix has over 10^8 cells",
                n_clusters_a, n_clusters_b);
    Rows rows = int64_rows(&job, labels_a, labels_b, n);
    if (n_clusters_a > 0) REQUIRE(sizes_a);
    if (n_clusters_b > 0) REQUIRE(sizes_b);
    if (n_clusters_a > 0 && n_clusters_b > 0 && REQUIRE(jaccard)) REQUIRE(intersections);
    nm_jaccard_matrix(
        &job, &rows,
        &(JaccardMatrix){{n_clusters_a, n_clusters_b}, jaccard, intersections, {sizes_a, sizes_b}});
    return nm_finish(ctx, &job);
}

n4m_status_t
n4m_preflight_difference(n4m_context_t* ctx, const n4m_config_t* cfg, const char* measure,
                         double level, const n4m_matrix_view_t* reference,
                         const n4m_matrix_view_t* predicted_a, const n4m_matrix_view_t* predicted_b,
                         const n4m_matrix_view_t* counts, n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    const Measure* found = REQUIRE(measure) ? nm_find_measure(&job, measure) : NULL;
    Rows rows = nm_rows(&job, reference, predicted_a, counts);
    Column other = nm_vector(&job, predicted_b, "predicted_b", &rows.n);
    if (!job.status)
        nm_result_interval(
            &job, built,
            nm_difference(&job, &rows, &other, &nm_config_or_default(cfg)->options, found, level));
    return nm_result_finish(ctx, &job, built, result);
}

n4m_status_t n4m_preflight_pairwise(n4m_context_t* ctx, const n4m_config_t* cfg,
                                    const char* measure, const n4m_matrix_view_t* references,
                                    int64_t n_references, const n4m_matrix_view_t* predictions,
                                    int64_t n_predictions, const n4m_matrix_view_t* counts,
                                    n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    const Measure* found = REQUIRE(measure) ? nm_find_measure(&job, measure) : NULL;
    if (n_references > 0) REQUIRE(references);
    Labelings all = {NULL, n_references, predictions ? n_predictions : n_references, !predictions,
                     .n = -1};
    if ((uint64_t)all.references > INT32_MAX || (uint64_t)all.predictions > INT32_MAX) {
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT,
                "a number of labelings is negative or above 2^31 - 1");
        return nm_result_finish(ctx, &job, built, result);
    }
    int64_t count = n_references + (predictions ? n_predictions : 0);
    Column* columns = nm_allocate(&job, count, sizeof *columns);
    for (int64_t i = 0; i < count && !job.status; i++)
        columns[i] =
            nm_vector(&job, i < n_references ? &references[i] : &predictions[i - n_references],
                      "a labeling", &all.n);
    if (counts) all.counts = nm_vector(&job, counts, "weights", &all.n);
    all.columns = columns;
    double* scores = nm_result_matrix(&job, built, "scores", all.references, all.predictions);
    if (scores) nm_pairwise(&job, &all, &nm_config_or_default(cfg)->options, found, scores);
    nm_free(columns);
    return nm_result_finish(ctx, &job, built, result);
}
