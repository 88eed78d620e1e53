/* The sums that the measures read, at every step of a hierarchy. Step k is the clustering after k
 * merges. The arrays belong to `scratch`, and at least one item must be scored. */
#ifndef NM_HISTORY_H
#define NM_HISTORY_H

#include "compare/sweep/joins.h"
#include "measures/scoring.h"

typedef struct {
    U128 together, predicted;
} PairStep;

typedef struct {
    U128 reference;
    PairStep* steps;
} PairHistory;

PairHistory nm_pair_history(Job* job, Scratch* scratch, const Joins* joins);

/* The fields of Scoring that have these names. */
typedef struct {
    int64_t majority[2];
    double bcubed[2];
} OverlapStep;

OverlapStep* nm_overlap_history(Job* job, Scratch* scratch, const Joins* joins);

/* In nats. */
typedef struct {
    double predicted_entropy, mutual;
} InformationStep;

typedef struct {
    double reference_entropy;
    InformationStep* steps;
    int64_t first_mixed; /* the first step at which a cluster holds more than one cell */
    int64_t first_whole; /* the first step at which no class is split */
} InformationHistory;

InformationHistory nm_information_history(Job* job, Scratch* scratch, const Joins* joins);
Information nm_information_at(const InformationHistory* history, int64_t step);

#endif
