#ifndef NM_SURVEY_H
#define NM_SURVEY_H

#include "count/column.h"
#include "count/plan.h"

/* A survey that knows only the windows, and otherwise expects the worst. */
static inline Survey survey_of(const Rows* rows, const Window window[2]) {
    return (Survey){.n = rows->n,
                    .is_weighted = rows->counts.data != NULL,
                    .span = {span_of(window[0]), span_of(window[1])},
                    .change_rate = 1,
                    .cells = rows->n};
}

Survey nm_survey(Job* job, const Rows* rows);

#endif
