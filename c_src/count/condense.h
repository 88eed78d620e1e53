#ifndef NM_CONDENSE_H
#define NM_CONDENSE_H

#include "count/count.h"

/* Shortens rows of any labels to triples, in which a pair may still occur more than once. The
 * caller frees them. Gives up, with NULL, if they would not be much fewer than the rows. */
Triple* nm_condense(Job* job, const Rows* rows, bool has_runs, int64_t* count);

#endif
