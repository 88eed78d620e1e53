/* The ways to count rows. count.c chooses among them. */
#ifndef NM_STRATEGY_H
#define NM_STRATEGY_H

#include "count/column.h"
#include "table/table.h"

/* One reading of the rows, shared by its workers. */
typedef struct {
    Rows rows;
    Window window[2];
    _Atomic int64_t total; /* of the counts read so far */
    atomic_bool gave_up;   /* the strategy does not suit the rows after all */
} Pass;

static inline int64_t window_length(Window window) { return (int64_t)window.last + 1; }

/* Strategies fetch the rows a few blocks past `row` while they count, since the hardware stops
 * prefetching while nothing is read. Those may lie past the end. */
static inline void prefetch_ahead(const Rows* rows, int64_t row) {
    uintptr_t ahead = (uintptr_t)row + (uintptr_t)2 * BLOCK;
    for (int side = ROW; side <= COL; side++)
        PREFETCH_FAR((uintptr_t)rows->side[side].data + ahead * (uintptr_t)rows->side[side].step);
}

/* For a table, or NULL, with an entry for each label in the pass's windows. */
static inline Table* named_by_windows(Table* table, const Pass* pass) {
    for (int side = ROW; table && side <= COL; side++)
        table->axis[side].base = pass->window[side].base;
    return table;
}

/* These two give up, and return NULL, if a label lies outside its window. */

/* One counter for each possible pair, in each worker. At most 2^31 rows. */
Table* nm_count_dense(Job* job, Pass* pass);
/* Splits the rows into buckets that fit the cache, and sorts each. */
Table* nm_count_partitioned(Job* job, Pass* pass);

typedef struct {
    int64_t label[2];
    int64_t count;
} Triple;

/* Shortens rows of any labels to triples, in which a pair may still occur more than once. The
 * caller frees them. Gives up if they would not be much fewer than the rows. */
Triple* nm_condense(Job* job, Pass* pass, bool has_runs, int64_t* count);

#endif
