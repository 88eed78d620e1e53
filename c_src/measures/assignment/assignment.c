/* Most rows simply take their heaviest cell, and short searches settle most of the rest. Long
 * searches would cover the same ground again and again, so what remains is settled in rounds that
 * serve all active rows at once, after the table has been turned or pruned if that helps. Rounds
 * need ties; without them, an auction first brings the prices close. */
#include "measures/assignment/assignment.h"

#include "measures/assignment/solver.h"

enum {
    SHORT_SEARCH_ROWS = 32,
    LONG_ROW = 32,
    PRUNED_ATTEMPTS = 4,
    MAX_EFFORT = 64,
    FEW_ACTIVE = 64,
    FIRST_TOLERANCE_SHARE = 8
};

static void start_greedily(Solver* s) {
    for (int32_t col = 0; col < s->cols; col++) s->column[col] = (ColumnState){0, NOBODY};
    const Cell *cell = s->cells, *end = s->cells + s->cell_count;
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++) {
        const Cell* first = cell;
        int64_t heaviest = 0;
        for (; cell < end && cell->at[ROW] == (uint32_t)row; cell++)
            heaviest = MAX(heaviest, cell->count);
        s->first[row] = first - s->cells;
        s->price[row] = heaviest;
        s->chosen[row] = NULL;
        s->distance[row] = UNREACHED;
        if (heaviest == 0) continue;
        s->filled_rows++;
        while (first < cell &&
               (first->count < heaviest || s->column[first->at[COL]].owner != NOBODY))
            first++;
        if (first < cell)
            choose(s, first);
        else
            s->active[s->active_count++] = row;
    }
    s->first[s->rows] = s->cell_count;
}

static Solver start(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols) {
    Solver s = {job, .cells = cells, .cell_count = count, .rows = (int32_t)rows,
                .cols = (int32_t)cols};
    s.chosen = (const Cell**)nm_allocate(job, rows, sizeof(Cell*));
    s.first = nm_scratch(job, &s.scratch, rows + 1, sizeof(int64_t));
    s.price = nm_scratch(job, &s.scratch, rows, sizeof(int64_t));
    s.column = nm_scratch(job, &s.scratch, cols, sizeof(ColumnState));
    s.active = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
    s.distance = nm_scratch(job, &s.scratch, rows, sizeof(int64_t));
    s.via = (const Cell**)nm_scratch(job, &s.scratch, rows, sizeof(Cell*));
    s.visited = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
    s.line = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
    s.heap.entries = nm_scratch(job, &s.scratch, rows, sizeof(Reached));
    s.heap.place = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
    if (!job->status) start_greedily(&s);
    return s;
}

static void discard(Solver* s) {
    nm_scratch_free(&s->scratch);
    nm_free((void*)s->chosen);
}

/* The cells with rows and columns swapped, in order; NULL if the job has failed. */
static const Cell* turned_cells(Solver* s) {
    if (!s->by_column) nm_order_by_column(s);
    if (s->job->status) return NULL;
    Cell* cells = s->by_column;
    s->by_column = NULL;
    for (int64_t k = 0; k < s->cell_count; k++)
        cells[k] = (Cell){{cells[k].at[COL], cells[k].at[ROW]}, cells[k].count};
    return cells;
}

static void search(Solver* s, int64_t effort, int64_t budget) {
    int64_t short_search = SHORT_SEARCH_ROWS * divide_up(s->cell_count, s->filled_rows);
    nm_augment_one_by_one(s, MAX(short_search, effort * s->cell_count / s->active_count), budget);
}

/* The tolerance to start an auction at, or 0 if searches would be quicker. */
static int64_t first_tolerance(const Solver* s) {
    int64_t highest = 0;
    for (int32_t i = 0; i < s->active_count; i++) highest = MAX(highest, s->price[s->active[i]]);
    return s->active_count > FEW_ACTIVE ? highest / FIRST_TOLERANCE_SHARE : 0;
}

static void settle_in_rounds(Solver* s, bool may_leave_to_auction) {
    int64_t effort = 2; /* a search's share of this many passes over the cells */
    while (s->active_count > 0 && !s->job->status) {
        search(s, effort, INT64_MAX);
        int32_t active = s->active_count;
        if (active == 0 || s->job->status) break;
        nm_reprice(s);
        nm_augment_together(s);
        if (s->active_count <= active / 2) continue;
        if (may_leave_to_auction && first_tolerance(s)) break;
        effort = MIN(2 * effort, MAX_EFFORT); /* few ties to use */
    }
}

/* Settling rows frees no column, and the reverse, so each side needs one turn after the auction. */
static void solve(Solver* s) {
    settle_in_rounds(s, true);
    if (s->active_count == 0 || s->job->status) return;
    Solver turned = start(s->job, turned_cells(s), s->cell_count, s->cols, s->rows);
    nm_auction(s, &turned, first_tolerance(s));
    settle_in_rounds(s, false);
    nm_mirror(s, &turned);
    settle_in_rounds(&turned, false);
    nm_mirror(&turned, s);
    discard(&turned);
}

/* Copies the cells heavier than their row's `cutoff`. Stops after the row that exceeds `most`. */
static int64_t keep_heavy(const Solver* s, const int64_t* cutoff, int64_t most, Cell* kept) {
    int64_t count = 0;
    for (int32_t row = 0; row < s->rows && count <= most && !should_stop_at(s->job, row); row++)
        for (int64_t k = s->first[row], light = cutoff[row]; k < s->first[row + 1]; k++)
            if (RARELY(s->cells[k].count > light)) kept[count++] = s->cells[k];
    return count;
}

/* Lowers the cutoffs below each cell that would gain at the prices of `part`. False if none would.
 */
static bool admit_gainful(const Solver* s, const Solver* part, int64_t* cutoff) {
    bool found = false;
    for (int32_t row = 0; row < s->rows; row++)
        for (int64_t k = s->first[row]; k < s->first[row + 1] && cutoff[row] > part->price[row];
             k++)
            if (slack(part, &s->cells[k]) < 0) {
                cutoff[row] = MIN(cutoff[row], s->cells[k].count - 1);
                found = true;
            }
    return found;
}

/* Long rows are mostly light cells that no best pairing needs. So solve without those, and put
 * back any that the prices show to matter. False if too many do. */
static bool solve_pruned(Solver* s) {
    int64_t most = s->cell_count / 4;
    int64_t* cutoff = nm_scratch(s->job, &s->scratch, s->rows, sizeof *cutoff);
    Cell* cells = nm_scratch(s->job, &s->scratch, most + s->cols, sizeof(Cell));
    if (!cells) return false;
    /* Keep half a row's price and more, but not the cells of one item, which are most of them. */
    for (int32_t row = 0; row < s->rows; row++)
        cutoff[row] = s->price[row] == 2 ? 1 : (s->price[row] - 1) / 2;
    bool solved = false;
    for (int attempt = 0; attempt < PRUNED_ATTEMPTS && !solved; attempt++) {
        int64_t count = keep_heavy(s, cutoff, most, cells);
        if (count > most || s->job->status) break;
        Solver part = start(s->job, cells, count, s->rows, s->cols);
        solve(&part);
        solved = !s->job->status && !admit_gainful(s, &part, cutoff);
        for (int32_t row = 0; solved && row < s->rows; row++) {
            s->chosen[row] = NULL;
            if (part.chosen[row]) adopt(s, (uint32_t)row, part.chosen[row]->at[COL]);
        }
        discard(&part);
    }
    return solved;
}

/* Each surplus row must be searched from until its price falls to 0, whereas surplus columns cost
 * nothing. So with more rows than columns, swap them. */
static void solve_transposed(Solver* s) {
    const Cell** chosen = nm_assign(s->job, turned_cells(s), s->cell_count, s->cols, s->rows);
    for (int32_t row = 0; row < s->rows; row++) s->chosen[row] = NULL;
    for (int32_t col = 0; chosen && col < s->cols && !should_stop_at(s->job, col); col++)
        if (chosen[col]) adopt(s, chosen[col]->at[COL], (uint32_t)col);
    nm_free((void*)chosen);
}

static bool has_surplus_rows(Solver* s) {
    bool* is_filled = nm_scratch_zeroed(s->job, &s->scratch, s->cols, sizeof(bool));
    int64_t filled_cols = 0;
    for (int64_t k = 0; is_filled && k < s->cell_count; k++) {
        filled_cols += !is_filled[s->cells[k].at[COL]];
        is_filled[s->cells[k].at[COL]] = true;
        if (s->filled_rows <= filled_cols + filled_cols / 128) return false;
    }
    return is_filled != NULL;
}

const Cell** nm_assign(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols) {
    Solver s = start(job, cells, count, rows, cols);
    if (s.active_count > 0 && !job->status) search(&s, 0, count / 4);
    if (s.active_count > 0 && !job->status) {
        if (has_surplus_rows(&s))
            solve_transposed(&s);
        else if (count <= (int64_t)LONG_ROW * s.filled_rows || !solve_pruned(&s))
            solve(&s);
    }
    nm_scratch_free(&s.scratch);
    if (!job->status) return s.chosen;
    nm_free((void*)s.chosen);
    return NULL;
}
