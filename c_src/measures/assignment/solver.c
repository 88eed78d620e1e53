/* Starting, copying and checking the state that solver.h describes. */
#include "measures/assignment/solver.h"

/* Cuts an array from a block. One allocation for several arrays keeps small tables cheap. */
static void* cut(char** block, int64_t count, size_t size) {
    void* array = *block;
    *block += (size_t)count * size;
    return array;
}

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
    ASSERT(cell == end || s->job->status); /* the cells are sorted by row */
    s->first[s->rows] = s->cell_count;
}

Solver nm_solver_start(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols) {
    Solver s = {job, .cells = cells, .cell_count = count, .rows = (int32_t)rows,
                .cols = (int32_t)cols};
    s.chosen = (const Cell**)nm_allocate(job, rows, sizeof(Cell*));
    s.column = nm_scratch(job, &s.scratch, cols, sizeof(ColumnState));
    char* block = nm_scratch(job, &s.scratch, rows + 1, 2 * sizeof(int64_t) + sizeof(int32_t));
    if (!block) return s;
    s.first = cut(&block, rows + 1, sizeof(int64_t));
    s.price = cut(&block, rows, sizeof(int64_t));
    s.active = cut(&block, rows, sizeof(int32_t));
    start_greedily(&s);
    return s;
}

Solver nm_solver_start_turned(Solver* s) {
    Solver turned = nm_solver_start(s->job, turned_lines(s).cells, s->cell_count, s->cols, s->rows);
    turned.turned = (Lines){s->cells, s->first};
    return turned;
}

void nm_solver_discard(Solver* s) {
    nm_scratch_free(&s->scratch);
    nm_free((void*)s->chosen);
}

bool nm_prepare_searches(Solver* s) {
    if (s->distance) return !s->job->status;
    size_t per_row = sizeof(Reached) + sizeof(int64_t) + sizeof(Cell*) + 3 * sizeof(int32_t);
    char* block = nm_scratch(s->job, &s->scratch, s->rows, per_row);
    if (!block) return false;
    s->heap.entries = cut(&block, s->rows, sizeof(Reached));
    s->distance = cut(&block, s->rows, sizeof(int64_t));
    s->via = (const Cell**)cut(&block, s->rows, sizeof(Cell*));
    s->visited = cut(&block, s->rows, sizeof(int32_t));
    s->line = cut(&block, s->rows, sizeof(int32_t));
    s->heap.place = cut(&block, s->rows, sizeof(int32_t));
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
