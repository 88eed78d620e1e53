/* The list of measures. docs/measures.md has their definitions. */
#ifndef NM_MEASURES_H
#define NM_MEASURES_H

#include "measures/scoring.h"

/* X(name, symmetric). Each is defined by a function nm_<name>, for a table with n > 0. */

/* These take a `const Pairs*`, which is what lets the jackknife give them intervals. */
#define PAIR_MEASURES(X)                                                                           \
    X(rand_index, true)                                                                            \
    X(adjusted_rand_index, true)                                                                   \
    X(fowlkes_mallows, true)                                                                       \
    X(adjusted_fowlkes_mallows, true)                                                              \
    X(pair_precision, false)                                                                       \
    X(pair_recall, false)                                                                          \
    X(pair_f1, true)                                                                               \
    X(pair_jaccard, true)

/* These take a `Scoring*`. */
#define TABLE_MEASURES(X)                                                                          \
    X(entropy_reference, false)                                                                    \
    X(entropy_predicted, false)                                                                    \
    X(joint_entropy, true)                                                                         \
    X(mutual_info, true)                                                                           \
    X(normalized_mutual_info, true)                                                                \
    X(adjusted_mutual_info, true)                                                                  \
    X(homogeneity, false)                                                                          \
    X(completeness, false)                                                                         \
    X(v_measure, false)                                                                            \
    X(vi_split, false)                                                                             \
    X(vi_merge, false)                                                                             \
    X(variation_of_information, true)                                                              \
    X(purity, false)                                                                               \
    X(inverse_purity, false)                                                                       \
    X(split_join_distance, true)                                                                   \
    X(bcubed_precision, false)                                                                     \
    X(bcubed_recall, false)                                                                        \
    X(bcubed_f1, true)                                                                             \
    X(element_centric_similarity, true)                                                            \
    X(clustering_accuracy, true)                                                                   \
    X(normalized_pivoted_accuracy, true)                                                           \
    X(normalized_clustering_accuracy, false)                                                       \
    X(pair_sets_index, true)

#define DECLARE_PAIR_MEASURE(name, symmetric) double nm_##name(const Pairs* pairs);
#define DECLARE_TABLE_MEASURE(name, symmetric) double nm_##name(Scoring* scoring);
PAIR_MEASURES(DECLARE_PAIR_MEASURE)
TABLE_MEASURES(DECLARE_TABLE_MEASURE)

#define MEASURE_INDEX(name, symmetric) MEASURE_##name,
enum { PAIR_MEASURES(MEASURE_INDEX) TABLE_MEASURES(MEASURE_INDEX) MEASURE_COUNT };

typedef struct {
    const char* name;
    bool symmetric;
    double (*of_pairs)(const Pairs* pairs);
    double (*of_table)(Scoring* scoring);
} Measure;

extern const Measure nm_measures[MEASURE_COUNT];

/* NULL, with the job failed, for an unknown name. */
const Measure* nm_find_measure(Job* job, const char* name);

double nm_score(Scoring* scoring, const Measure* measure);

/* One measure of a raw table, which this releases. The table is NULL if the job has failed. */
double nm_score_and_release(Job* job, Table* raw, const Options* options, const Measure* measure);

#endif
