/* Filling Sums from a pass's cells, which may come in any order and are not kept. */
#ifndef NM_SINK_H
#define NM_SINK_H

#include "count/counters.h"
#include "count/pass.h"

/* What is kept of a list of sizes. */
typedef struct {
    _Alignas(CACHE_LINE) uint64_t ordered_pairs;
    Tallier tallier;
} Census;

typedef struct {
    Sums* sums;
    int64_t most_items;
    /* An entry for each offset in the window, and then for each label of the strays. */
    CounterSet margins[2];
    uint8_t* role_at[2];
    unsigned roles_found; /* bits 1 << role */
    Census* cells;        /* of each worker */
} Sink;

/* Follows the reading of the rows, and takes in their strays. The margins are PLAIN or BYTES. There
 * are at most `most_cells` others. Close the sink also after a failure. */
void nm_sink_open(Job* job, Sink* sink, Pass* pass, int workers, Layout margins,
                  int64_t most_cells);

/* Takes part of a dense matrix, from `row` on, and may change it. The margins must be PLAIN. */
void nm_sink_stripe(Job* job, Sink* sink, int worker, uint32_t* counts, Stripe stripe, int64_t row);

/* How a key holds a cell's two offsets: that of the `high` side above the other's `low_bits`. */
typedef struct {
    int high, low_bits;
} KeyFormat;

/* Takes whole cells, and may change them. */
void nm_sink_cells(Job* job, Sink* sink, int worker, Entry* cells, int64_t count, KeyFormat format);

void nm_sink_close(Job* job, Sink* sink);

#endif
