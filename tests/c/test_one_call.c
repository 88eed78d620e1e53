/* The calls on plain int64 arrays, on examples small enough to work out on paper. */
#include <math.h>

#include "support/handles.h"

typedef n4m_status_t Score(n4m_context_t*, const int64_t*, const int64_t*, int64_t, double*);

static n4m_context_t* ctx;

static double score(Score* function, const int64_t* a, const int64_t* b, int64_t n) {
    double value;
    OK(function(ctx, a, b, n, &value));
    return value;
}

static void test_scores(void) {
    /* The table is {{2, 1, 0}, {0, 1, 2}}. */
    const int64_t a[] = {-1, -1, -1, 5, 5, 5},
                  b[] = {INT64_MIN, INT64_MIN, -1, -1, INT64_MAX, INT64_MAX};
    CLOSE(8.0 / 33, score(n4m_preflight_adjusted_rand_index, a, b, 6));
    CLOSE(2.0 / 3 * log(2) / sqrt(log(2) * log(3)),
          score(n4m_preflight_normalized_mutual_info, a, b, 6));
    CLOSE(4.0 / 6, score(n4m_preflight_clustering_accuracy, a, b, 6));

    Score* const functions[] = {n4m_preflight_adjusted_rand_index,
                                n4m_preflight_normalized_mutual_info,
                                n4m_preflight_clustering_accuracy};
    for (int i = 0; i < LENGTH_OF(functions); i++) {
        CHECK(score(functions[i], b, b, 6) == 1);
        CLOSE(NAN, score(functions[i], a, b, 0));
        NULL_REFUSED(functions[i](ctx, NULL, b, 0, &(double){0}));
        NULL_REFUSED(functions[i](ctx, a, NULL, 0, &(double){0}));
    }
}

static void test_trivial_partitions(void) {
    const int64_t one[] = {3, 3, 3}, singletons[] = {0, 1, 2};
    CLOSE(NAN, score(n4m_preflight_adjusted_rand_index, one, singletons, 1));
    CLOSE(NAN, score(n4m_preflight_adjusted_rand_index, one, one, 3));
    CLOSE(NAN, score(n4m_preflight_adjusted_rand_index, singletons, singletons, 3));
    CLOSE(0, score(n4m_preflight_adjusted_rand_index, one, singletons, 3));
}

static void test_jaccard_matrix(void) {
    /* Cluster 1 of a and cluster 2 of b are empty. */
    const int64_t a[] = {0, 0, 0, -1, -7, 0}, b[] = {0, 0, 1, 1, -1, INT64_MIN};
    const double expected[] = {2.0 / 4, 1.0 / 5, 0, 0, 0, NAN};
    double jaccard[6];
    int64_t shared[6], sizes_a[2], sizes_b[3];
    OK(n4m_cluster_jaccard_matrix(ctx, a, b, 6, 2, 3, jaccard, shared, sizes_a, sizes_b));
    for (int k = 0; k < 6; k++) CLOSE(expected[k], jaccard[k]);
    CHECK(memcmp(shared, (int64_t[]){2, 1, 0, 0, 0, 0}, sizeof shared) == 0);
    CHECK(memcmp(sizes_a, (int64_t[]){4, 0}, sizeof sizes_a) == 0);
    CHECK(memcmp(sizes_b, (int64_t[]){2, 2, 0}, sizeof sizes_b) == 0);

    /* Buffers without elements may be NULL. */
    OK(n4m_cluster_jaccard_matrix(ctx, a + 3, b + 3, 2, 0, 2, NULL, NULL, NULL, sizes_b));
    CHECK(sizes_b[0] == 0 && sizes_b[1] == 1);
    OK(n4m_cluster_jaccard_matrix(ctx, NULL, NULL, 0, 1, 1, jaccard, shared, sizes_a, sizes_b));
    CHECK(isnan(jaccard[0]) && shared[0] == 0 && sizes_a[0] == 0);
}

int main(void) {
    ctx = new_context(0);
    test_scores();
    test_trivial_partitions();
    test_jaccard_matrix();
    n4m_context_destroy(ctx);
    return 0;
}
