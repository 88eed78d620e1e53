/* Scoring each group of items, or each sample of a batch, as if it stood alone. */
#ifndef NM_GROUPS_H
#define NM_GROUPS_H

#include "count/counters.h"
#include "count/grouped.h"
#include "measures/measures.h"

/* What to score, and the columns that take a row for each group. */
typedef struct {
    const Options* options;
    int measure_count;
    const Measure* measures[MEASURE_COUNT];
    double* scores[MEASURE_COUNT];
    int64_t *n, *clusters[2];
} ScoreSheet;

/* Fills one row from a raw table, which stays the caller's. It is NULL if the job has failed.
 * `logs` may be NULL. */
void nm_score_row(Job* job, Table* raw, const ScoreSheet* sheet, int64_t row, LogCache* logs);

/* How many workers should share this many groups. One worker passes its threads on to each group,
 * which suits a few large ones. */
int nm_workers_for_groups(const Job* job, const ScoreSheet* sheet, int64_t groups, int64_t size);

/* Fills a row for each group, from `first_row` of the sheet on. */
void nm_score_groups(Job* job, const Grouped* grouped, const ScoreSheet* sheet, int64_t first_row);

/* Each row of the matrices is a sample. */
typedef struct {
    Matrix side[2];
    Matrix counts; /* no data: each item occurs once */
} Batch;

void nm_score_batch(Job* job, const Batch* batch, const ScoreSheet* sheet);
void nm_score_samples(Job* job, const Rows* samples, int64_t count, const ScoreSheet* sheet);

#endif
