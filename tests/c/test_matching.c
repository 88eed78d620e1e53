/* Small tables are matched by brute force. For large ones, check_matchings proves optimality. */
#include "support/random.h"
#include "support/shapes.h"

enum { MAX_SIDE = 6 };

static n4m_context_t* ctx;
static n4m_config_t* cfg;
static uint64_t state;

static int64_t brute_force(const int64_t* counts, int rows, int cols, unsigned taken) {
    if (rows == 0) return 0;
    int64_t best = brute_force(counts + cols, rows - 1, cols, taken);
    for (int col = 0; col < cols; col++) {
        if (taken >> col & 1 || counts[col] == 0) continue;
        int64_t items = counts[col] + brute_force(counts + cols, rows - 1, cols, taken | 1u << col);
        if (items > best) best = items;
    }
    return best;
}

/* Returns the matched items, after checking that the accuracy is their share. */
static int64_t match(const Sample* sample) {
    n4m_contingency_t* table = new_table();
    Naive naive = sample_naive(sample, true);
    sample_update(ctx, table, sample, 0, sample->n, true);
    int64_t items = check_matchings(ctx, cfg, table, &naive);
    n4m_method_result_t* scores;
    OK(n4m_preflight_compare(ctx, cfg, table, &scores));
    CLOSE((double)items / (double)naive.items, scalar_of(scores, "clustering_accuracy"));
    n4m_method_result_destroy(scores);
    n4m_contingency_destroy(table);
    free(naive.cells);
    return items;
}

static void test_small_table(int64_t count_limit) {
    int rows = 1 + (int)random_below(&state, MAX_SIDE),
        cols = 1 + (int)random_below(&state, MAX_SIDE);
    int64_t reference[MAX_SIDE * MAX_SIDE], predicted[MAX_SIDE * MAX_SIDE],
        counts[MAX_SIDE * MAX_SIDE] = {0};
    int64_t density = 20 + random_below(&state, 100);
    for (int k = 0; k < rows * cols; k++) {
        reference[k] = k / cols;
        predicted[k] = k % cols;
        counts[k] = random_below(&state, 100) < density ? random_below(&state, count_limit) : 0;
    }
    EQUAL(brute_force(counts, rows, cols, 0),
          match(&(Sample){(int64_t)rows * cols, {reference, predicted}, counts}));
}

static void test_large_table(int64_t clusters, int64_t cells_per_row, int64_t count_limit,
                             bool banded) {
    describe("%d clusters, %d cells a row, counts below %g, banded %d", (int)clusters,
             (int)cells_per_row, (double)count_limit, banded);
    Sample sample =
        sample_create((Shape){"random", clusters * cells_per_row, .clusters = clusters});
    for (int64_t i = 0; i < sample.n; i++) {
        sample.counts[i] = 1 + random_below(&state, count_limit - 1);
        if (banded) sample.labels[1][i] = sample.labels[0][i] + random_below(&state, 3);
    }
    match(&sample);
    sample_destroy(&sample);
}

/* Every row wants the same columns, which forces long chains of exchanges. */
static void test_product_table(int64_t clusters) {
    describe("the product table");
    Sample sample = sample_create((Shape){"product", clusters * clusters, .clusters = 1});
    for (int64_t k = 0; k < sample.n; k++) {
        sample.labels[0][k] = 1 + k / clusters;
        sample.labels[1][k] = 1 + k % clusters;
        sample.counts[k] = sample.labels[0][k] * sample.labels[1][k];
    }
    EQUAL(clusters * (clusters + 1) * (2 * clusters + 1) / 6, match(&sample));
    sample_destroy(&sample);
}

/* Enough clusters, and alike enough, for the evident partners to be taken first. */
static void test_many_clusters(void) {
    describe("many clusters");
    Sample sample = sample_create((Shape){"alike", 400000, .clusters = 80000, .agreement = 85});
    match(&sample);
    sample_destroy(&sample);
}

int main(void) {
    const int64_t count_limits[] = {2, 4, 100, INT64_C(1) << 36};
    ctx = new_context(1);
    cfg = new_config();
    OK(n4m_config_set_measures(cfg, (const char* const[]){"clustering_accuracy"}, 1));
    for (int i = 0; i < LENGTH_OF(count_limits); i++) {
        for (int trial = 0; trial < 1000; trial++) {
            describe("small table %d, counts below %g", trial, (double)count_limits[i]);
            test_small_table(count_limits[i]);
        }
        for (int banded = 0; banded < 2; banded++) {
            test_large_table(3000, 3, count_limits[i], banded);
            test_large_table(1500, 10, count_limits[i], banded);
            test_large_table(150, 200, count_limits[i], banded);
        }
    }
    test_product_table(120);
    test_many_clusters();
    n4m_config_destroy(cfg);
    n4m_context_destroy(ctx);
    return 0;
}
