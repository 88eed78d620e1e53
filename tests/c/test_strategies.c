/* Every way of counting gives the naive table, and the same bits on any threads and kernels,
 * whether it lists the cells or only sums them. */
#include "support/isa.h"
#include "support/random.h"
#include "support/shapes.h"

static const int32_t THREADS[] = {1, 2, 5};
/* One for each way in which sums are read. */
static const char* const SUMMED[] = {"adjusted_rand_index", "mutual_info", "joint_entropy",
                                     "adjusted_mutual_info"};

static n4m_method_result_t* summed_measures(n4m_context_t* ctx, const n4m_config_t* cfg,
                                            const n4m_contingency_t* table, int measures) {
    n4m_config_t* chosen;
    n4m_method_result_t* scores;
    OK(n4m_config_clone(cfg, &chosen));
    OK(n4m_config_set_measures(chosen, SUMMED, measures));
    OK(n4m_preflight_compare(ctx, chosen, table, &scores));
    n4m_config_destroy(chosen);
    return scores;
}

static void check_one_call(n4m_context_t* ctx, const n4m_config_t* cfg, const Vector vectors[2],
                           const n4m_method_result_t* expected, int measures) {
    for (int i = 0; i < measures; i++) {
        double score, from_cells = scalar_of(expected, SUMMED[i]);
        OK(n4m_preflight_score(ctx, cfg, SUMMED[i], &vectors[0].view, &vectors[1].view, NULL,
                               &score));
        CHECK(score == from_cells || (score != score && from_cells != from_cells));
    }
}

static void test_shape(Shape shape, bool weighted) {
    Sample sample = sample_create(shape);
    Naive naive = sample_naive(&sample, weighted);
    n4m_config_t* configs[] = {new_config(), sample_config(&sample)};
    Vector vectors[] = {vector_create(sample.labels[0], shape.n, N4M_DTYPE_I64, PLAIN),
                        vector_create(sample.labels[1], shape.n, N4M_DTYPE_I64,
                                      weighted ? STRIDED | MISALIGNED : AFTER_GUARD),
                        vector_create(sample.counts, shape.n, N4M_DTYPE_U8, PLAIN)};
    n4m_context_t* plainest = new_context(1);
    OK(n4m_context_set_backend(plainest, N4M_BACKEND_REFERENCE_CPU));
    for (int t = 0; t < LENGTH_OF(THREADS); t++) {
        describe("%s, weighted %d, %d threads", shape.name, weighted, THREADS[t]);
        n4m_context_t* ctx = new_context(THREADS[t]);
        n4m_contingency_t* table = new_table();
        OK(n4m_contingency_update(ctx, table, &vectors[0].view, &vectors[1].view,
                                  weighted ? &vectors[2].view : NULL));
        check_cells(ctx, table, &naive);
        for (int c = 0; c < LENGTH_OF(configs) && !weighted; c++) {
            n4m_method_result_t* expected = summed_measures(plainest, configs[c], table, 2);
            check_one_call(ctx, configs[c], vectors, expected, 2);
            n4m_method_result_destroy(expected);
        }
        /* Reading is slow and has no kernels, so only one run of the test does it. */
        if (THREADS[t] == 2 && strstr(n4m_get_build_info(), "baseline")) {
            const n4m_config_t* cfg = configs[weighted];
            check_scores(ctx, cfg, table, &naive);
            CHECK(digest_readings(ctx, cfg, table) == digest_readings(plainest, cfg, table));
        }
        n4m_contingency_destroy(table);
        n4m_context_destroy(ctx);
    }
    n4m_context_destroy(plainest);
    for (int i = 0; i < LENGTH_OF(vectors); i++) vector_destroy(&vectors[i]);
    for (int i = 0; i < LENGTH_OF(configs); i++) n4m_config_destroy(configs[i]);
    free(naive.cells);
    sample_destroy(&sample);
}

static int64_t random_scale(uint64_t* state, int bits) {
    return 1 + random_below(state, (int64_t)1 << random_below(state, bits + 1));
}

/* Gives a few rows, or many, a label far from the rest; and gives some labels a role. */
static void disturb(uint64_t* state, Sample* sample, int side, bool is_wide, n4m_config_t* cfg) {
    int64_t *labels = sample->labels[side], special[2] = {labels[0], labels[sample->n / 2]};
    for (int odd = (int)random_below(state, 4); odd > 0; odd--) {
        int64_t label = random_scale(state, is_wide ? 62 : 30) * (random_below(state, 2) ? 1 : -1);
        for (int64_t rows = random_scale(state, 10); rows > 0; rows /= 2, rows += rows / 2)
            labels[random_below(state, sample->n)] = label;
        if (random_below(state, 2)) special[odd % 2] = label;
    }
    if (random_below(state, 2)) OK(n4m_config_set_noise(cfg, (n4m_side_t)side, special, 1));
    if (random_below(state, 2) && special[0] != special[1])
        OK(n4m_config_set_drop(cfg, (n4m_side_t)side, special + 1, 1));
}

static void test_random_shape(n4m_context_t* ctx, uint64_t seed) {
    describe("random shape %d", (int)seed);
    uint64_t state = seed << 32;
    Shape shape = {"", random_scale(&state, 8) * random_scale(&state, 9), .run = 0};
    shape.clusters = random_scale(&state, 14);
    shape.agreement = (int)random_below(&state, 101);
    if (random_below(&state, 3) == 0) shape.giant = (int)random_below(&state, 100);
    if (random_below(&state, 3) == 0) shape.run = (int)random_scale(&state, 6);
    Sample sample = sample_create(shape);
    n4m_config_t* cfg = new_config();
    Vector vectors[2];
    for (int side = 0; side < 2; side++) {
        bool is_wide = random_below(&state, 2);
        disturb(&state, &sample, side, is_wide, cfg);
        vectors[side] = vector_create(sample.labels[side], shape.n,
                                      is_wide ? N4M_DTYPE_I64 : N4M_DTYPE_I32, AFTER_GUARD);
    }
    n4m_contingency_t* table = new_table();
    OK(n4m_contingency_update(ctx, table, &vectors[0].view, &vectors[1].view, NULL));
    Naive naive = sample_naive(&sample, false);
    check_cells(ctx, table, &naive);
    n4m_method_result_t* expected = summed_measures(ctx, cfg, table, LENGTH_OF(SUMMED));
    check_one_call(ctx, cfg, vectors, expected, LENGTH_OF(SUMMED));
    n4m_method_result_destroy(expected);
    n4m_contingency_destroy(table);
    n4m_config_destroy(cfg);
    for (int side = 0; side < 2; side++) vector_destroy(&vectors[side]);
    free(naive.cells);
    sample_destroy(&sample);
}

/* Sums cannot give this mutual information to its last digits, so the cells must be counted. */
static void test_near_independence(n4m_context_t* ctx) {
    enum { N = 40001 };
    int64_t* labels[] = {allocate(N, sizeof(int64_t)), allocate(N, sizeof(int64_t))};
    Vector vectors[2];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < N; i++) labels[side][i] = i >> side & 1;
        vectors[side] = vector_create(labels[side], N, N4M_DTYPE_I64, PLAIN);
    }
    n4m_config_t* cfg = new_config();
    n4m_contingency_t* table = new_table();
    OK(n4m_contingency_update(ctx, table, &vectors[0].view, &vectors[1].view, NULL));
    n4m_method_result_t* expected = summed_measures(ctx, cfg, table, LENGTH_OF(SUMMED));
    check_one_call(ctx, cfg, vectors, expected, LENGTH_OF(SUMMED));
    n4m_method_result_destroy(expected);
    n4m_contingency_destroy(table);
    n4m_config_destroy(cfg);
    for (int side = 0; side < 2; side++) {
        vector_destroy(&vectors[side]);
        free(labels[side]);
    }
}

int main(int argc, char** argv) {
    use_instruction_set(argc, argv);
    n4m_context_t* ctx = new_context(2);
    test_near_independence(ctx);
    for (uint64_t seed = 0; seed < 1500; seed++) test_random_shape(ctx, seed);
    n4m_context_destroy(ctx);
    for (const Shape* shape = SHAPES; shape->name; shape++) {
        test_shape(*shape, false);
        test_shape(*shape, true);
    }
    return 0;
}
