/* Starting, copying and checking the state that solver.h describes. */
#include "measures/assignment/solver.h"

static void start_greedily(Solver* s) {
    for (int32_t col = 0; col < s->cols; col++) s->column[col] = (ColumnState){0, NOBODY};
    const Cell *cell = s->cells, *end = s->cells + s->cell_count;
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++) {
        s->first[row] = cell - s->cells;
        const Cell* best = cell; /* the first of the heaviest */
        int64_t heaviest = 0;
        for (; cell < end && cell->at[ROW] == (uint32_t)row; cell++) {
            best = cell->count > heaviest ? cell : best;
            heaviest = MAX(heaviest, cell->count);
        }
        s->price[row] = heaviest;
        s->chosen[row] = NULL;
        ASSERT(heaviest <= MAX_ASSIGNED_WEIGHT);
        if (heaviest == 0) continue;
        s->filled_rows++;
        while (best < cell && (best->count < heaviest || s->column[best->at[COL]].owner != NOBODY))
            best++;
        if (best < cell)
            choose(s, best);
        else
            s->active[s->active_count++] = row;
    }
    ASSERT(cell == end || s->job->status); /* the cells are sorted by row */
    s->first[s->rows] = s->cell_count;
}

Solver nm_solver_start(Job* job, Scratch* scratch, const Cell* cells, int64_t count, int64_t rows,
                       int64_t cols) {
    Solver s = {job, scratch, cells, count, .rows = (int32_t)rows, .cols = (int32_t)cols};
    s.first = nm_scratch(job, scratch, rows + 1, sizeof(int64_t));
    s.price = nm_scratch(job, scratch, rows, sizeof(int64_t));
    s.column = nm_scratch(job, scratch, cols, sizeof(ColumnState));
    s.chosen = (const Cell**)nm_scratch(job, scratch, rows, sizeof(Cell*));
    s.active = nm_scratch(job, scratch, rows, sizeof(int32_t));
    if (!job->status) start_greedily(&s);
    return s;
}

Solver nm_solver_start_turned(Solver* s) {
    Solver turned =
        nm_solver_start(s->job, s->scratch, turned_lines(s).cells, s->cell_count, s->cols, s->rows);
    turned.turned = (Lines){s->cells, s->first};
    return turned;
}

bool nm_prepare_searches(Solver* s) {
    if (s->distance) return !s->job->status;
    s->via = (const Cell**)nm_scratch(s->job, s->scratch, s->rows, sizeof(Cell*));
    s->visited = nm_scratch(s->job, s->scratch, s->rows, sizeof(int32_t));
    s->line = nm_scratch(s->job, s->scratch, s->rows, sizeof(int32_t));
    s->heap.entries = nm_scratch(s->job, s->scratch, s->rows, sizeof(Reached));
    s->heap.place = nm_scratch(s->job, s->scratch, s->rows, sizeof(int32_t));
    s->distance = nm_scratch(s->job, s->scratch, s->rows, sizeof(int64_t));
    if (!s->distance) return false;
    for (int32_t row = 0; row < s->rows; row++) s->distance[row] = UNREACHED;
    return true;
}

void nm_mirror(const Solver* from, Solver* to) {
    Job* job = to->job;
    if (job->status) return;
    for (int32_t row = 0; row < from->rows && !should_stop_at(job, row); row++)
        to->column[row] = (ColumnState){from->price[row], column_of_row(from, row)};
    to->active_count = 0;
    for (int32_t col = 0; col < from->cols && !should_stop_at(job, col); col++) {
        ColumnState column = from->column[col];
        to->price[col] = column.price;
        adopt(to, col, column.owner);
        if (column.owner == NOBODY && column.price > 0) to->active[to->active_count++] = col;
    }
}

bool nm_is_optimal(const Solver* s) {
    for (int64_t k = 0; k < s->cell_count; k++)
        if (slack(s, &s->cells[k]) < 0) return false;
    for (int32_t row = 0; row < s->rows; row++) {
        const Cell* cell = s->chosen[row];
        if (s->price[row] < 0 || (!cell && s->price[row] > 0)) return false;
        if (cell && (slack(s, cell) != 0 || s->column[cell->at[COL]].owner != row)) return false;
    }
    for (int32_t col = 0; col < s->cols; col++) {
        ColumnState column = s->column[col];
        bool is_taken = column.owner != NOBODY && column_of_row(s, column.owner) == col;
        if (column.price < 0 || (!is_taken && column.price > 0)) return false;
    }
    return true;
}
