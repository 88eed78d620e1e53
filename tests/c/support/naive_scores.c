#include <math.h>

#include "support/naive.h"

/* Sums over the clusters of one partition, in which each noise item stands alone. */
typedef struct {
    int64_t clusters, noise;
    uint64_t pairs; /* wraps above 2^32 items */
    double entropy;
} Partition;

static uint64_t pairs_among(int64_t items) {
    return (uint64_t)(items / 2) * (uint64_t)((items - 1) | 1);
}

/* Releases `clusters`, which holds those of the n items that are not noise. */
static Partition sum_partition(Naive clusters, int64_t n) {
    Partition sums = {.noise = n};
    for (int64_t k = 0; k < clusters.size; k++) {
        int64_t size = clusters.cells[k].count;
        if (size == 0) continue;
        sums.clusters++;
        sums.noise -= size;
        sums.pairs += pairs_among(size);
        sums.entropy += (double)size / (double)n * log((double)n / (double)size);
    }
    sums.entropy += (double)sums.noise / (double)n * log((double)n);
    free(clusters.cells);
    return sums;
}

static Partition sum_side(const Naive* scored, const n4m_config_t* cfg, int side) {
    Naive margin = naive_margin(scored, side);
    for (int64_t k = 0; k < margin.size; k++)
        if (is_noise(cfg, side, margin.cells[k].label[0])) margin.cells[k].count = 0;
    return sum_partition(margin, scored->items);
}

static void check_margin(n4m_context_t* ctx, const n4m_contingency_t* table, const Naive* naive,
                         int side) {
    Naive margin = naive_margin(naive, side);
    n4m_method_result_t* result;
    OK(n4m_contingency_margin(ctx, table, (n4m_side_t)side, &result));
    int64_t count;
    const int64_t* labels = integers_of(result, "label", &count);
    const int64_t* sizes = integers_of(result, "size", &count);
    EQUAL(margin.size, count);
    for (int64_t i = 0; i < count; i++) {
        EQUAL(margin.cells[i].label[0], labels[i]);
        EQUAL(margin.cells[i].count, sizes[i]);
    }
    n4m_method_result_destroy(result);
    free(margin.cells);
}

void check_scores(n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_contingency_t* table,
                  const Naive* naive) {
    Naive scored = naive_scored(naive, cfg, true);
    int64_t n = scored.items, size;
    Partition a = sum_side(&scored, cfg, 0), b = sum_side(&scored, cfg, 1);
    Partition joint = sum_partition(naive_scored(naive, cfg, false), n);
    free(scored.cells);
    for (int side = 0; side < 2; side++) check_margin(ctx, table, naive, side);

    n4m_method_result_t *summary, *scores, *pair_counts;
    OK(n4m_contingency_summary(ctx, cfg, table, &summary));
    EQUAL(n, scalar_of(summary, "n"));
    EQUAL(naive->items - n, scalar_of(summary, "n_dropped"));
    EQUAL(naive->size, scalar_of(summary, "cells"));
    EQUAL(joint.noise, scalar_of(summary, "n_noise"));
    EQUAL(a.clusters, scalar_of(summary, "reference_clusters"));
    EQUAL(b.clusters, scalar_of(summary, "predicted_clusters"));
    EQUAL(a.noise, scalar_of(summary, "reference_noise"));
    EQUAL(b.noise, scalar_of(summary, "predicted_noise"));

    OK(n4m_preflight_compare(ctx, cfg, table, &scores));
    CLOSE(a.entropy + b.entropy - joint.entropy, scalar_of(scores, "mutual_info"));

    bool pairs_fit = n <= INT64_C(1) << 32;
    EQUAL(pairs_fit ? N4M_OK : N4M_ERR_UNSUPPORTED,
          n4m_preflight_pair_counts(ctx, cfg, table, &pair_counts));
    if (pairs_fit) {
        const int64_t* pairs = integers_of(pair_counts, "pairs", &size);
        EQUAL(4, size);
        EQUAL(pairs_among(n) - a.pairs - b.pairs + joint.pairs, pairs[0]);
        EQUAL(b.pairs - joint.pairs, pairs[1]);
        EQUAL(a.pairs - joint.pairs, pairs[2]);
        EQUAL(joint.pairs, pairs[3]);
        double tn = (double)pairs[0], fp = (double)pairs[1], fn = (double)pairs[2],
               tp = (double)pairs[3];
        CLOSE(2 * (tp * tn - fp * fn) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)),
              scalar_of(scores, "adjusted_rand_index"));
    }
    n4m_method_result_destroy(summary);
    n4m_method_result_destroy(scores);
    n4m_method_result_destroy(pair_counts);
}
