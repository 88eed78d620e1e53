/* Jobs that both count labels and measure the tables. */
#ifndef NM_COMPARE_H
#define NM_COMPARE_H

#include "count/column.h"
#include "measures/jackknife.h"

/* Writes a score for each measure. They mean nothing if the job fails. */
void nm_score_rows(Job* job, const Rows* rows, const Options* options,
                   const Measure* const* measures, int count, double* scores);

typedef struct {
    int64_t clusters[2];
    double* jaccard;
    int64_t* intersections;
    int64_t* sizes[2];
} JaccardMatrix;

/* Writes nothing if it fails. */
void nm_jaccard_matrix(Job* job, const Rows* rows, const JaccardMatrix* out);

/* The score of `rows` minus the score with `other` as the prediction. */
Interval nm_difference(Job* job, const Rows* rows, const Column* other, const Options* options,
                       const Measure* measure, double level);

typedef struct {
    const Column* columns; /* the references, and then any separate predictions */
    int64_t references, predictions;
    bool is_square; /* the references are the predictions too */
    int64_t n;
    Column counts;
} Labelings;

/* Fills a row-major matrix. */
void nm_pairwise(Job* job, const Labelings* labelings, const Options* options,
                 const Measure* measure, double* scores);

#endif
