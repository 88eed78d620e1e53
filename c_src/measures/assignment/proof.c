/* Exact prices for a pairing that the auction has found.
 *
 * The auction's pairing is usually optimal long before its tolerance is small enough to show it:
 * after 4 to 8 of about 17 phases on unrelated clusterings with fractional weights. With the
 * pairing held fixed, the rules of solver.h are a shortest-path problem. Start every column at a
 * price of 0, and so every row at the whole weight of its chosen cell. Where a slack is negative,
 * raise the column's price, lower its owner's by as much, and read the owner's cells again. These
 * are the least column prices that could do, so if a free column needs a price, or a row's falls
 * below 0, the pairing is not optimal. If instead all comes to rest, it is.
 *
 * The auction's prices say in which order to read the rows: first those whose price has come
 * closest to the auction's, for they have least left to fall. That is Dijkstra's order but for the
 * tolerance, and it reads most rows once.
 */
#include "measures/assignment/solver.h"

enum {
    /* Rows this close to the nearest are read in any order. From 2 to 128 made little difference.
     */
    NEAR_TOLERANCES = 4,
    /* Proofs that succeeded read at most 1% of the cells twice. One that has read this share again
     * is going round a cycle of exchanges that would improve the pairing. */
    REREAD_SHARE = 8,
};

typedef enum { READ, IN_HEAP, IN_LINE } RowState;

typedef struct {
    Solver* solver; /* its `distance` is how far each row's price lies above the auction's */
    int64_t* column_price;
    uint8_t* state; /* a RowState for each row */
    bool* was_read;
    int64_t budget; /* of cells to read again */
    /* Rows within this distance skip the heap, and wait for the next turn. */
    int64_t reach;
    int32_t* waiting;
    int32_t waiting_count;
} Proof;

static void put_in_line(Proof* p, int32_t row) {
    p->state[row] = IN_LINE;
    p->waiting[p->waiting_count++] = row;
}

static void lower_price(Proof* p, int32_t row, int64_t by) {
    Solver* s = p->solver;
    s->distance[row] -= by;
    if (p->state[row] == IN_LINE) return;
    if (s->distance[row] <= p->reach) {
        if (p->state[row] == IN_HEAP) heap_remove(&s->heap, row);
        put_in_line(p, row);
    } else {
        heap_offer(&s->heap, (Reached){s->distance[row], row}, p->state[row] == READ);
        p->state[row] = IN_HEAP;
    }
}

/* False if the proof has failed. */
static bool read_row(Proof* p, int32_t row) {
    const Solver* s = p->solver;
    const Cell *cell = row_start(s, row), *end = row_end(s, row);
    int64_t price = s->price[row] + s->distance[row];
    p->state[row] = READ;
    if (p->was_read[row]) p->budget -= end - cell;
    p->was_read[row] = true;
    if (price < 0 || p->budget < 0) return false;
    for (; cell < end; cell++) {
        int64_t rise = cell->count - price - p->column_price[cell->at[COL]];
        if (rise <= 0) continue;
        int32_t owner = s->column[cell->at[COL]].owner;
        if (owner == NOBODY) return false;
        p->column_price[cell->at[COL]] += rise;
        lower_price(p, owner, rise);
    }
    return true;
}

static bool come_to_rest(Proof* p, int64_t tolerance) {
    Solver* s = p->solver;
    int32_t* turn = s->visited;
    for (int64_t step = 0; p->waiting_count > 0 || s->heap.size > 0;) {
        if (p->waiting_count == 0) {
            p->reach = s->heap.entries[0].distance + NEAR_TOLERANCES * tolerance;
            while (s->heap.size > 0 && s->heap.entries[0].distance <= p->reach)
                put_in_line(p, heap_pop(&s->heap).row);
        }
        int32_t *rows = p->waiting, count = p->waiting_count;
        p->waiting = turn;
        p->waiting_count = 0;
        turn = rows;
        for (int32_t i = 0; i < count; i++) {
            prefetch_rows(s, rows + i, count - i);
            if (should_stop_at(s->job, step++) || !read_row(p, rows[i])) return false;
        }
    }
    return true;
}

bool nm_prove(Solver* s, int64_t tolerance) {
    Scratch scratch = {0};
    Proof p = {s, .budget = s->cell_count / REREAD_SHARE};
    p.column_price = nm_scratch_zeroed(s->job, &scratch, s->cols, sizeof(int64_t));
    p.state = nm_scratch(s->job, &scratch, s->rows, sizeof(uint8_t));
    p.was_read = nm_scratch_zeroed(s->job, &scratch, s->rows, sizeof(bool));
    bool proven = false;
    if (nm_prepare_searches(s)) {
        p.waiting = s->line;
        s->heap.size = 0;
        for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++) {
            s->distance[row] = (s->chosen[row] ? s->chosen[row]->count : 0) - s->price[row];
            p.state[row] = READ;
            lower_price(&p, row, 0);
        }
        proven = !s->job->status && come_to_rest(&p, tolerance);
        for (int32_t row = 0; row < s->rows; row++) {
            if (proven) s->price[row] += s->distance[row];
            s->distance[row] = UNREACHED;
        }
        for (int32_t col = 0; proven && col < s->cols; col++)
            s->column[col].price = p.column_price[col];
    }
    nm_scratch_free(&scratch);
    return proven;
}
