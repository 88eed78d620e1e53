/* What a sample of the rows suggests. It steers the choice of strategy, never a result. */
#ifndef NM_SAMPLE_H
#define NM_SAMPLE_H

#include "count/column.h"

/* Windows that most likely hold all the labels. */
void nm_guess_windows(Job* job, const Rows* rows, Window window[2]);

/* The share of rows that differ from the next. */
double nm_guess_change_rate(Job* job, const Rows* rows);

/* Roughly how many distinct pairs there are; it errs low. */
int64_t nm_guess_cells(Job* job, const Rows* rows);

#endif
