/* The calls of <n4m/groups.h>. */
#include <inttypes.h>
#include <n4m/groups.h>

#include "api/result.h"
#include "compare/groups.h"

/* Adds the result's columns. */
static ScoreSheet start_sheet(Job* job, const n4m_config_t* cfg, n4m_method_result_t* built,
                              int64_t rows) {
    cfg = nm_config_or_default(cfg);
    nm_check_roles(job, &cfg->options.roles); /* also where there is no row */
    ScoreSheet sheet = {.options = &cfg->options, .measure_count = cfg->measure_count};
    sheet.n = nm_result_integers(job, built, "n", rows);
    sheet.clusters[ROW] = nm_result_integers(job, built, "reference_clusters", rows);
    sheet.clusters[COL] = nm_result_integers(job, built, "predicted_clusters", rows);
    for (int i = 0; i < cfg->measure_count; i++) {
        sheet.measures[i] = nm_find_measure(job, cfg->measures[i]);
        sheet.scores[i] = nm_result_matrix(job, built, cfg->measures[i], rows, 1);
    }
    return sheet;
}

n4m_status_t n4m_preflight_groups(n4m_context_t* ctx, const n4m_config_t* cfg,
                                  const n4m_matrix_view_t* reference,
                                  const n4m_matrix_view_t* predicted,
                                  const n4m_matrix_view_t* groups, const n4m_matrix_view_t* counts,
                                  n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    Rows rows = nm_rows(&job, reference, predicted, counts);
    Column group_of_item = nm_vector(&job, groups, "groups", &rows.n);
    Grouped grouped;
    nm_count_grouped(&job, &rows, &group_of_item, &grouped);
    int64_t* labels = nm_result_integers(&job, built, "group", grouped.group_count);
    for (int64_t i = 0; labels && i < grouped.group_count; i++)
        labels[i] = label_numbered(&grouped.numbering[GROUP], grouped.group_number[i]);
    ScoreSheet sheet = start_sheet(&job, cfg, built, grouped.group_count);
    nm_score_groups(&job, &grouped, &sheet, 0);
    nm_grouped_free(&grouped);
    return nm_result_finish(ctx, &job, built, result);
}

/* A checked matrix with the shape of the reference, which has passed this check. */
static Matrix batch_matrix(Job* job, const n4m_matrix_view_t* view, const char* name,
                           const n4m_matrix_view_t* reference) {
    Matrix matrix = nm_matrix(job, view, name);
    if (job->status) return matrix;
    if (view->rows != reference->rows || view->cols != reference->cols)
        nm_fail(job, N4M_ERR_SHAPE_MISMATCH,
                "%s is %" PRId64 " x %" PRId64 ", but reference is %" PRId64 " x %" PRId64, name,
                view->rows, view->cols, reference->rows, reference->cols);
    matrix.rows = view->rows; /* samples without items still get their rows */
    return matrix;
}

n4m_status_t n4m_preflight_batch(n4m_context_t* ctx, const n4m_config_t* cfg,
                                 const n4m_matrix_view_t* reference,
                                 const n4m_matrix_view_t* predicted,
                                 const n4m_matrix_view_t* counts, n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    Batch batch = {0};
    batch.side[ROW] = batch_matrix(&job, reference, "reference", reference);
    batch.side[COL] = batch_matrix(&job, predicted, "predicted", reference);
    if (counts) batch.counts = batch_matrix(&job, counts, "weights", reference);
    ScoreSheet sheet = start_sheet(&job, cfg, built, batch.side[ROW].rows);
    if (!job.status) nm_score_batch(&job, &batch, &sheet);
    return nm_result_finish(ctx, &job, built, result);
}

n4m_status_t n4m_preflight_samples(n4m_context_t* ctx, const n4m_config_t* cfg,
                                   const n4m_matrix_view_t* references,
                                   const n4m_matrix_view_t* predictions,
                                   const n4m_matrix_view_t* counts, int64_t n_samples,
                                   n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    if (n_samples < 0) nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "n_samples must not be negative");
    if (n_samples > 0 && REQUIRE(references)) REQUIRE(predictions);
    Rows* samples = nm_allocate(&job, n_samples, sizeof *samples);
    for (int64_t i = 0; i < n_samples && !job.status && !should_stop_at(&job, i); i++)
        samples[i] = nm_rows(&job, &references[i], &predictions[i], counts ? &counts[i] : NULL);
    ScoreSheet sheet = start_sheet(&job, cfg, built, n_samples);
    if (!job.status) nm_score_samples(&job, samples, n_samples, &sheet);
    nm_free(samples);
    return nm_result_finish(ctx, &job, built, result);
}
