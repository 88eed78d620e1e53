/* Shortest augmenting paths, the heart of the Hungarian method.
 *
 * An active row can take another's column, whose owner then takes a third's, and so on. Such a path
 * ends at a free column, or at a row that goes without at the cost of its price. Its length is the
 * slack of the cells that it takes, plus that cost. Dijkstra's algorithm finds the shortest. Each
 * row that the search reached then passes to its column as much of its price as it was nearer than
 * the path's end. That leaves the path without slack and no slack negative, so the rows on it can
 * change columns within the rules of solver.h. */
#include "measures/assignment/solver.h"

/* These keep the polls for cancellation some milliseconds apart at most. */
enum { LONG_SEARCH = 1 << 16, SHORT_SEARCHES_PER_POLL = 64, COLUMNS_PER_POLL = 1024 };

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

/* Dijkstra's algorithm from one row. Rows as near as the last one read skip the heap and wait in
 * line. With many ties that makes the search breadth-first, which finds short paths. */
typedef struct {
    PathEnd end; /* the nearest so far */
    int32_t visited, waiting, served, rows_read;
} Search;

static inline void read_row(Solver* s, Search* search, int32_t row) {
    int64_t nearest = s->distance[row], base = nearest + s->price[row];
    for (const Cell *cell = row_start(s, row), *end = row_end(s, row); cell < end; cell++) {
        ColumnState column = s->column[cell->at[COL]];
        int64_t distance = base + column.price - cell->count;
        if (distance >= search->end.length) continue;
        ASSERT(distance >= nearest);
        if (column.owner == NOBODY) {
            search->end = (PathEnd){distance, row, cell};
            continue;
        }
        int32_t next = column.owner;
        if (distance >= s->distance[next]) continue;
        bool is_new = s->distance[next] == UNREACHED;
        if (is_new) s->visited[search->visited++] = next;
        s->distance[next] = distance;
        s->via[next] = cell;
        if (is_new && distance == nearest)
            s->line[search->waiting++] = next;
        else
            heap_offer(&s->heap, (Reached){distance, next}, is_new);
        if (distance + s->price[next] < search->end.length)
            search->end = (PathEnd){distance + s->price[next], next, NULL};
    }
}

/* The nearest row that is still to be read, or NOBODY if none is nearer than the path's end. */
static inline int32_t next_row(Solver* s, Search* search) {
    int32_t row = NOBODY;
    if (search->served < search->waiting)
        row = s->line[search->served++];
    else if (s->heap.size > 0)
        row = heap_pop(&s->heap).row;
    return row != NOBODY && s->distance[row] < search->end.length ? row : NOBODY;
}

/* False, with nothing changed, if it has read `limit` cells without finishing. */
static bool augment_from(Solver* s, int32_t start, int64_t limit, int64_t* budget) {
    Search search = {{s->price[start], start, NULL}, .visited = 1, .waiting = 1};
    s->visited[0] = s->line[0] = start;
    s->distance[start] = 0;
    s->heap.size = 0;
    int64_t cells_read = 0;
    int32_t row = next_row(s, &search);
    for (; row != NOBODY && cells_read <= limit; row = next_row(s, &search)) {
        read_row(s, &search, row);
        cells_read += row_end(s, row) - row_start(s, row);
        if (should_stop_at(s->job, ++search.rows_read)) break;
    }
    *budget -= cells_read;
    bool found = row == NOBODY;
    for (int32_t i = 0; i < search.visited; i++) {
        row = s->visited[i];
        if (found && s->distance[row] < search.end.length) {
            int64_t change = search.end.length - s->distance[row];
            s->price[row] -= change;
            if (row != start) s->column[s->chosen[row]->at[COL]].price += change;
        }
        s->distance[row] = UNREACHED;
    }
    if (found) flip_path(s, start, search.end);
    return found;
}

void nm_augment_one_by_one(Solver* s, int64_t limit, int64_t budget) {
    if (!nm_prepare_searches(s)) return;
    int32_t remaining = 0, searches_per_poll = limit > LONG_SEARCH ? 1 : SHORT_SEARCHES_PER_POLL;
    for (int32_t i = 0; i < s->active_count && !s->job->status; i++) {
        if ((i + 1) % searches_per_poll == 0 && nm_should_stop(s->job)) return;
        if (budget < 0 || !augment_from(s, s->active[i], limit, &budget))
            s->active[remaining++] = s->active[i];
    }
    s->active_count = remaining;
}

/* Lets each row of the column reach a path's end through it. */
static void relax_column(Solver* s, uint32_t col, int64_t distance, bool update_heap) {
    const Cell* end = s->turned.cells + s->turned.first[col + 1];
    int64_t base = distance + s->column[col].price;
    for (const Cell* cell = s->turned.cells + s->turned.first[col]; cell < end; cell++) {
        int32_t row = (int32_t)cell->at[COL]; /* the cell is turned */
        int64_t through = base + s->price[row] - cell->count;
        if (through >= s->distance[row]) continue;
        s->distance[row] = through;
        if (update_heap && s->chosen[row]) heap_offer(&s->heap, (Reached){through, row}, false);
    }
}

/* One search backward from all the ends at once gives every row its distance from the nearest.
 * Moving the prices by those leaves all the shortest paths without slack. */
void nm_reprice(Solver* s) {
    if (!turned_lines(s).cells || !nm_prepare_searches(s)) return;
    for (int32_t row = 0; row < s->rows; row++) s->distance[row] = s->price[row];
    for (int32_t col = 0; col < s->cols && !should_stop_at(s->job, col); col++)
        if (s->column[col].owner == NOBODY) relax_column(s, (uint32_t)col, 0, false);
    s->heap.size = 0;
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++)
        if (s->chosen[row]) heap_offer(&s->heap, (Reached){s->distance[row], row}, true);
    if (s->job->status) return;
    while (s->heap.size) {
        if (s->heap.size % COLUMNS_PER_POLL == 0 && nm_should_stop(s->job)) return;
        Reached next = heap_pop(&s->heap);
        relax_column(s, s->chosen[next.row]->at[COL], next.distance, true);
    }
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++) {
        s->price[row] -= s->distance[row];
        if (s->chosen[row]) s->column[s->chosen[row]->at[COL]].price += s->distance[row];
        s->distance[row] = UNREACHED;
    }
}
