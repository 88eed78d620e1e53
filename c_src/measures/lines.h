/* A table's cells as one line for each row, or for each column. */
#ifndef NM_LINES_H
#define NM_LINES_H

#include "support/memory.h"
#include "table/table.h"

typedef struct {
    const Cell* cells;
    const int64_t* first; /* each line's first cell, and the end */
} Lines;

/* The cells, which are sorted by row, with rows and columns swapped and sorted by their new row.
 * Zeroed after a failure. */
Lines nm_turn_cells(Job* job, Scratch* scratch, const Cell* cells, int64_t count, int64_t cols);

#endif
