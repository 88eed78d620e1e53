/* Scoring many labelings at once gives the same bits as scoring each pair alone. */
#include <math.h>

#include "support/shapes.h"

enum { COUNT = 4 };

static void check_matrix(n4m_context_t* ctx, const n4m_config_t* cfg, const char* measure,
                         const n4m_matrix_view_t* views, int first_prediction,
                         const n4m_matrix_view_t* counts) {
    describe("%s, predictions from %d, weighted %d", measure, first_prediction, counts != NULL);
    const n4m_matrix_view_t* predictions = views + first_prediction;
    n4m_method_result_t* result;
    const double* scores;
    int64_t rows, cols;
    OK(n4m_preflight_pairwise(ctx, cfg, measure, views, COUNT,
                              first_prediction ? predictions : NULL, COUNT - first_prediction,
                              counts, &result));
    OK(n4m_method_result_get_double_matrix(result, "scores", &scores, &rows, &cols));
    EQUAL(COUNT, rows);
    EQUAL(COUNT - first_prediction, cols);
    for (int64_t k = 0; k < rows * cols; k++) {
        double alone;
        OK(n4m_preflight_score(ctx, cfg, measure, &views[k / cols], &predictions[k % cols], counts,
                               &alone));
        CHECK(alone == scores[k] || (isnan(alone) && isnan(scores[k])));
    }
    n4m_method_result_destroy(result);
}

static void test_labelings(int64_t n, int32_t measures) {
    n4m_context_t* ctx = new_context(0);
    Sample close =
        sample_create((Shape){"close", n, .clusters = 20, .agreement = 60, .outlier = 999});
    Sample scattered =
        sample_create((Shape){"scattered", n, .clusters = 2 * n, .giant = 5, .spacing = SCATTERED});
    n4m_matrix_view_t views[COUNT], counts = view_of(close.counts, n, N4M_DTYPE_I64);
    for (int i = 0; i < COUNT; i++)
        views[i] = view_of((i < 2 ? close : scattered).labels[i % 2], n, N4M_DTYPE_I64);
    n4m_config_t* lopsided = sample_config(&close);
    for (int32_t i = 0; i < measures; i++) {
        check_matrix(ctx, NULL, n4m_measure_name(i), views, 0, NULL);
        check_matrix(ctx, lopsided, n4m_measure_name(i), views, 0, &counts);
        check_matrix(ctx, lopsided, n4m_measure_name(i), views, 3, NULL);
    }
    n4m_config_destroy(lopsided);
    sample_destroy(&close);
    sample_destroy(&scattered);
    n4m_context_destroy(ctx);
}

int main(void) {
    test_labelings(500, n4m_measure_count());
    test_labelings(100000, 1); /* enough for threads, and for more than 2^16 clusters */
    return 0;
}
