/* Scores of a whole prediction, estimated from a reference that knows only some whole clusters. */
#ifndef NM_ESTIMATE_H
#define NM_ESTIMATE_H

#include <n4m/sweeps.h>

#include "measures/jackknife.h"

typedef struct {
    Interval interval; /* after a refusal, all NaN but the estimate */
    n4m_refusal_t refusal;
} Estimate;

/* The items that `raw` has and the reference drops are those that were not sampled. */
Estimate nm_estimate(Scoring* scoring, const Table* raw, const Measure* measure,
                     n4m_sampling_t sampling, double level);

#endif
