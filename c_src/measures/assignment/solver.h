/* The state that the steps of the solver share.
 *
 * Every row and column has a price of 0 or more, and a cell's slack is its row's price plus its
 * column's price minus its weight. Three rules hold between steps:
 *   1. No slack is negative, so no pairing can weigh more than all the prices together.
 *   2. A chosen cell has no slack.
 *   3. A free column, one without a chosen cell, costs 0.
 * A free row that still has a price is "active". Once none is, the chosen cells weigh as much as
 * all the prices, which proves them optimal. So each step settles active rows: it finds them a
 * cell, or brings their price down to 0. Only the auction suspends the rules.
 */
#ifndef NM_SOLVER_H
#define NM_SOLVER_H

#include "measures/assignment/assignment.h"
#include "measures/assignment/heap.h"
#include "measures/lines.h"
#include "support/assert.h"

enum { NOBODY = -1 };
#define UNREACHED INT64_MAX

typedef struct {
    int64_t price;
    int32_t owner; /* a row, or NOBODY */
} ColumnState;

typedef struct {
    Job* job;
    Scratch* scratch; /* holds all the arrays */
    const Cell* cells;
    int64_t cell_count;
    int32_t rows, cols;
    /* Only these may steer the search: empty rows depend on how the table was counted. */
    int32_t filled_rows;
    int64_t* first; /* each row's first cell, and the end */
    Lines turned;   /* see turned_lines */

    int64_t* price; /* of each row */
    ColumnState* column;
    const Cell** chosen;
    int32_t* active;
    int32_t active_count;

    /* For searches, with an entry for each row. Between them, every distance is UNREACHED. */
    int64_t* distance;
    const Cell** via;
    int32_t *visited, *line;
    Heap heap;
} Solver;

static inline const Cell* row_start(const Solver* s, int32_t row) {
    return s->cells + s->first[row];
}

static inline const Cell* row_end(const Solver* s, int32_t row) { return row_start(s, row + 1); }

/* For a loop that reads the cells of these rows in turn. Fetching all of a row, not only its
 * start, took about a tenth off auctions on rows of 20 and of 140 cells. */
SPECIALISED void prefetch_rows(const Solver* s, const int32_t* rows, int32_t count) {
    enum { CELLS_AHEAD = 2, STARTS_AHEAD = 8, CELLS_PER_LINE = 4, MOST_CELLS = 256 };
    if (count > STARTS_AHEAD) PREFETCH(&s->first[rows[STARTS_AHEAD]]);
    if (count <= CELLS_AHEAD) return;
    const Cell* cells = row_start(s, rows[CELLS_AHEAD]);
    int64_t length = MIN(row_end(s, rows[CELLS_AHEAD]) - cells, MOST_CELLS);
    for (int64_t k = 0; k < length; k += CELLS_PER_LINE) PREFETCH(cells + k);
    PREFETCH(cells + length);
}

static inline int64_t slack(const Solver* s, const Cell* cell) {
    return s->price[cell->at[ROW]] + s->column[cell->at[COL]].price - cell->count;
}

static inline void choose(Solver* s, const Cell* cell) {
    s->chosen[cell->at[ROW]] = cell;
    s->column[cell->at[COL]].owner = (int32_t)cell->at[ROW];
}

/* Gives a row the column, or NOBODY, that another solver chose in its own copy of the cells. */
static inline void adopt(Solver* s, int32_t row, int32_t col) {
    const Cell* cell = s->chosen[row];
    if (cell && (int32_t)cell->at[COL] == col) return;
    cell = col == NOBODY ? NULL : row_start(s, row);
    while (cell && (int32_t)cell->at[COL] != col) cell++;
    s->chosen[row] = cell;
}

static inline int32_t column_of_row(const Solver* s, int32_t row) {
    return s->chosen[row] ? (int32_t)s->chosen[row]->at[COL] : NOBODY;
}

/* The cells by column, which are sorted when first needed. */
static inline Lines turned_lines(Solver* s) {
    if (!s->turned.cells)
        s->turned = nm_turn_cells(s->job, s->scratch, s->cells, s->cell_count, s->cols);
    return s->turned;
}

static inline bool is_unsettled(const Solver* s) { return s->active_count > 0 && !s->job->status; }

/* ---- solver.c ---- */

/* Each row is priced at its heaviest cell, and takes such a cell if its column is still free. */
Solver nm_solver_start(Job* job, Scratch* scratch, const Cell* cells, int64_t count, int64_t rows,
                       int64_t cols);
/* The same for this solver's table with rows and columns swapped. */
Solver nm_solver_start_turned(Solver* s);

/* Makes room for searches, if there is none yet. False after a failure. */
bool nm_prepare_searches(Solver* s);

/* Copies the prices and the pairing to a solver of the turned table. The free columns that have a
 * price become its active rows. */
void nm_mirror(const Solver* from, Solver* to);

/* Whether the three rules hold and no row is active. It reads every cell, so it is for assertions.
 */
bool nm_is_optimal(const Solver* s);

/* ---- The steps ---- */

/* Seeks a shortest augmenting path from each active row. Gives up on a row after reading about
 * `limit` cells, and on all the rest after `budget`. */
void nm_augment_one_by_one(Solver* s, int64_t limit, int64_t budget);

/* Moves the prices so that every active row has a path without slack. */
void nm_reprice(Solver* s);

/* Settles as many active rows as paths without slack allow. */
void nm_augment_together(Solver* s);

/* Starts at this tolerance, and uses `turned` for the columns' bids. True if the pairing is then
 * optimal. Otherwise rules 1 and 2 hold again, but free columns may have a price. */
bool nm_auction(Solver* s, Solver* turned, int64_t tolerance);

/* Given prices that are right to about this tolerance, seeks exact ones that prove the pairing
 * optimal. False, with nothing changed, if it finds none soon. */
bool nm_prove(Solver* s, int64_t tolerance);

/* Calls `solve` on the heavy cells alone. False, with nothing changed, if those are not enough. */
bool nm_solve_pruned(Solver* s, void (*solve)(Solver* part));

#endif
