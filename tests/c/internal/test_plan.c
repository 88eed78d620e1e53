/* Which input takes which strategy. No result shows a wrong choice, so the choices are pinned here.
 */
#include "count/count.h"
#include "count/survey.h"
#include "support/check.h"
#include "support/random.h"

#define MILLION INT64_C(1000000)

static Survey expecting(int64_t n, int64_t rows, int64_t cols, int64_t cells, double change_rate) {
    return (Survey){
        .n = n,
        .span = {span_of(window_between(0, rows - 1)), span_of(window_between(0, cols - 1))},
        .cells = cells,
        .change_rate = change_rate};
}

static void test_choices(void) {
    const struct {
        const char* name;
        Survey survey;
        Strategy strategy;
    } cases[] = {
        {"no rows", expecting(0, 1, 1, 0, 1), STRATEGY_DENSE},
        {"a few clusters", expecting(200, 5, 5, 200, 1), STRATEGY_DENSE},
        {"a thousand clusters", expecting(8 * MILLION, 1000, 1000, MILLION, 1), STRATEGY_DENSE},
        {"the same in few rows", expecting(10000, 1000, 1000, 10000, 1), STRATEGY_SPARSE},
        {"entities", expecting(4 * MILLION, MILLION, MILLION, MILLION, 1), STRATEGY_SPARSE},
        {"short runs, small table", expecting(MILLION, 200, 200, 2000, 0.15), STRATEGY_DENSE},
        {"short runs, large table", expecting(8 * MILLION, 2200, 2200, 15000, 0.12), STRATEGY_RUNS},
        {"long runs", expecting(MILLION, 2000, 2000, 4000, 0.01), STRATEGY_RUNS},
        {"long runs, few rows", expecting(10000, 900, 900, 10000, 0.01), STRATEGY_SPARSE},
        {"hashes", expecting(MILLION, INT64_MAX, INT64_MAX, 10000, 1), STRATEGY_HASHED},
        {"hashes, few rows", expecting(1000, INT64_MAX, 5, 1000, 1), STRATEGY_ENCODED},
        {"few labels, far apart", expecting(MILLION, MILLION, MILLION, 100, 1), STRATEGY_HASHED},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        describe("%s", cases[i].name);
        Plan plan = nm_plan(&cases[i].survey);
        EQUAL(cases[i].strategy, plan.strategy);
        EQUAL(cases[i].survey.n, plan.rows);
    }
}

static int64_t rows_at_once(Survey survey) { return nm_plan(&survey).rows; }

static void test_parts(void) {
    describe("parts");
    const int64_t n = 100 * MILLION;
    EQUAL(1 << 30, rows_at_once(expecting(100 * n, 10, 10, 100, 1)));
    EQUAL(1 << 24, rows_at_once(expecting(n, 50000, 50000, 100000, 1)));
    EQUAL(n, rows_at_once(expecting(n, n / 10, n / 10, MILLION, 1)));
    EQUAL(n, rows_at_once(expecting(n, n, n, n, 1)));
}

enum { N = 300000 };
static int64_t labels[2][N];
static const Rows ROWS = {N, .side = {{(const char*)labels[0], 8, N4M_DTYPE_I64, ""},
                                      {(const char*)labels[1], 8, N4M_DTYPE_I64, ""}}};

static void draw_labels(int64_t clusters, int run) {
    uint64_t state = 0;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < N; i++)
            labels[side][i] = i % run ? labels[side][i - 1] : random_below(&state, clusters);
}

/* Checks the choice for the first n labels, and whether a score then needs their cells. */
static Survey check_labels(const char* name, int64_t n, Strategy strategy, bool is_summed) {
    describe("%s, %d rows", name, (int)n);
    Job job;
    job_start(&job, (Settings){.threads = 1});
    Rows rows = ROWS;
    rows.n = n;
    Survey survey = nm_survey(&job, &rows);
    EQUAL(strategy, nm_plan(&survey).strategy);
    Scratch scratch = {0};
    static const Roles none;
    Sums sums = {&none, .scratch = &scratch};
    Table* table = nm_count_or_sum(&job, &rows, &sums);
    OK(job.status);
    EQUAL(is_summed, table == NULL);
    EQUAL(n, table ? table->n : sums.n);
    nm_table_release(table);
    nm_scratch_free(&scratch);
    return survey;
}

static void test_surveys(int64_t n) {
    draw_labels(10, 1);
    CHECK(check_labels("few clusters", n, STRATEGY_DENSE, true).change_rate > 0.9);
    labels[0][1] = INT64_MAX;
    CHECK(check_labels("one stray", n, STRATEGY_DENSE, true).span[0].ends[1] < 100);
    for (int i = 0; i < N; i += 7) labels[1][i] = -9999999;
    EQUAL(-9999999, check_labels("a code for unknown", n, STRATEGY_DENSE, true).span[1].ends[0]);

    draw_labels(n / 2, 1);
    CHECK(check_labels("small clusters", n, STRATEGY_SPARSE, true).concentration[0] < 0.01);
    for (int i = 0; i < N; i++) labels[0][i] *= labels[1][i] % 2;
    if (n == N) CHECK(check_labels("a giant", n, STRATEGY_SPARSE, true).concentration[0] > 0.1);

    draw_labels(INT64_MAX, 1);
    check_labels("distinct hashes", n, n == N ? STRATEGY_HASHED : STRATEGY_ENCODED, true);
    draw_labels(INT64_MAX, 50);
    check_labels("runs", n, STRATEGY_RUNS, false);
}

int main(void) {
    test_choices();
    test_parts();
    test_surveys(5000);
    test_surveys(N);
    return 0;
}
