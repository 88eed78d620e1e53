/* Bertsekas's auction. It lets a slack fall to -tolerance, and in return each bid raises a price
 * by at least that much, however close the weights lie. Rows and columns take turns to bid, while
 * the tolerance shrinks to 1. */
#include "measures/assignment/solver.h"

enum { SHRINK = 8, AHEAD = 4 };

typedef struct {
    const Cell* cell;
    int64_t gain, next_gain; /* at the columns' prices; neither is below 0 */
} Offer;

static Offer best_offer(const Solver* s, int32_t row) {
    Offer best = {NULL, 0, 0};
    const Cell* last = s->cells + s->first[row + 1];
    for (const Cell* cell = s->cells + s->first[row]; cell < last; cell++) {
        int64_t gain = cell->count - s->column[cell->at[COL]].price;
        best.next_gain = MAX(best.next_gain, MIN(gain, best.gain));
        best.cell = gain > best.gain ? cell : best.cell;
        best.gain = MAX(best.gain, gain);
    }
    return best;
}

/* Frees each row that has a slack below -tolerance, raises its price, and lists the active rows. */
static void tighten(Solver* s, int64_t tolerance) {
    s->active_count = 0;
    for (int32_t row = 0; row < s->rows && !should_stop_at(s->job, row); row++) {
        int64_t gain = best_offer(s, row).gain;
        if (gain > s->price[row] + tolerance) {
            if (s->chosen[row]) s->column[s->chosen[row]->at[COL]].owner = NOBODY;
            s->chosen[row] = NULL;
            s->price[row] = gain;
        }
        if (!s->chosen[row] && s->price[row] > 0) s->active[s->active_count++] = row;
    }
}

/* Returns the row that lost its column, or NOBODY. */
static int32_t bid(Solver* s, int32_t row, int64_t tolerance) {
    Offer offer = best_offer(s, row);
    s->price[row] = MAX(offer.next_gain - tolerance, 0);
    if (offer.gain <= tolerance) return NOBODY;
    ColumnState* column = &s->column[offer.cell->at[COL]];
    int32_t outbid = column->owner;
    if (outbid != NOBODY) s->chosen[outbid] = NULL;
    column->price = offer.cell->count - s->price[row];
    choose(s, offer.cell);
    return outbid;
}

static void take_bids(Solver* s, int64_t tolerance) {
    for (int64_t bids = 0; s->active_count > 0 && !s->job->status;) {
        int32_t remaining = 0;
        for (int32_t i = 0; i < s->active_count; i++) {
            if (++bids % 1024 == 0 && nm_should_stop(s->job)) return;
            if (i + 2 * AHEAD < s->active_count) PREFETCH(&s->first[s->active[i + 2 * AHEAD]]);
            if (i + AHEAD < s->active_count) PREFETCH(s->cells + s->first[s->active[i + AHEAD]]);
            int32_t outbid = bid(s, s->active[i], tolerance);
            if (outbid != NOBODY) s->active[remaining++] = outbid;
        }
        s->active_count = remaining;
    }
}

void nm_mirror(const Solver* from, Solver* to) {
    Job* job = to->job;
    if (job->status) return;
    for (int32_t row = 0; row < from->rows && !should_stop_at(job, row); row++) {
        const Cell* cell = from->chosen[row];
        to->column[row] = (ColumnState){from->price[row], cell ? (int32_t)cell->at[COL] : NOBODY};
    }
    to->active_count = 0;
    for (int32_t col = 0; col < from->cols && !should_stop_at(job, col); col++) {
        ColumnState column = from->column[col];
        to->price[col] = column.price;
        to->chosen[col] = NULL;
        if (column.owner != NOBODY)
            adopt(to, (uint32_t)col, (uint32_t)column.owner);
        else if (column.price > 0)
            to->active[to->active_count++] = col;
    }
}

void nm_auction(Solver* s, Solver* turned, int64_t tolerance) {
    Solver *current = s, *other = turned;
    for (; !s->job->status; tolerance = divide_up(tolerance, SHRINK)) {
        tighten(current, tolerance);
        take_bids(current, tolerance);
        nm_mirror(current, other);
        take_bids(other, tolerance);
        other = current;
        current = other == s ? turned : s;
        if (tolerance == 1) break;
    }
    if (current != s) nm_mirror(current, s);
    if (!s->job->status) tighten(s, 0);
}
