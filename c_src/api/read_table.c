/* The calls that turn a table into a result. */
#include "api/result.h"
#include "measures/clusters.h"
#include "measures/jackknife.h"
#include "measures/partners.h"

typedef struct {
    const n4m_config_t* cfg;
    const Table* raw;
    Scoring scoring;
    n4m_method_result_t* built;
    /* The arguments that only some calls have. */
    unsigned choice;
    const char* measure;
    double level;
} Reading;

static n4m_status_t read_table(n4m_context_t* ctx, const n4m_contingency_t* table,
                               void (*read)(Job* job, Reading* reading), Reading reading,
                               n4m_method_result_t** result) {
    START(ctx);
    reading.cfg = nm_config_or_default(reading.cfg);
    reading.built = nm_result_start(&job, result);
    Table* raw = REQUIRE(table) ? nm_accumulator_total(&job, &table->sum) : NULL;
    reading.raw = raw;
    reading.scoring = scoring_open(&job, raw, &reading.cfg->options);
    if (!job.status) read(&job, &reading);
    scoring_close(&reading.scoring);
    nm_table_release(raw);
    return nm_result_finish(ctx, &job, reading.built, result);
}

static bool chose_a_side(Job* job, const Reading* r) {
    bool is_side = r->choice <= N4M_SIDE_PREDICTED;
    if (!is_side) nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "unknown side %d", (int)r->choice);
    return is_side;
}

static void read_margin(Job* job, Reading* r) {
    if (!chose_a_side(job, r)) return;
    const Axis* axis = &r->raw->axis[r->choice];
    int64_t* labels = nm_result_integers(job, r->built, "label", axis->clusters);
    int64_t* sizes = nm_result_integers(job, r->built, "size", axis->clusters);
    for (int64_t i = 0; sizes && i < axis->length && !should_stop_at(job, i); i++) {
        if (axis->size[i] == 0) continue;
        *labels++ = axis_label(axis, i);
        *sizes++ = axis->size[i];
    }
}

n4m_status_t n4m_contingency_margin(n4m_context_t* ctx, const n4m_contingency_t* table,
                                    n4m_side_t side, n4m_method_result_t** result) {
    return read_table(ctx, table, read_margin, (Reading){.choice = side}, result);
}

static void read_summary(Job* job, Reading* r) {
    static const char* const clusters[] = {"reference_clusters", "predicted_clusters"};
    static const char* const noise[] = {"reference_noise", "predicted_noise"};
    const Table* table = r->scoring.table;
    int64_t noise_items = 0;
    for (int64_t k = 0; table_has_noise(table) && k < table->cell_count; k++)
        if (cell_is_noise(table, table->cells[k]))
            noise_items += cell_repeat(table, table->cells[k]);
    nm_result_scalar(job, r->built, "n", (double)table->n);
    nm_result_scalar(job, r->built, "n_dropped", (double)(r->raw->n - table->n));
    nm_result_scalar(job, r->built, "n_noise", (double)noise_items);
    nm_result_scalar(job, r->built, "cells", (double)r->raw->cell_count);
    for (int side = ROW; side <= COL; side++) {
        int64_t singletons = axis_noise(&table->axis[side]);
        nm_result_scalar(job, r->built, clusters[side],
                         (double)(table->axis[side].clusters - singletons));
        nm_result_scalar(job, r->built, noise[side], (double)singletons);
    }
}

n4m_status_t n4m_contingency_summary(n4m_context_t* ctx, const n4m_config_t* cfg,
                                     const n4m_contingency_t* table, n4m_method_result_t** result) {
    return read_table(ctx, table, read_summary, (Reading){.cfg = cfg}, result);
}

static void read_scores(Job* job, Reading* r) {
    for (int32_t i = 0; i < r->cfg->measure_count && (i == 0 || !nm_should_stop(job)); i++) {
        const Measure* measure = nm_find_measure(job, r->cfg->measures[i]);
        nm_result_scalar(job, r->built, measure->name, nm_score(&r->scoring, measure));
    }
}

n4m_status_t n4m_preflight_compare(n4m_context_t* ctx, const n4m_config_t* cfg,
                                   const n4m_contingency_t* table, n4m_method_result_t** result) {
    return read_table(ctx, table, read_scores, (Reading){.cfg = cfg}, result);
}

static void read_pair_counts(Job* job, Reading* r) {
    if (r->scoring.table->n > (int64_t)1 << 32)
        nm_fail(job, N4M_ERR_UNSUPPORTED, "the pairs among more than 2^32 items overflow 64 bits");
    int64_t* out = nm_result_integers(job, r->built, "pairs", 4);
    if (!out) return;
    const Pairs* p = nm_pairs(&r->scoring);
    out[3] = (int64_t)p->together.low;
    out[2] = (int64_t)p->side[ROW].low - out[3];
    out[1] = (int64_t)p->side[COL].low - out[3];
    out[0] = (int64_t)p->all.low - out[1] - out[2] - out[3];
}

n4m_status_t n4m_preflight_pair_counts(n4m_context_t* ctx, const n4m_config_t* cfg,
                                       const n4m_contingency_t* table,
                                       n4m_method_result_t** result) {
    return read_table(ctx, table, read_pair_counts, (Reading){.cfg = cfg}, result);
}

static void read_matching(Job* job, Reading* r) {
    if (r->choice > N4M_MATCHING_MAJORITY) {
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "unknown matching method %d", (int)r->choice);
        return;
    }
    const Table* table = r->scoring.table;
    const Cell* partners = nm_match_columns(&r->scoring, (n4m_matching_t)r->choice);
    nm_result_cells(job, r->built, table, partners, table->axis[COL].named);
}

n4m_status_t n4m_preflight_matching(n4m_context_t* ctx, const n4m_config_t* cfg,
                                    const n4m_contingency_t* table, n4m_matching_t method,
                                    n4m_method_result_t** result) {
    return read_table(ctx, table, read_matching, (Reading){.cfg = cfg, .choice = method}, result);
}

static void read_clusters(Job* job, Reading* r) {
    if (!chose_a_side(job, r)) return;
    int side = (int)r->choice;
    int64_t count = nm_count_clusters(r->raw, &r->cfg->options.roles, side);
#define INTEGERS(name) .name = nm_result_integers(job, r->built, #name, count)
#define REALS(name) .name = nm_result_matrix(job, r->built, #name, count, 1)
    ClusterFigures figures = {INTEGERS(label),       INTEGERS(size),
                              INTEGERS(best),        INTEGERS(overlap),
                              INTEGERS(parts),       REALS(precision),
                              REALS(recall),         REALS(f1),
                              REALS(jaccard),        REALS(max_jaccard),
                              REALS(wrong_pairs),    REALS(vi),
                              INTEGERS(matched),     INTEGERS(matched_overlap),
                              REALS(matched_recall), REALS(matched_iou),
                              REALS(max_iou)};
    nm_describe_clusters(&r->scoring, r->raw, side, &figures);
}

n4m_status_t n4m_preflight_clusters(n4m_context_t* ctx, const n4m_config_t* cfg,
                                    const n4m_contingency_t* table, n4m_side_t side,
                                    n4m_method_result_t** result) {
    return read_table(ctx, table, read_clusters, (Reading){.cfg = cfg, .choice = side}, result);
}

static void read_interval(Job* job, Reading* r) {
    if (!require(job, r->measure != NULL, "measure")) return;
    nm_result_interval(job, r->built,
                       nm_interval(&r->scoring, nm_find_measure(job, r->measure), r->level));
}

n4m_status_t n4m_preflight_interval(n4m_context_t* ctx, const n4m_config_t* cfg,
                                    const n4m_contingency_t* table, const char* measure,
                                    double level, n4m_method_result_t** result) {
    return read_table(ctx, table, read_interval,
                      (Reading){.cfg = cfg, .measure = measure, .level = level}, result);
}
