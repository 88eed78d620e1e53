/* Each row of a sweep must be the score of its clustering, which is made here by relabelling. */
#include "fuzz/features.h"

enum { MOST_ITEMS = 40, MOST_LINKS = 64 };

typedef struct {
    n4m_context_t* ctx;
    const n4m_config_t* cfg;
    const char* measure;
    bool is_supported;
    int64_t n, weights[MOST_ITEMS], clusters[MOST_ITEMS];
    Labels reference;
} Sweep;

static Sweep open_sweep(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg,
                        int32_t measure) {
    n4m_measure_info_t info;
    OK(n4m_measure_info(measure, &info));
    bool is_supported = info.needs & (N4M_NEEDS_PAIRS | N4M_NEEDS_ENTROPIES | N4M_NEEDS_OVERLAPS);
    Sweep s = {ctx, cfg, n4m_measure_name(measure), is_supported,
               .n = 1 + choose(input, MOST_ITEMS)};
    s.reference = choose_labels(input, s.n);
    int heaviest = choose(input, 4);
    for (int64_t i = 0; i < s.n; i++) {
        s.weights[i] = heaviest ? choose(input, 1 + heaviest) : 1;
        s.clusters[i] = i;
    }
    return s;
}

/* The config may mark predicted labels, which a sweep does not have. */
static bool is_accepted(const Sweep* s, bool is_valid, n4m_status_t status) {
    const int64_t* labels;
    int32_t noise, drop;
    OK(n4m_config_get_noise(s->cfg, N4M_SIDE_PREDICTED, &labels, &noise));
    OK(n4m_config_get_drop(s->cfg, N4M_SIDE_PREDICTED, &labels, &drop));
    is_valid = is_valid && !noise && !drop;
    if (is_valid && s->is_supported)
        OK(status);
    else
        CHECK((!is_valid && status == N4M_ERR_INVALID_ARGUMENT) ||
              (!s->is_supported && status == N4M_ERR_UNSUPPORTED));
    return status == N4M_OK;
}

static void rename_cluster(Sweep* s, int64_t from, int64_t to) {
    for (int64_t i = 0; i < s->n; i++)
        if (s->clusters[i] == from) s->clusters[i] = to;
}

static void check_row(Sweep* s, const n4m_method_result_t* result, int64_t row) {
    n4m_matrix_view_t clusters = matrix_of(s->clusters, s->n, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t counts = matrix_of(s->weights, s->n, 1, N4M_DTYPE_I64);
    double alone;
    OK(n4m_preflight_score(s->ctx, s->cfg, s->measure, &s->reference.stored.view, &clusters,
                           &counts, &alone));
    describe("%s, row %d", s->measure, (int)row);
    CLOSE(alone, column_of(result, s->measure)[row]);
}

void fuzz_links(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg, int32_t measure) {
    Sweep s = open_sweep(input, ctx, cfg, measure);
    int64_t links = choose(input, MOST_LINKS), ends[2][MOST_LINKS], rows;
    double scores[MOST_LINKS], cuts[] = {choose(input, 16) - 8, choose(input, 16) - 8.5};
    bool is_valid = true, has_cuts = choose(input, 2);
    for (int64_t k = 0; k < links; k++) {
        for (int end = 0; end < 2; end++) {
            int position = choose(input, 256);
            ends[end][k] = position == 255 ? s.n : position % s.n;
            is_valid &= ends[end][k] < s.n;
        }
        scores[k] = choose(input, 16) - 8;
    }
    n4m_matrix_view_t counts = matrix_of(s.weights, s.n, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t left = matrix_of(ends[0], links, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t right = matrix_of(ends[1], links, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t score = matrix_of(scores, links, 1, N4M_DTYPE_F64);
    n4m_matrix_view_t thresholds = matrix_of(cuts, LENGTH_OF(cuts), 1, N4M_DTYPE_F64);
    n4m_method_result_t* result;
    if (is_accepted(&s, is_valid,
                    n4m_preflight_score_links(ctx, cfg, &s.reference.stored.view, &counts, &left,
                                              &right, &score, has_cuts ? &thresholds : NULL,
                                              &result))) {
        integers_of(result, "clusters", &rows);
        for (int64_t row = 0; row < rows; row++) {
            for (int64_t k = 0; k < links; k++)
                if (scores[k] >= column_of(result, "threshold")[row])
                    rename_cluster(&s, s.clusters[ends[0][k]], s.clusters[ends[1][k]]);
            check_row(&s, result, row);
        }
    }
    n4m_method_result_destroy(result);
    labels_destroy(&s.reference);
}

void fuzz_tree(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg, int32_t measure) {
    Sweep s = open_sweep(input, ctx, cfg, measure);
    int64_t merges = choose(input, (int)s.n), alive[MOST_ITEMS], alive_count = s.n;
    CHECK(merges >= 0 && merges < s.n && s.n <= MOST_ITEMS);
    double linkage[MOST_ITEMS][2];
    memcpy(alive, s.clusters, sizeof alive);
    for (int64_t k = 0; k < merges; k++) {
        for (int end = 0; end < 2; end++) {
            int taken = choose(input, (int)alive_count);
            CHECK(taken >= 0 && taken < MOST_ITEMS && alive_count > 0 && alive_count <= MOST_ITEMS);
            linkage[k][end] = (double)alive[taken];
            alive[taken] = alive[--alive_count];
        }
        alive[alive_count++] = s.n + k;
    }
    bool is_valid = merges == 0 || choose(input, 8) != 7;
    if (!is_valid) linkage[merges - 1][1] = linkage[choose(input, (int)merges)][0];
    n4m_matrix_view_t counts = matrix_of(s.weights, s.n, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t tree = matrix_of(linkage, merges, 2, N4M_DTYPE_F64);
    n4m_method_result_t* result;
    if (is_accepted(
            &s, is_valid,
            n4m_preflight_score_tree(ctx, cfg, &s.reference.stored.view, &counts, &tree, &result)))
        for (int64_t k = 0; k < merges; k++) {
            for (int end = 0; end < 2; end++) rename_cluster(&s, (int64_t)linkage[k][end], s.n + k);
            check_row(&s, result, k);
        }
    n4m_method_result_destroy(result);
    labels_destroy(&s.reference);
}
