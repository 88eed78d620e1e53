/* The list of measures. docs/measures.md has their definitions. */
#ifndef NM_MEASURES_H
#define NM_MEASURES_H

#include <n4m/metrics.h>

#include "measures/scoring.h"

/* X(name, lowest, highest, direction, needs, traits), the fields of n4m_measure_info_t. Each is
 * defined by a function nm_<name>, for a table with n > 0. Programs may have stored an index, so a
 * new measure goes last. */

/* These take a `const Pairs*`, which is what lets the jackknife give them intervals. */
#define MEASURES_OF_PAIRS(X)                                                                       \
    X(rand_index, 0, 1, HIGHER, PAIRS, SYMMETRIC)                                                  \
    X(adjusted_rand_index, -0.5, 1, HIGHER, PAIRS, SYMMETRIC)                                      \
    X(fowlkes_mallows, 0, 1, HIGHER, PAIRS, SYMMETRIC)                                             \
    X(adjusted_fowlkes_mallows, -INFINITY, 1, HIGHER, PAIRS, SYMMETRIC)                            \
    X(pair_precision, 0, 1, HIGHER, PAIRS, ONE_SIDED)                                              \
    X(pair_recall, 0, 1, HIGHER, PAIRS, ONE_SIDED)                                                 \
    X(pair_f1, 0, 1, HIGHER, PAIRS, SYMMETRIC)                                                     \
    X(pair_jaccard, 0, 1, HIGHER, PAIRS, SYMMETRIC)

/* These take a `Scoring*`. */
#define MEASURES_OF_SCORING(X)                                                                     \
    X(entropy_reference, 0, INFINITY, NEITHER, ENTROPIES, ONE_SIDED)                               \
    X(entropy_predicted, 0, INFINITY, NEITHER, ENTROPIES, ONE_SIDED)                               \
    X(joint_entropy, 0, INFINITY, NEITHER, ENTROPIES, SYMMETRIC)                                   \
    X(mutual_info, 0, INFINITY, HIGHER, ENTROPIES, SYMMETRIC)                                      \
    X(normalized_mutual_info, 0, 1, HIGHER, ENTROPIES, SYMMETRIC)                                  \
    X(adjusted_mutual_info, -INFINITY, 1, HIGHER, TALLIES, SYMMETRIC)                              \
    X(homogeneity, 0, 1, HIGHER, ENTROPIES, ONE_SIDED)                                             \
    X(completeness, 0, 1, HIGHER, ENTROPIES, ONE_SIDED)                                            \
    X(v_measure, 0, 1, HIGHER, ENTROPIES, ONE_SIDED)                                               \
    X(vi_split, 0, INFINITY, LOWER, ENTROPIES, ONE_SIDED)                                          \
    X(vi_merge, 0, INFINITY, LOWER, ENTROPIES, ONE_SIDED)                                          \
    X(variation_of_information, 0, INFINITY, LOWER, ENTROPIES, SYMMETRIC)                          \
    X(purity, 0, 1, HIGHER, OVERLAPS, ONE_SIDED)                                                   \
    X(inverse_purity, 0, 1, HIGHER, OVERLAPS, ONE_SIDED)                                           \
    X(split_join_distance, 0, INFINITY, LOWER, OVERLAPS, SYMMETRIC)                                \
    X(bcubed_precision, 0, 1, HIGHER, OVERLAPS, ONE_SIDED)                                         \
    X(bcubed_recall, 0, 1, HIGHER, OVERLAPS, ONE_SIDED)                                            \
    X(bcubed_f1, 0, 1, HIGHER, OVERLAPS, SYMMETRIC)                                                \
    X(element_centric_similarity, 0, 1, HIGHER, CELLS, SYMMETRIC)                                  \
    X(clustering_accuracy, 0, 1, HIGHER, MATCHING, SYMMETRIC)                                      \
    X(normalized_pivoted_accuracy, 0, 1, HIGHER, MATCHING, SYMMETRIC)                              \
    X(normalized_clustering_accuracy, -1, 1, HIGHER, MATCHING, ONE_SIDED)                          \
    X(pair_sets_index, 0, 1, HIGHER, MATCHING, SYMMETRIC)                                          \
    X(balanced_accuracy, 0, 1, HIGHER, MATCHING, FOLLOWS_TIES)                                     \
    X(matched_f1, 0, 1, HIGHER, MATCHING, FOLLOWS_TIES)                                            \
    X(matched_iou, 0, 1, HIGHER, MATCHING, FOLLOWS_TIES)                                           \
    X(exact_precision, 0, 1, HIGHER, CELLS, ONE_SIDED)                                             \
    X(exact_recall, 0, 1, HIGHER, CELLS, ONE_SIDED)                                                \
    X(exact_f1, 0, 1, HIGHER, CELLS, SYMMETRIC)

#define ALL_MEASURES(X) MEASURES_OF_PAIRS(X) MEASURES_OF_SCORING(X)

#define DECLARE_MEASURE_OF_PAIRS(name, ...) double nm_##name(const Pairs* pairs);
#define DECLARE_MEASURE_OF_SCORING(name, ...) double nm_##name(Scoring* scoring);
MEASURES_OF_PAIRS(DECLARE_MEASURE_OF_PAIRS)
MEASURES_OF_SCORING(DECLARE_MEASURE_OF_SCORING)

#define MEASURE_INDEX(name, ...) MEASURE_##name,
enum { ALL_MEASURES(MEASURE_INDEX) MEASURE_COUNT };

typedef struct {
    const char* name;
    double lowest, highest;
    n4m_direction_t direction;
    n4m_needs_t needs;
    bool symmetric, depends_on_label_order;
    double (*of_pairs)(const Pairs* pairs);
    double (*of_table)(Scoring* scoring);
} Measure;

extern const Measure nm_measures[MEASURE_COUNT];

/* NULL, with the job failed, for an unknown name. The message suggests a known one. */
const Measure* nm_find_measure(Job* job, const char* name);

double nm_score(Scoring* scoring, const Measure* measure);

/* One measure of a raw table, which this releases. The table is NULL if the job has failed. */
double nm_score_and_release(Job* job, Table* raw, const Options* options, const Measure* measure);

#endif
