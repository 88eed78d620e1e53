/* However rows are batched, merged and frozen, the table reads the same. */
#include "support/random.h"
#include "support/shapes.h"

static n4m_context_t* ctx;

static void test_batches(Shape shape) {
    describe("%s", shape.name);
    Sample sample = sample_create(shape);
    Naive naive = sample_naive(&sample, true);
    n4m_config_t* cfg = sample_config(&sample);
    n4m_contingency_t *whole = new_table(), *halves[2] = {new_table(), new_table()};
    sample_update(ctx, whole, &sample, 0, sample.n, true);
    uint64_t state = 0;
    for (int64_t end = sample.n, start; end > 0; end = start) {
        start = end - random_below(&state, 1 + (end >> random_below(&state, 12))) / 4 - 1;
        n4m_contingency_t* half = halves[random_below(&state, 2)];
        sample_update(ctx, half, &sample, start, end, true);
        if (random_below(&state, 40) == 0) OK(n4m_contingency_freeze(ctx, half));
    }
    uint64_t other = digest_table(ctx, halves[1]), expected = digest_readings(ctx, cfg, whole);
    OK(n4m_contingency_merge(ctx, halves[0], halves[1]));
    CHECK(digest_table(ctx, halves[1]) == other);
    n4m_contingency_destroy(halves[1]);
    check_cells(ctx, halves[0], &naive);
    CHECK(digest_readings(ctx, cfg, halves[0]) == expected);
    OK(n4m_contingency_freeze(ctx, halves[0]));
    CHECK(digest_readings(ctx, cfg, halves[0]) == expected);

    OK(n4m_contingency_merge(ctx, halves[0], halves[0]));
    naive_merge(&naive, &naive);
    check_cells(ctx, halves[0], &naive);

    n4m_contingency_destroy(halves[0]);
    n4m_contingency_destroy(whole);
    n4m_config_destroy(cfg);
    free(naive.cells);
    sample_destroy(&sample);
}

static n4m_status_t add_cell(n4m_contingency_t* table, int64_t label, n4m_dtype_t dtype,
                             int64_t count) {
    n4m_matrix_view_t labels = view_of(&label, 1, dtype),
                      counts = view_of(&count, 1, N4M_DTYPE_I64);
    return n4m_contingency_update(ctx, table, &labels, &labels, &counts);
}

static void test_a_copy_is_independent(void) {
    n4m_contingency_t *original = new_table(), *copy = new_table();
    OK(n4m_contingency_freeze(ctx, copy));
    OK(n4m_contingency_merge(ctx, copy, original));
    check_cells(ctx, copy, &(Naive){0});
    OK(add_cell(original, 7, N4M_DTYPE_I64, 2));
    OK(n4m_contingency_merge(ctx, copy, original));
    OK(add_cell(original, 7, N4M_DTYPE_I64, 3));
    n4m_contingency_destroy(original);
    check_cells(ctx, copy, &(Naive){&(Cell){{7, 7}, 2}, 1, 2});
    n4m_contingency_destroy(copy);
}

static void test_refusals(void) {
    const int64_t most = INT64_C(1) << 53;
    n4m_contingency_t *negative = new_table(), *huge = new_table();
    OK(add_cell(negative, -1, N4M_DTYPE_I64, 1));
    OK(add_cell(huge, -1, N4M_DTYPE_U64, 1));
    EQUAL(N4M_ERR_DTYPE_MISMATCH, add_cell(negative, -1, N4M_DTYPE_U64, 1));
    EQUAL(N4M_ERR_DTYPE_MISMATCH, add_cell(huge, -2, N4M_DTYPE_I64, 1));
    EQUAL(N4M_ERR_DTYPE_MISMATCH, n4m_contingency_merge(ctx, negative, huge));
    OK(add_cell(huge, 5, N4M_DTYPE_I64, 1));
    OK(n4m_contingency_freeze(ctx, huge));
    EQUAL(N4M_ERR_DTYPE_MISMATCH, add_cell(huge, -2, N4M_DTYPE_I64, 1));

    OK(add_cell(negative, 5, N4M_DTYPE_U64, most - 1));
    EQUAL(N4M_ERR_UNSUPPORTED, add_cell(negative, 6, N4M_DTYPE_I64, 1));
    EQUAL(N4M_ERR_UNSUPPORTED, n4m_contingency_merge(ctx, negative, negative));
    check_cells(ctx, negative, &(Naive){(Cell[]){{{-1, -1}, 1}, {{5, 5}, most - 1}}, 2, most});
    n4m_contingency_destroy(negative);
    n4m_contingency_destroy(huge);
}

static void test_a_matrix_equals_its_cells(void) {
    uint8_t padded[2][4] = {{5, 0, 1, 99}, {0, 7, 2, 99}};
    n4m_matrix_view_t matrix = {padded, 2, 3, 4, 1, N4M_DTYPE_U8, 0};
    int64_t cells[3][4] = {{-1, -1, 0, 0}, {10, 12, 11, 12}, {5, 1, 7, 2}};
    n4m_matrix_view_t columns[3];
    for (int i = 0; i < 3; i++) columns[i] = view_of(cells[i], 4, N4M_DTYPE_I64);
    n4m_contingency_t *whole = new_table(), *listed = new_table();
    OK(n4m_contingency_add_table(ctx, whole, &matrix, -1, 10));
    EQUAL(N4M_ERR_INVALID_ARGUMENT, n4m_contingency_add_table(ctx, whole, &matrix, INT64_MAX, 0));
    OK(n4m_contingency_update(ctx, listed, &columns[0], &columns[1], &columns[2]));
    CHECK(digest_table(ctx, whole) == digest_table(ctx, listed));
    n4m_contingency_destroy(whole);
    n4m_contingency_destroy(listed);
}

/* Over several stripes and threads, with a total below 2^32 or, for large `scale`, far above. */
static void test_a_large_matrix_equals_its_cells(uint32_t scale) {
    enum { ROWS = 523, COLS = 517, SLOTS = ROWS * COLS };
    uint32_t *counts = allocate(SLOTS, sizeof *counts), *labels[2];
    for (int side = 0; side < 2; side++) labels[side] = allocate(SLOTS, sizeof *counts);
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        labels[0][slot] = slot / COLS;
        labels[1][slot] = slot % COLS;
        counts[slot] = slot / COLS % 9 < 2 ? 0 : slot * slot % 7 * scale;
    }
    n4m_matrix_view_t matrix = {counts, ROWS, COLS, COLS, 1, N4M_DTYPE_U32, 0};
    n4m_matrix_view_t columns[] = {view_of(labels[0], SLOTS, N4M_DTYPE_U32),
                                   view_of(labels[1], SLOTS, N4M_DTYPE_U32),
                                   view_of(counts, SLOTS, N4M_DTYPE_U32)};
    n4m_contingency_t *whole = new_table(), *halves = new_table();
    OK(n4m_contingency_add_table(ctx, whole, &matrix, 0, 0));
    /* A merged table adds up its margins and pairs afresh. */
    for (int half = 0; half < 2; half++) {
        n4m_matrix_view_t part[3];
        for (int i = 0; i < 3; i++)
            part[i] = view_of((uint32_t*)columns[i].data + (ptrdiff_t)half * (SLOTS / 2),
                              SLOTS / 2 + half, N4M_DTYPE_U32);
        OK(n4m_contingency_update(ctx, halves, &part[0], &part[1], &part[2]));
    }
    CHECK(digest_table(ctx, whole) == digest_table(ctx, halves));
    n4m_config_t* cfg = new_config();
    OK(n4m_config_set_measures(cfg, (const char*[]){"pair_precision", "pair_recall"}, 2));
    n4m_method_result_t* scores[2];
    OK(n4m_preflight_compare(ctx, cfg, whole, &scores[0]));
    OK(n4m_preflight_compare(ctx, cfg, halves, &scores[1]));
    CHECK(digest_and_destroy(scores[0]) == digest_and_destroy(scores[1]));
    n4m_config_destroy(cfg);
    n4m_contingency_destroy(whole);
    n4m_contingency_destroy(halves);
    free(counts);
    for (int side = 0; side < 2; side++) free(labels[side]);
}

int main(void) {
    ctx = new_context(2);
    test_a_matrix_equals_its_cells();
    test_a_large_matrix_equals_its_cells(1);
    test_a_large_matrix_equals_its_cells(UINT32_MAX / 7);
    test_a_copy_is_independent();
    test_refusals();
    test_batches((Shape){"few clusters", 5000, .clusters = 6});
    test_batches((Shape){"many ties", 20000, .clusters = 5000});
    test_batches(
        (Shape){"scattered", 20000, .clusters = 700, .agreement = 30, .spacing = SCATTERED});
    n4m_context_destroy(ctx);
    return 0;
}
