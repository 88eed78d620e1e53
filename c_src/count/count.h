#ifndef NM_COUNT_H
#define NM_COUNT_H

#include "count/column.h"
#include "table/roles.h"
#include "table/tally.h"

/* The table of the rows, or NULL if the job fails. */
Table* nm_count(Job* job, const Rows* rows);

/* The same, for labels known to lie in windows under 2^31 long and not much longer than the rows.
 */
Table* nm_count_within(Job* job, const Rows* rows, const Window window[2]);

typedef struct {
    int64_t label[2];
    int64_t count;
} Triple;

Table* nm_count_triples(Job* job, const Triple* triples, int64_t count);

/* With ROW and COL, the three lists of sizes in a table. */
enum { CELLS = 2 };

/* All that the pair and information measures read of a table, with its roles applied. */
typedef struct {
    /* The caller sets these three. */
    const Roles* roles;
    bool wants_tallies; /* as well as the pairs */
    Scratch* scratch;   /* which will hold the tallies */

    int64_t n;
    uint64_t pairs[3];
    Tally tallies[3];
} Sums;

/* Fills the sums and returns NULL, which spares listing and sorting the cells. But for some rows
 * there is no such gain, and it returns their raw table instead. */
Table* nm_count_or_sum(Job* job, const Rows* rows, Sums* sums);

#endif
