/* Long rows are mostly light cells that no best pairing needs. So each row gets a cutoff, and the
 * cells above it are solved alone. The prices of that solution hold for the whole table unless a
 * cell that was left out has a negative slack at them. Then its row's cutoff is lowered to let it
 * in, and the next attempt starts afresh. */
#include <string.h>

#include "measures/assignment/solver.h"

/* All the attempts together may solve as many cells as the table has, and no more. */
enum { ATTEMPTS = 4 };

/* Copies the cells heavier than their row's `cutoff`. Stops after the row that exceeds `most`. */
static int64_t keep_heavy(const Solver* s, const int64_t* cutoff, int64_t most, Cell* kept) {
    int64_t count = 0;
    for (int32_t row = 0; row < s->rows && count <= most && !should_stop_at(s->job, row); row++) {
        int64_t light = cutoff[row];
        for (const Cell *cell = row_start(s, row), *end = row_end(s, row); cell < end; cell++) {
            kept[count] = *cell; /* quicker than a branch, which chance decides */
            count += cell->count > light;
        }
    }
    return count;
}

/* Lowers the cutoffs below each cell with a negative slack in `part`. False if there is none. */
static bool admit_gainful(const Solver* s, const Solver* part, int64_t* cutoff) {
    bool found = false;
    for (int32_t row = 0; row < s->rows; row++) {
        const Cell *cell = row_start(s, row), *end = row_end(s, row);
        /* A cell that weighs no more than its row's price has slack whatever its column costs. */
        for (; cell < end && cutoff[row] > part->price[row]; cell++) {
            if (slack(part, cell) >= 0) continue;
            cutoff[row] = MIN(cutoff[row], cell->count - 1);
            found = true;
        }
    }
    return found;
}

static void take_solution(Solver* s, const Solver* part) {
    memcpy(s->price, part->price, (size_t)s->rows * sizeof *s->price);
    memcpy(s->column, part->column, (size_t)s->cols * sizeof *s->column);
    for (int32_t row = 0; row < s->rows; row++) adopt(s, row, column_of_row(part, row));
    s->active_count = 0;
}

bool nm_solve_pruned(Solver* s, void (*solve)(Solver* part)) {
    int64_t most = s->cell_count / ATTEMPTS;
    int64_t* cutoff = nm_scratch(s->job, s->scratch, s->rows, sizeof *cutoff);
    Cell* cells = nm_scratch(s->job, s->scratch, most + s->cols, sizeof(Cell));
    if (!cells) return false;
    /* Keep half a row's price and more, but not the cells of one item, which are most of them. */
    for (int32_t row = 0; row < s->rows; row++)
        cutoff[row] = s->price[row] == 2 ? 1 : (s->price[row] - 1) / 2;
    bool solved = false;
    for (int attempt = 0; attempt < ATTEMPTS && !solved; attempt++) {
        int64_t count = keep_heavy(s, cutoff, most, cells);
        if (count > most || s->job->status) break;
        Scratch scratch = {0};
        Solver part = nm_solver_start(s->job, &scratch, cells, count, s->rows, s->cols);
        solve(&part);
        solved = !s->job->status && !admit_gainful(s, &part, cutoff);
        if (solved) take_solution(s, &part);
        nm_scratch_free(&scratch);
    }
    return solved;
}
