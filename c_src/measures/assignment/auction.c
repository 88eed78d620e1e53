/* Bertsekas's auction, for weights that seldom tie.
 *
 * An active row bids for the column that gains it most at today's prices. It raises that column's
 * price until its second choice would be as good, and then by the tolerance more; whoever owned the
 * column becomes active. So a slack may fall to -tolerance, and in return each bid raises a price
 * by at least that much, however close the weights lie.
 *
 * A phase lets the rows bid until none is active. Columns that were left free with a price then
 * bid for rows in the same way, on the turned table. Each phase shrinks the tolerance and starts
 * from the last one's prices, until proof.c finds the pairing optimal or the tolerance is 1. */
#include "measures/assignment/solver.h"

enum {
    /* Of the tolerance, in each phase. Over nine unrelated tables, 4 and 16 each took up to 1.5 and
     * 1.9 times as long; more phases are traded for longer price wars in each. */
    SHRINK = 8,
    /* No pairing was seen to be optimal sooner, and a failed proof costs up to a third of a phase.
     */
    UNPROVEN_PHASES = 3,
    /* Past this many cells a better offer is rare, so a branch costs less than `consider`. */
    EARLY_CELLS = 32,
    BIDS_PER_POLL = 1024,
};

typedef struct {
    const Cell* cell;
    int64_t gain, next_gain; /* at the columns' prices; neither is below 0 */
} Offer;

static inline void consider(Offer* best, const Cell* cell, int64_t gain) {
    best->next_gain = MAX(best->next_gain, MIN(gain, best->gain));
    best->cell = gain > best->gain ? cell : best->cell;
    best->gain = MAX(best->gain, gain);
}

static Offer best_offer(const Solver* s, int32_t row) {
    Offer best = {NULL, 0, 0};
    const Cell *cell = row_start(s, row), *end = row_end(s, row);
    for (const Cell* early = cell + MIN(end - cell, EARLY_CELLS); cell < early; cell++)
        consider(&best, cell, cell->count - s->column[cell->at[COL]].price);
    for (; cell < end; cell++) {
        int64_t gain = cell->count - s->column[cell->at[COL]].price;
        if (RARELY(gain > best.next_gain)) consider(&best, cell, gain);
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
            if (++bids % BIDS_PER_POLL == 0 && nm_should_stop(s->job)) return;
            prefetch_rows(s, s->active + i, s->active_count - i);
            int32_t outbid = bid(s, s->active[i], tolerance);
            if (outbid != NOBODY) s->active[remaining++] = outbid;
        }
        s->active_count = remaining;
    }
}

bool nm_auction(Solver* s, Solver* turned, int64_t tolerance) {
    Solver *bidding = s, *other = turned;
    bool proven = false;
    for (int phase = 1; !s->job->status; phase++, tolerance = divide_up(tolerance, SHRINK)) {
        tighten(bidding, tolerance);
        take_bids(bidding, tolerance);
        nm_mirror(bidding, other);
        /* The side that bid last also opens the next phase, which saves a copy. */
        bidding = other;
        other = bidding == s ? turned : s;
        take_bids(bidding, tolerance);
        proven = phase > UNPROVEN_PHASES && nm_prove(bidding, tolerance);
        if (proven || tolerance == 1) break;
    }
    if (bidding != s) nm_mirror(bidding, s);
    if (!proven && !s->job->status) tighten(s, 0);
    return proven;
}
