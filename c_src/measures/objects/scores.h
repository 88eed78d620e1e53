/* The scores of matched objects, over any number of images. */
#ifndef NM_OBJECT_SCORES_H
#define NM_OBJECT_SCORES_H

#include "measures/objects/objects.h"

#define OBJECT_COUNTS(X) X(tp) X(fp) X(fn)
#define OBJECT_RATIOS(X)                                                                           \
    X(precision)                                                                                   \
    X(recall)                                                                                      \
    X(f1)                                                                                          \
    X(average_precision)                                                                           \
    X(segmentation_quality)                                                                        \
    X(panoptic_quality)                                                                            \
    X(mean_best_iou)                                                                               \
    X(aggregated_jaccard)                                                                          \
    X(seg)

/* A column for each score. */
typedef struct {
#define COUNT_COLUMN(name) int64_t* name;
#define RATIO_COLUMN(name) double* name;
    OBJECT_COUNTS(COUNT_COLUMN)
    OBJECT_RATIOS(RATIO_COLUMN)
} ObjectScores;

typedef struct {
    const Objects* const* images;
    int64_t count;
} Pool;

/* Writes the pool's scores at each threshold to the rows from `first_row` on. */
void nm_score_objects(Job* job, Pool pool, const double* thresholds, int64_t threshold_count,
                      const ObjectScores* out, int64_t first_row);

#endif
