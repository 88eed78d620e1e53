/* Most rows simply take their heaviest cell, and short searches settle most of the rest. Long
 * searches would cover the same ground again and again, so what remains is settled in rounds that
 * serve all active rows at once. */
#include "measures/assignment/assignment.h"

#include "measures/assignment/solver.h"

enum { SHORT_SEARCH_ROWS = 32 };

static void start_greedily(Solver* s) {
    for (int32_t col = 0; col < s->cols; col++) s->column[col] = (ColumnState){0, NOBODY};
    const Cell *cell = s->cells, *end = s->cells + s->cell_count;
    for (int32_t row = 0; row < s->rows; row++) {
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

const Cell** nm_assign(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols) {
    Solver s = {job, .cells = cells, .cell_count = count, .rows = (int32_t)rows,
                .cols = (int32_t)cols};
    s.chosen = (const Cell**)nm_allocate(job, rows, sizeof(Cell*));
    s.first = nm_scratch(job, &s.scratch, rows + 1, sizeof(int64_t));
    s.price = nm_scratch(job, &s.scratch, rows, sizeof(int64_t));
    s.column = nm_scratch(job, &s.scratch, cols, sizeof(ColumnState));
    s.active = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
    s.distance = nm_scratch(job, &s.scratch, rows, sizeof(int64_t));
    if (!job->status) start_greedily(&s);

    if (s.active_count > 0) {
        s.via = (const Cell**)nm_scratch(job, &s.scratch, rows, sizeof(Cell*));
        s.visited = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
        s.heap.entries = nm_scratch(job, &s.scratch, rows, sizeof(Reached));
        s.heap.place = nm_scratch(job, &s.scratch, rows, sizeof(int32_t));
    }
    int64_t short_search = SHORT_SEARCH_ROWS * divide_up(count, MAX(s.filled_rows, 1));
    while (s.active_count > 0 && !job->status) {
        nm_augment_one_by_one(&s, MAX(short_search, 2 * count / s.active_count));
        if (s.active_count == 0 || job->status) break;
        nm_reprice(&s);
        nm_augment_together(&s);
    }
    nm_scratch_free(&s.scratch);
    if (!job->status) return s.chosen;
    nm_free((void*)s.chosen);
    return NULL;
}
