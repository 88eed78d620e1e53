/* The primal-dual state that the steps of the solver share.
 *
 * Rows and columns have prices of 0 or more. Always: a cell's weight is at most its two prices
 * (the difference is its slack), chosen cells have no slack, and a free column costs 0. A row that
 * has a price but no cell is "active". When none is, the pairing is optimal.
 * An auction suspends these rules, and ends with free columns that may have a price.
 */
#ifndef NM_SOLVER_H
#define NM_SOLVER_H

#include "measures/assignment/heap.h"
#include "support/memory.h"
#include "table/table.h"

enum { NOBODY = -1 };
#define UNREACHED INT64_MAX

typedef struct {
    int64_t price;
    int32_t owner; /* a row, or NOBODY */
} ColumnState;

typedef struct {
    Job* job;
    Scratch scratch;
    const Cell* cells;
    int64_t cell_count;
    int32_t rows, cols;
    /* Only these may steer the search: empty rows depend on how the table was counted. */
    int32_t filled_rows;
    int64_t* first; /* each row's first cell, and the end */

    int64_t* price; /* of each row */
    ColumnState* column;
    const Cell** chosen;
    int32_t* active;
    int32_t active_count;

    /* For searches. Between them, every distance is UNREACHED. */
    int64_t* distance;
    const Cell** via;
    int32_t *visited, *line;
    Heap heap;

    /* The cells in order of column, made when first needed. */
    Cell* by_column;
    int64_t* column_first;
} Solver;

static inline int64_t slack(const Solver* s, const Cell* cell) {
    return s->price[cell->at[ROW]] + s->column[cell->at[COL]].price - cell->count;
}

static inline void choose(Solver* s, const Cell* cell) {
    s->chosen[cell->at[ROW]] = cell;
    s->column[cell->at[COL]].owner = (int32_t)cell->at[ROW];
}

/* Chooses the cell that another solver chose in its own copy. */
static inline void adopt(Solver* s, uint32_t row, uint32_t col) {
    const Cell* cell = s->cells + s->first[row];
    while (cell->at[COL] != col) cell++;
    s->chosen[row] = cell;
}

/* Seeks a shortest augmenting path from each active row. Gives up on a row after reading about
 * `limit` cells, and on all the rest after `budget`. */
void nm_augment_one_by_one(Solver* s, int64_t limit, int64_t budget);

void nm_order_by_column(Solver* s);

/* Moves the prices so that every active row has a path without slack. */
void nm_reprice(Solver* s);

/* Settles as many active rows as paths without slack allow. */
void nm_augment_together(Solver* s);

/* Copies the prices and the pairing to a solver of the turned table. The free columns that have a
 * price become its active rows. */
void nm_mirror(const Solver* from, Solver* to);

/* Brings the prices near the best, starting at this tolerance. `turned` is for its own use. */
void nm_auction(Solver* s, Solver* turned, int64_t tolerance);

#endif
