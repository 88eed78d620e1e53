#ifndef NM_COUNT_H
#define NM_COUNT_H

#include "count/column.h"
#include "table/table.h"

/* The table of the rows, or NULL if the job fails. */
Table* nm_count(Job* job, const Rows* rows);

/* The same, for labels known to lie in windows under 2^31 long and not much longer than the rows.
 */
Table* nm_count_within(Job* job, const Rows* rows, const Window window[2]);

#endif
