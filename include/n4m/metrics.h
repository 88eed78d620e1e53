/* n4m-metrics: how well two clusterings of the same items agree.
 * The rules at the top of <n4m/n4m.h> hold here, and:
 *
 *  - The reference comes first. A NULL config means the defaults.
 *  - A vector of labels is a view with one row or one column, of any dtype. Floats must hold
 *    whole numbers that fit int64_t. Results give labels as int64_t; cast them back if you
 *    passed N4M_DTYPE_U64.
 *  - `counts` is NULL, or a vector of whole numbers, 0 or more: how often each row occurs.
 *  - Up to 2^53 items and 2^31 - 1 clusters a side; more gives N4M_ERR_UNSUPPORTED.
 *  - A score that comes to 0/0 is NaN with N4M_OK.
 *  - Any call may give N4M_ERR_OUT_OF_MEMORY or N4M_ERR_CANCELLED.
 */
#ifndef N4M_METRICS_H
#define N4M_METRICS_H

#include "n4m.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The list of measures ---- */

N4M_API int32_t n4m_measure_count(void);
/* A static string, or NULL for an index out of range. */
N4M_API const char* n4m_measure_name(int32_t index);
/* INVALID_ARGUMENT for an unknown name, with a message that suggests the nearest one. */
N4M_API n4m_status_t n4m_measure_find(n4m_context_t* ctx, const char* name, int32_t* index);

typedef enum n4m_direction_t {
    N4M_DIRECTION_LOWER = -1,  /* a distance: lower is better */
    N4M_DIRECTION_NEITHER = 0, /* a description, as an entropy is */
    N4M_DIRECTION_HIGHER = 1
} n4m_direction_t;

/* The dearest thing that a measure's formula reads. Each is a bit, so that they combine into sets.
 */
typedef enum n4m_needs_t {
    N4M_NEEDS_PAIRS = 1,     /* how many pairs of items are together on each side and on both */
    N4M_NEEDS_ENTROPIES = 2, /* of each side and of the cells */
    N4M_NEEDS_TALLIES = 4,   /* how often each cluster size occurs */
    N4M_NEEDS_OVERLAPS = 8,  /* each cluster's largest cell, or the sum of its cells' squares */
    N4M_NEEDS_CELLS = 16,    /* each cell beside the sizes of both its clusters */
    N4M_NEEDS_MATCHING = 32  /* a best one-to-one matching of the clusters */
} n4m_needs_t;

typedef struct n4m_measure_info_t {
    double lowest, highest;         /* infinite where no bound holds for every table */
    int32_t direction;              /* an n4m_direction_t */
    int32_t needs;                  /* an n4m_needs_t */
    int32_t is_symmetric;           /* 1 if swapping the sides changes nothing */
    int32_t depends_on_label_order; /* 1 if it follows n4m_preflight_matching through ties */
} n4m_measure_info_t;

/* INVALID_ARGUMENT for an index out of range. */
N4M_API n4m_status_t n4m_measure_info(int32_t index, n4m_measure_info_t* info);

/* ---- One score in one call ---- */

/* In these three, every value is an ordinary label, -1 too. No pointer may be NULL, even at
 * n = 0; a negative n gives INVALID_ARGUMENT. */

/* NaN for n < 2, and when both sides are one cluster or both are all singletons. */
N4M_API n4m_status_t n4m_preflight_adjusted_rand_index(n4m_context_t* ctx, const int64_t* labels_a,
                                                       const int64_t* labels_b, int64_t n,
                                                       double* ari);
/* Divided by the geometric mean of the entropies. */
N4M_API n4m_status_t n4m_preflight_normalized_mutual_info(n4m_context_t* ctx,
                                                          const int64_t* labels_a,
                                                          const int64_t* labels_b, int64_t n,
                                                          double* nmi);
/* The share of items that the best one-to-one matching of clusters gets right. */
N4M_API n4m_status_t n4m_preflight_clustering_accuracy(n4m_context_t* ctx, const int64_t* labels_a,
                                                       const int64_t* labels_b, int64_t n,
                                                       double* accuracy);

/* Any measure, with options. SHAPE_MISMATCH if the vectors differ in length. */
N4M_API n4m_status_t n4m_preflight_score(n4m_context_t* ctx, const n4m_config_t* cfg,
                                         const char* measure, const n4m_matrix_view_t* reference,
                                         const n4m_matrix_view_t* predicted,
                                         const n4m_matrix_view_t* counts, double* score);

/* Intersection over union for every pair of clusters, row-major; NaN where both are empty.
 * Labels lie in [0, n_clusters), or are negative for "in no cluster"; such an item still counts
 * in the other side's size. INVALID_ARGUMENT for a label too large or a negative size,
 * UNSUPPORTED above 10^8 cells. A buffer may be NULL only if it has no elements. */
N4M_API n4m_status_t n4m_cluster_jaccard_matrix(n4m_context_t* ctx, const int64_t* labels_a,
                                                const int64_t* labels_b, int64_t n,
                                                int64_t n_clusters_a, int64_t n_clusters_b,
                                                double* jaccard, int64_t* intersections,
                                                int64_t* sizes_a, int64_t* sizes_b);

/* ---- The contingency table: count once, in any number of batches ----
 * A table holds every label it was given. Noise and dropped labels take effect when it is read. */

typedef struct n4m_contingency_s n4m_contingency_t;

N4M_API n4m_status_t n4m_contingency_create(n4m_contingency_t** table);
N4M_API void n4m_contingency_destroy(n4m_contingency_t* table);

/* Adds a batch. DTYPE_MISMATCH if one side would then hold both negative labels and unsigned
 * ones of 2^63 or more, which 64 bits cannot tell apart. */
N4M_API n4m_status_t n4m_contingency_update(n4m_context_t* ctx, n4m_contingency_t* table,
                                            const n4m_matrix_view_t* reference,
                                            const n4m_matrix_view_t* predicted,
                                            const n4m_matrix_view_t* counts);
/* Adds a matrix of counts. Its rows have the reference labels first_reference, first_reference + 1
 * and so on, and its columns likewise. INVALID_ARGUMENT if those would pass INT64_MAX. */
N4M_API n4m_status_t n4m_contingency_add_table(n4m_context_t* ctx, n4m_contingency_t* table,
                                               const n4m_matrix_view_t* counts,
                                               int64_t first_reference, int64_t first_predicted);
/* Adds the counts of `other`, which may be `table` itself. */
N4M_API n4m_status_t n4m_contingency_merge(n4m_context_t* ctx, n4m_contingency_t* table,
                                           const n4m_contingency_t* other);
/* Joins the batches, which each later read would otherwise do afresh. It changes no result, and
 * the table still takes updates. */
N4M_API n4m_status_t n4m_contingency_freeze(n4m_context_t* ctx, n4m_contingency_t* table);

/* The nonzero cells as int64 vectors "reference", "predicted" and "count", sorted by label. */
N4M_API n4m_status_t n4m_contingency_export(n4m_context_t* ctx, const n4m_contingency_t* table,
                                            n4m_method_result_t** result);
/* The labels of one side that hold an item, as int64 vectors "label" and "size", sorted by label.
 */
N4M_API n4m_status_t n4m_contingency_margin(n4m_context_t* ctx, const n4m_contingency_t* table,
                                            n4m_side_t side, n4m_method_result_t** result);
/* Scalars "n" (items scored), "n_dropped" and "n_noise" (items that are noise on either side),
 * "reference_clusters" and "predicted_clusters" (without noise), "reference_noise" and
 * "predicted_noise" (items), and "cells" (how many n4m_contingency_export gives). */
N4M_API n4m_status_t n4m_contingency_summary(n4m_context_t* ctx, const n4m_config_t* cfg,
                                             const n4m_contingency_t* table,
                                             n4m_method_result_t** result);

/* ---- Reading a table ---- */

/* One scalar for each measure that the config selects, under the measure's name. */
N4M_API n4m_status_t n4m_preflight_compare(n4m_context_t* ctx, const n4m_config_t* cfg,
                                           const n4m_contingency_t* table,
                                           n4m_method_result_t** result);

/* The int64 vector "pairs": how many pairs of items are together on neither side, only in the
 * prediction, only in the reference, and on both. UNSUPPORTED above 2^32 items. */
N4M_API n4m_status_t n4m_preflight_pair_counts(n4m_context_t* ctx, const n4m_config_t* cfg,
                                               const n4m_contingency_t* table,
                                               n4m_method_result_t** result);

typedef enum n4m_matching_t {
    N4M_MATCHING_ONE_TO_ONE = 0, /* the most shared items in total */
    N4M_MATCHING_MAJORITY = 1    /* each predicted cluster takes its largest overlap */
} n4m_matching_t;

/* The matched cells, in the form of n4m_contingency_export but sorted by predicted label. It
 * holds no noise and no pair without a shared item. Ties depend only on the table's contents. */
N4M_API n4m_status_t n4m_preflight_matching(n4m_context_t* ctx, const n4m_config_t* cfg,
                                            const n4m_contingency_t* table, n4m_matching_t method,
                                            n4m_method_result_t** result);

/* A row for each cluster of one side that is neither noise nor dropped, sorted by label.
 * int64 vectors:
 *   "label", "size"     size counts all its items, even those dropped or noise on the other side
 *   "best", "overlap"   the partner that shares most items, and how many; none if overlap is 0
 *   "matched", "matched_overlap"   the same for its partner in the one-to-one matching
 *   "parts"             the clusters that its scored items lie in, each noise item being one
 * One-column double matrices, which hold 0 for a cluster without such a partner:
 *   "precision", "recall", "f1", "jaccard"   against "best", from the full sizes
 *   "max_jaccard"       the highest Jaccard against any partner, from the full sizes
 *   "matched_recall", "matched_iou"   against "matched", from the sizes without dropped items.
 *                       Over the reference, their means are balanced_accuracy and matched_iou
 *   "max_iou"           the highest IoU against any partner, from the sizes without dropped items
 *   "wrong_pairs"       pairs of its scored items that the other side separates
 *   "vi"                its term of vi_split (reference) or vi_merge (predicted) */
N4M_API n4m_status_t n4m_preflight_clusters(n4m_context_t* ctx, const n4m_config_t* cfg,
                                            const n4m_contingency_t* table, n4m_side_t side,
                                            n4m_method_result_t** result);

/* ---- Uncertainty ----
 * Jackknife intervals for the pair-counting measures, with the clusterings held fixed and the
 * items taken as a random sample. `level` lies between 0 and 1. The result has the scalars
 * "estimate", "low", "high" and "standard_error". UNSUPPORTED, with the reason, for another
 * measure and for a table on which the interval would not hold its level. */

N4M_API n4m_status_t n4m_preflight_interval(n4m_context_t* ctx, const n4m_config_t* cfg,
                                            const n4m_contingency_t* table, const char* measure,
                                            double level, n4m_method_result_t** result);
/* The score of predicted_a minus that of predicted_b, on the items that neither drops. */
N4M_API n4m_status_t n4m_preflight_difference(n4m_context_t* ctx, const n4m_config_t* cfg,
                                              const char* measure, double level,
                                              const n4m_matrix_view_t* reference,
                                              const n4m_matrix_view_t* predicted_a,
                                              const n4m_matrix_view_t* predicted_b,
                                              const n4m_matrix_view_t* counts,
                                              n4m_method_result_t** result);

/* ---- Many labelings ---- */

/* The double matrix "scores", with a row per reference and a column per prediction. Both are
 * arrays of vectors of one length. With NULL predictions, the references serve as both. */
N4M_API n4m_status_t n4m_preflight_pairwise(
    n4m_context_t* ctx, const n4m_config_t* cfg, const char* measure,
    const n4m_matrix_view_t* references, int64_t n_references, const n4m_matrix_view_t* predictions,
    int64_t n_predictions, const n4m_matrix_view_t* counts, n4m_method_result_t** result);

/* ---- Preparing labels ---- */

/* The lowest and highest label (0 and 0 if there are none), comparing them as int64_t.
 * INVALID_ARGUMENT if a float is not a whole number. */
N4M_API n4m_status_t n4m_labels_range(n4m_context_t* ctx, const n4m_matrix_view_t* labels,
                                      int64_t* lowest, int64_t* highest);

/* The encoders number distinct labels 0, 1, ... in order of first appearance. The result has
 * "codes", an int vector with a code for each item, and "first", an int64 vector with the index
 * of each code's first item. Text is compared byte by byte. UNSUPPORTED above 2^31 - 1 items. */

N4M_API n4m_status_t n4m_encode_integers(n4m_context_t* ctx, const n4m_matrix_view_t* labels,
                                         n4m_method_result_t** result);
/* n strings of `width` bytes each, back to back. */
N4M_API n4m_status_t n4m_encode_fixed_text(n4m_context_t* ctx, const void* bytes, int64_t n,
                                           int64_t width, n4m_method_result_t** result);
/* String i is bytes[offsets[i]] up to bytes[offsets[i + 1]], so there are n + 1 offsets.
 * INVALID_ARGUMENT if they decrease or leave [0, n_bytes]. */
N4M_API n4m_status_t n4m_encode_offset_text(n4m_context_t* ctx, const void* bytes, int64_t n_bytes,
                                            const n4m_matrix_view_t* offsets,
                                            n4m_method_result_t** result);
/* n 16-byte views in Apache Arrow's variable-size binary view layout, with their data buffers.
 * INVALID_ARGUMENT if a view leaves its buffer. */
N4M_API n4m_status_t n4m_encode_view_text(n4m_context_t* ctx, const void* views, int64_t n,
                                          const void* const* buffers, const int64_t* buffer_sizes,
                                          int64_t n_buffers, n4m_method_result_t** result);

#ifdef __cplusplus
}
#endif

/* Each of these builds on the declarations above. */
#include "groups.h"
#include "objects.h"
#include "sweeps.h"
#include "text.h"

#endif
