/* Estimates from a sample of whole clusters. tests/test_estimates.py checks the formulas. */
#include <math.h>
#include <n4m/sweeps.h>

#include "support/handles.h"
#include "support/shapes.h"

static const char* const MEASURES[] = {"pair_precision",   "pair_recall",   "pair_f1",
                                       "bcubed_precision", "bcubed_recall", "bcubed_f1"};

static void test_a_small_sample_has_an_estimate_but_no_interval(n4m_context_t* ctx) {
    const int8_t reference[] = {0, 0, 1, 1, -1, -1}, predicted[] = {0, 0, 1, 1, 0, 0};
    const double expected[] = {1.0 / 2, 1, 2.0 / 3, 3.0 / 4, 1, 6.0 / 7};
    const int64_t unsampled = -1;
    n4m_matrix_view_t rows = view_of(reference, 6, N4M_DTYPE_I8);
    n4m_matrix_view_t cols = view_of(predicted, 6, N4M_DTYPE_I8);
    n4m_contingency_t* table = new_table();
    n4m_config_t* cfg = new_config();
    n4m_method_result_t* result;
    OK(n4m_contingency_update(ctx, table, &rows, &cols, NULL));
    OK(n4m_config_set_drop(cfg, N4M_SIDE_REFERENCE, &unsampled, 1));
    for (int i = 0; i < LENGTH_OF(MEASURES); i++) {
        OK(n4m_preflight_estimate(ctx, cfg, table, MEASURES[i], N4M_SAMPLING_SIZE, 0.95, &result));
        CLOSE(expected[i], scalar_of(result, "estimate"));
        CHECK(isnan(scalar_of(result, "low")) && isnan(scalar_of(result, "high")));
        CLOSE(N4M_REFUSAL_FEW_CLUSTERS, scalar_of(result, "refusal"));
        n4m_method_result_destroy(result);
    }
    n4m_config_destroy(cfg);
    n4m_contingency_destroy(table);
}

static void test_a_whole_reference_and_a_part_of_it(n4m_context_t* ctx) {
    Sample sample = sample_create((Shape){"entities", 3000, .clusters = 600, .agreement = 80});
    n4m_contingency_t* table = new_table();
    sample_update(ctx, table, &sample, 0, sample.n, true);
    n4m_config_t* cfg = new_config();
    for (n4m_side_t side = N4M_SIDE_REFERENCE; side <= N4M_SIDE_PREDICTED; side++)
        OK(n4m_config_set_noise(cfg, side, sample.labels[side], 9));
    n4m_method_result_t *scores, *result;
    OK(n4m_preflight_compare(ctx, cfg, table, &scores));
    for (int i = 0; i < LENGTH_OF(MEASURES); i++) {
        describe("%s", MEASURES[i]);
        double score = scalar_of(scores, MEASURES[i]);
        OK(n4m_preflight_estimate(ctx, cfg, table, MEASURES[i], N4M_SAMPLING_UNIFORM, 0.9,
                                  &result));
        CLOSE(score, scalar_of(result, "estimate"));
        CLOSE(N4M_REFUSAL_NOT_A_SAMPLE, scalar_of(result, "refusal"));
        n4m_method_result_destroy(result);
    }

    OK(n4m_config_set_noise(cfg, N4M_SIDE_REFERENCE, NULL, 0));
    OK(n4m_config_set_drop(cfg, N4M_SIDE_REFERENCE, sample.labels[0], 1000));
    OK(n4m_preflight_estimate(ctx, cfg, table, "pair_f1", N4M_SAMPLING_UNIFORM, 0.9, &result));
    CHECK(scalar_of(result, "low") < scalar_of(result, "estimate"));
    CHECK(scalar_of(result, "high") > scalar_of(result, "estimate"));
    CLOSE(N4M_REFUSAL_NONE, scalar_of(result, "refusal"));
    n4m_method_result_destroy(result);
    n4m_method_result_destroy(scores);
    n4m_config_destroy(cfg);
    n4m_contingency_destroy(table);
    sample_destroy(&sample);
}

static void test_bad_arguments(n4m_context_t* ctx) {
    const n4m_sampling_t size = N4M_SAMPLING_SIZE;
    n4m_contingency_t* empty = new_table();
    n4m_method_result_t* result;
    OK(n4m_preflight_estimate(ctx, NULL, empty, "pair_f1", size, 0.95, &result));
    CHECK(isnan(scalar_of(result, "estimate")));
    n4m_method_result_destroy(result);
    EQUAL(N4M_ERR_UNSUPPORTED,
          n4m_preflight_estimate(ctx, NULL, empty, "purity", size, 0.95, &result));
    INVALID(n4m_preflight_estimate(ctx, NULL, empty, "pair_f2", size, 0.95, &result));
    INVALID(n4m_preflight_estimate(ctx, NULL, empty, "pair_f1", 0, 0.95, &result));
    INVALID(n4m_preflight_estimate(ctx, NULL, empty, "pair_f1", size, 95, &result));
    NULL_REFUSED(n4m_preflight_estimate(NULL, NULL, empty, "pair_f1", size, 0.95, &result));
    NULL_REFUSED(n4m_preflight_estimate(ctx, NULL, NULL, "pair_f1", size, 0.95, &result));
    NULL_REFUSED(n4m_preflight_estimate(ctx, NULL, empty, NULL, size, 0.95, &result));
    NULL_REFUSED(n4m_preflight_estimate(ctx, NULL, empty, "pair_f1", size, 0.95, NULL));
    CHECK(!result);
    n4m_contingency_destroy(empty);
}

int main(void) {
    n4m_context_t* ctx = new_context(1);
    test_a_small_sample_has_an_estimate_but_no_interval(ctx);
    test_a_whole_reference_and_a_part_of_it(ctx);
    test_bad_arguments(ctx);
    n4m_context_destroy(ctx);
    return 0;
}
