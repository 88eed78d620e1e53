/* A maximum matching on the cells without slack, by Goldberg and Tarjan's push-relabel.
 *
 * Each column carries a lower bound on its steps from a path's end, which is a free column or an
 * owner whose price is 0. An active row takes its column of fewest steps, whose owner becomes
 * active in turn, and the column's bound rises to one more than the row's second best. The bounds
 * go stale as rows move, so a breadth-first search renews them now and then. A row with no way to
 * an end stays active for the next round. No price changes, so the rules of solver.h hold
 * throughout. */
#include "measures/assignment/solver.h"

enum { FAR = INT32_MAX };

typedef struct {
    int32_t col;
    int32_t offset; /* among the row's cells */
} Arc;

/* The cells without slack in rows that have a price, listed by row and by column. */
typedef struct {
    int64_t *row_first, *col_first;
    Arc* arcs;
    int32_t* rows_of; /* each column's rows */
    int32_t* held;    /* each row's column, or NOBODY */
    int32_t* steps;   /* a lower bound for each column */
    int32_t* queue;
} Graph;

static Graph tight_graph(Solver* s, Scratch* scratch) {
    Graph g;
    g.row_first = nm_scratch(s->job, scratch, (int64_t)s->rows + 1, sizeof(int64_t));
    g.col_first = nm_scratch_zeroed(s->job, scratch, (int64_t)s->cols + 2, sizeof(int64_t));
    g.arcs = nm_scratch(s->job, scratch, s->cell_count + 1, sizeof(Arc));
    g.rows_of = nm_scratch(s->job, scratch, s->cell_count, sizeof(int32_t));
    g.held = nm_scratch(s->job, scratch, s->rows, sizeof(int32_t));
    g.steps = nm_scratch(s->job, scratch, s->cols, sizeof(int32_t));
    g.queue = nm_scratch(s->job, scratch, s->cols, sizeof(int32_t));
    if (s->job->status) return g;

    int64_t count = 0;
    for (int32_t row = 0; row < s->rows; row++) {
        if (should_stop_at(s->job, row)) return g;
        g.row_first[row] = count;
        g.held[row] = column_of_row(s, row);
        for (int64_t k = s->first[row]; k < s->first[row + 1] && s->price[row] > 0; k++) {
            g.arcs[count] = (Arc){(int32_t)s->cells[k].at[COL], (int32_t)(k - s->first[row])};
            count += slack(s, &s->cells[k]) == 0;
        }
    }
    g.row_first[s->rows] = count;
    for (int64_t k = 0; k < count && !should_stop_at(s->job, k); k++)
        g.col_first[(int64_t)g.arcs[k].col + 2]++;
    if (s->job->status) return g;
    for (int64_t col = 0; col < s->cols; col++) g.col_first[col + 2] += g.col_first[col + 1];
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++)
        for (int64_t k = g.row_first[row]; k < g.row_first[row + 1]; k++)
            g.rows_of[g.col_first[g.arcs[k].col + 1]++] = row;
    return g;
}

static void count_steps(const Solver* s, Graph* g) {
    int32_t queued = 0;
    for (int32_t col = 0; col < s->cols; col++) {
        int32_t owner = s->column[col].owner;
        bool is_end = owner == NOBODY || s->price[owner] == 0;
        g->steps[col] = is_end ? 0 : FAR;
        if (is_end) g->queue[queued++] = col;
    }
    for (int32_t next = 0; next < queued && !should_stop_at(s->job, next); next++) {
        int32_t col = g->queue[next];
        for (int64_t k = g->col_first[col]; k < g->col_first[col + 1]; k++) {
            int32_t held = g->held[g->rows_of[k]];
            if (held == NOBODY || g->steps[held] != FAR) continue;
            g->steps[held] = g->steps[col] + 1;
            g->queue[queued++] = held;
        }
    }
}

/* Returns the row that is active afterwards: the same one if it is stuck, or NOBODY. */
static int32_t push(Solver* s, Graph* g, int32_t row) {
    int32_t least = FAR, second = FAR;
    Arc best = {0, 0};
    for (int64_t k = g->row_first[row]; k < g->row_first[row + 1]; k++) {
        int32_t steps = g->steps[g->arcs[k].col];
        second = MIN(second, MAX(steps, least));
        if (steps < least) {
            least = steps;
            best = g->arcs[k];
        }
    }
    if (least == FAR) return row;
    int32_t evicted = s->column[best.col].owner;
    s->chosen[row] = &s->cells[s->first[row] + best.offset];
    ASSERT(slack(s, s->chosen[row]) == 0);
    s->column[best.col].owner = row;
    g->held[row] = best.col;
    g->steps[best.col] = second + (second != FAR);
    if (evicted == NOBODY) return NOBODY;
    s->chosen[evicted] = NULL;
    g->held[evicted] = NOBODY;
    return s->price[evicted] > 0 ? evicted : NOBODY;
}

void nm_augment_together(Solver* s) {
    Scratch scratch = {0};
    Graph g = tight_graph(s, &scratch);
    int32_t* moving = s->visited;
    int32_t count = 0;
    for (int32_t i = 0; i < s->active_count; i++)
        if (s->price[s->active[i]] > 0) moving[count++] = s->active[i];
    s->active_count = 0;

    for (int64_t pushes = INT32_MAX; count > 0 && !s->job->status;) {
        /* By then the pushes have cost about as much as renewing the bounds does. */
        if (pushes > s->filled_rows / 2) {
            if (nm_should_stop(s->job)) break;
            count_steps(s, &g);
            pushes = 0;
        }
        int32_t still_moving = 0;
        for (int32_t i = 0; i < count && !should_stop_at(s->job, pushes++); i++) {
            int32_t next = push(s, &g, moving[i]);
            if (next == moving[i])
                s->active[s->active_count++] = next;
            else if (next != NOBODY)
                moving[still_moving++] = next;
        }
        count = still_moving;
    }
    nm_scratch_free(&scratch);
}
