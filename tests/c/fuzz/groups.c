/* A row for a group or a sample must have the bits of a single score on its items. */
#include <math.h>

#include "fuzz/features.h"

enum { MOST_ROWS_CHECKED = 8 };

typedef struct {
    n4m_context_t* ctx;
    const n4m_config_t* cfg;
    const char* measure;
    n4m_matrix_view_t sides[2];
} Scorer;

static void check_row(const Scorer* s, const n4m_method_result_t* result, int64_t row,
                      const n4m_matrix_view_t* counts) {
    double alone, in_row = column_of(result, s->measure)[row];
    OK(n4m_preflight_score(s->ctx, s->cfg, s->measure, &s->sides[0], &s->sides[1], counts, &alone));
    describe("%s, row %d: %.17g is not %.17g", s->measure, (int)row, in_row, alone);
    CHECK(alone == in_row || (isnan(alone) && isnan(in_row)));
}

static void check_groups(Input* input, const Scorer* s, int64_t n) {
    Labels groups = choose_labels(input, n);
    int64_t *weights = allocate(n, sizeof *weights), *members = allocate(n, sizeof *members), rows;
    bool weighted = choose(input, 2);
    for (int64_t i = 0; i < n; i++) weights[i] = weighted ? i % 3 : 1;
    n4m_matrix_view_t counts = matrix_of(weights, n, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t member_counts = matrix_of(members, n, 1, N4M_DTYPE_I64);
    n4m_method_result_t* result;
    OK(n4m_preflight_groups(s->ctx, s->cfg, &s->sides[0], &s->sides[1], &groups.stored.view,
                            weighted ? &counts : NULL, &result));
    const int64_t* names = integers_of(result, "group", &rows);
    for (int64_t row = 0; row < rows; row += 1 + rows / MOST_ROWS_CHECKED) {
        CHECK(row == 0 || names[row - 1] < names[row]);
        for (int64_t i = 0; i < n; i++)
            members[i] = groups.values[i] == names[row] ? weights[i] : 0;
        check_row(s, result, row, &member_counts);
    }
    n4m_method_result_destroy(result);
    free(members);
    free(weights);
    labels_destroy(&groups);
}

/* Two samples: the labelings, and the labelings swapped. */
static void check_samples(const Scorer* s) {
    Scorer swapped = {s->ctx, s->cfg, s->measure, {s->sides[1], s->sides[0]}};
    n4m_method_result_t* result;
    OK(n4m_preflight_samples(s->ctx, s->cfg, s->sides, swapped.sides, NULL, 2, &result));
    check_row(s, result, 0, NULL);
    check_row(&swapped, result, 1, NULL);
    n4m_method_result_destroy(result);
}

static void check_batch(Scorer s, const Labels sides[2], int64_t rows, int64_t cols) {
    n4m_matrix_view_t reference = matrix_of(sides[0].values, rows, cols, N4M_DTYPE_I64);
    n4m_matrix_view_t predicted = matrix_of(sides[1].values, rows, cols, N4M_DTYPE_I64);
    n4m_method_result_t* result;
    OK(n4m_preflight_batch(s.ctx, s.cfg, &reference, &predicted, NULL, &result));
    for (int64_t row = 0; row < rows; row++) {
        for (int side = 0; side < 2; side++)
            s.sides[side] = matrix_of(sides[side].values + row * cols, cols, 1, N4M_DTYPE_I64);
        check_row(&s, result, row, NULL);
    }
    n4m_method_result_destroy(result);
}

void fuzz_groups(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg, int32_t measure) {
    int64_t n = choose_length(input), rows = 1 + choose(input, MOST_ROWS_CHECKED);
    Labels sides[2];
    for (int side = 0; side < 2; side++) sides[side] = choose_labels(input, n);
    Scorer s = {ctx, cfg, n4m_measure_name(measure), {sides[0].stored.view, sides[1].stored.view}};
    check_groups(input, &s, n);
    check_samples(&s);
    check_batch(s, sides, rows, n / rows);
    for (int side = 0; side < 2; side++) labels_destroy(&sides[side]);
}
