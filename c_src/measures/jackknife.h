/* Leave-one-out intervals. Items in one cell all have the same effect, so the work is per cell. */
#ifndef NM_JACKKNIFE_H
#define NM_JACKKNIFE_H

#include "measures/measures.h"

typedef struct {
    double estimate, low, high, standard_error;
} Interval;

/* What leaving out one item does to the estimate, and how many items do the same. */
typedef struct {
    double change;
    int64_t items;
} Omission;

/* Fails the job unless the level is a probability. */
void nm_check_level(Job* job, double level);

/* The same, and unless the measure has an interval. */
void nm_check_interval_request(Job* job, const Measure* measure, double level);

/* The score. Fails the job if the table is one on which the jackknife is unreliable. */
double nm_jackknife_estimate(Scoring* scoring, const Measure* measure);

/* The score without one item, given the sizes of its cell, row and column. */
double nm_score_without(Scoring* scoring, const Measure* measure, int64_t cell, int64_t row,
                        int64_t col);

/* Fails the job if too few items move the estimate. */
Interval nm_jackknife(Job* job, double estimate, const Omission* omissions, int64_t count,
                      double level);

Interval nm_interval(Scoring* scoring, const Measure* measure, double level);

#endif
