/* Scoring many levels of a hierarchy at once.
 *
 * joins.c finds what each merge does to the contingency table. From that, the histories keep the
 * sums that the measures read, and the measures' own formulas score each level that was asked for.
 */
#ifndef NM_SWEEP_H
#define NM_SWEEP_H

#include "compare/sweep/hierarchy.h"
#include "measures/measures.h"

typedef struct {
    Column reference, weights; /* no weights: each row counts once */
    const Options* options;
    int32_t measure_count;
    const Measure* measures[MEASURE_COUNT];
    /* A level is a number of clusters that the given merges reach. */
    int64_t level_count;
    const int64_t* levels;
    double* scores[MEASURE_COUNT]; /* of each measure at each level */
} Sweep;

/* Fails the job unless a sweep can serve the measures and options. */
void nm_check_sweep(Job* job, const Sweep* sweep);

void nm_sweep(Job* job, const Hierarchy* hierarchy, const Sweep* sweep);

#endif
