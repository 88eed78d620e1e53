/* Shortest paths over the slacks. A path ends at a free column, or at a row that gives up its
 * column at the cost of its price. */
#include "measures/assignment/solver.h"

typedef struct {
    int64_t length;
    int32_t row;
    const Cell* cell; /* the free column that the row takes, or NULL */
} PathEnd;

static void flip_path(Solver* s, int32_t start, PathEnd end) {
    int32_t row = end.row;
    for (const Cell* cell = end.cell;; cell = s->via[row], row = (int32_t)cell->at[ROW]) {
        s->chosen[row] = NULL;
        if (cell) choose(s, cell);
        if (row == start) return;
    }
}

/* Rows as near as the last one taken skip the heap and wait in line. With many ties that makes the
 * search breadth-first, which finds short paths. */
static bool augment_from(Solver* s, int32_t start, int64_t limit, int64_t* budget) {
    PathEnd end = {s->price[start], start, NULL};
    int32_t visited = 1, waiting = 1, served = 0;
    s->visited[0] = s->line[0] = start;
    s->distance[start] = 0;
    s->heap.size = 0;
    bool found = true;
    for (int64_t step = 0, nearest = 0; nearest < end.length; step++) {
        if (limit < 0 || should_stop_at(s->job, step)) {
            found = false;
            break;
        }
        if (served == waiting && (!s->heap.size || s->heap.entries[0].distance >= end.length))
            break;
        int32_t row = served < waiting ? s->line[served++] : heap_pop(&s->heap).row;
        nearest = s->distance[row];
        int64_t base = nearest + s->price[row];
        const Cell *cell = s->cells + s->first[row], *last = s->cells + s->first[row + 1];
        limit -= last - cell;
        *budget -= last - cell;
        for (; cell < last; cell++) {
            ColumnState column = s->column[cell->at[COL]];
            int64_t distance = base + column.price - cell->count;
            if (distance >= end.length) continue;
            if (column.owner == NOBODY) {
                end = (PathEnd){distance, row, cell};
                continue;
            }
            int32_t next = column.owner;
            if (distance >= s->distance[next]) continue;
            bool is_new = s->distance[next] == UNREACHED;
            if (is_new) s->visited[visited++] = next;
            s->distance[next] = distance;
            s->via[next] = cell;
            if (is_new && distance == nearest)
                s->line[waiting++] = next;
            else
                heap_offer(&s->heap, (Reached){distance, next}, is_new);
            if (distance + s->price[next] < end.length)
                end = (PathEnd){distance + s->price[next], next, NULL};
        }
    }
    for (int32_t i = 0; i < visited; i++) {
        int32_t row = s->visited[i];
        if (found && s->distance[row] < end.length) {
            int64_t change = end.length - s->distance[row];
            s->price[row] -= change;
            if (row != start) s->column[s->chosen[row]->at[COL]].price += change;
        }
        s->distance[row] = UNREACHED;
    }
    if (found) flip_path(s, start, end);
    return found;
}

void nm_augment_one_by_one(Solver* s, int64_t limit, int64_t budget) {
    int32_t remaining = 0;
    for (int32_t i = 0; i < s->active_count && !s->job->status; i++) {
        if ((i % 64 == 63 || limit > 1 << 16) && nm_should_stop(s->job)) return;
        if (budget < 0 || !augment_from(s, s->active[i], limit, &budget))
            s->active[remaining++] = s->active[i];
    }
    s->active_count = remaining;
}

void nm_order_by_column(Solver* s) {
    s->by_column = nm_scratch(s->job, &s->scratch, s->cell_count, sizeof(Cell));
    int64_t* first = nm_scratch_zeroed(s->job, &s->scratch, (int64_t)s->cols + 2, sizeof *first);
    if (!first) return;
    for (int64_t k = 0; k < s->cell_count && !should_stop_at(s->job, k); k++)
        first[(int64_t)s->cells[k].at[COL] + 2]++;
    if (s->job->status) return;
    for (int64_t col = 0; col < s->cols; col++) first[col + 2] += first[col + 1];
    for (int64_t k = 0; k < s->cell_count && !should_stop_at(s->job, k); k++)
        s->by_column[first[(int64_t)s->cells[k].at[COL] + 1]++] = s->cells[k];
    s->column_first = first;
}

/* Lets each row of the column reach a path's end through it. */
static void relax_column(Solver* s, uint32_t col, int64_t distance, bool update_heap) {
    const Cell* last = s->by_column + s->column_first[col + 1];
    int64_t base = distance + s->column[col].price;
    for (const Cell* cell = s->by_column + s->column_first[col]; cell < last; cell++) {
        int32_t row = (int32_t)cell->at[ROW];
        int64_t through = base + s->price[row] - cell->count;
        if (through >= s->distance[row]) continue;
        s->distance[row] = through;
        if (update_heap && s->chosen[row]) heap_offer(&s->heap, (Reached){through, row}, false);
    }
}

/* One search backward from all the ends at once. */
void nm_reprice(Solver* s) {
    if (!s->by_column) nm_order_by_column(s);
    if (s->job->status) return;
    for (int32_t row = 0; row < s->rows; row++) s->distance[row] = s->price[row];
    for (int32_t col = 0; col < s->cols && !should_stop_at(s->job, col); col++)
        if (s->column[col].owner == NOBODY) relax_column(s, (uint32_t)col, 0, false);
    s->heap.size = 0;
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++)
        if (s->chosen[row]) heap_offer(&s->heap, (Reached){s->distance[row], row}, true);
    if (s->job->status) return;
    while (s->heap.size) {
        if (s->heap.size % 1024 == 0 && nm_should_stop(s->job)) return;
        Reached next = heap_pop(&s->heap);
        relax_column(s, s->chosen[next.row]->at[COL], next.distance, true);
    }
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++) {
        s->price[row] -= s->distance[row];
        if (s->chosen[row]) s->column[s->chosen[row]->at[COL]].price += s->distance[row];
        s->distance[row] = UNREACHED;
    }
}
