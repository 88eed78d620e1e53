/* Chooses among the steps of the solver. Each is tried only on what the cheaper ones left:
 *
 *  1. Every row takes its heaviest cell if it can (solver.c), and short searches settle the rows
 *     that lost theirs (paths.c). For clusterings that resemble each other, that is all.
 *  2. A table with more rows than columns is turned, and long rows are pruned (pruning.c).
 *  3. Long searches would cover the same ground again and again. Where weights often tie, rounds
 *     serve all active rows at once: one search moves the prices (paths.c), and a maximum matching
 *     uses the cells that are then without slack (push_relabel.c).
 *  4. Where they seldom tie, a round settles few rows. Then an auction finds the pairing
 *     (auction.c), and exact prices prove it optimal (proof.c).
 *
 * Every step works in whole numbers, so the result is exact whichever are taken.
 */
#include "measures/assignment/assignment.h"

#include <string.h>

#include "measures/assignment/solver.h"

enum {
    /* Short searches, of this many rows each, took a quarter off similar clusterings of 50,000. */
    SHORT_SEARCH_ROWS = 32,
    /* The passes over the cells that searches may spend before a round; more, while rounds do
     * little. Starting at 6 or 16 took 1.4 and 2 times as long on 500,000 unrelated clusters. */
    FIRST_EFFORT = 2,
    MAX_EFFORT = 64,
    /* Pruning keeps at most a quarter of the cells, so shorter rows would be left too few. */
    LONG_ROW = 32,
    /* An auction reads every cell some tens of times, as this many searches do at worst. */
    FEW_ACTIVE = 64,
    /* Of the highest price. A third and a 32nd were no quicker on nine unrelated tables. */
    FIRST_TOLERANCE_SHARE = 8,
    /* Equal sizes, as in a chain or a grid, give a price or two and those of their edges. Sizes
     * that vary give tens. */
    FEW_PRICES = 8,
    /* Turning reads and writes every cell, which under 1% of surplus rows does not repay. */
    SURPLUS_SHARE = 128,
    /* Enough for a table of 40 clusters a side. */
    STACK_BYTES = 4096,
};

/* Gives each active row its share of `effort` passes over the cells, or a short search if more. */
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

static bool has_few_prices(const Solver* s) {
    int64_t seen[FEW_PRICES];
    int distinct = 0;
    for (int32_t i = 0; i < s->active_count; i++) {
        int64_t price = s->price[s->active[i]];
        int at = 0;
        while (at < distinct && seen[at] != price) at++;
        if (at == FEW_PRICES) return false;
        if (at == distinct) seen[distinct++] = price;
    }
    return true;
}

static bool has_little_slack(const Solver* s) {
    int64_t cells = 0, with_slack = 0;
    for (int32_t i = 0; i < s->active_count; i++)
        for (const Cell* cell = row_start(s, s->active[i]); cell < row_end(s, s->active[i]);
             cell++) {
            cells++;
            with_slack += slack(s, cell) > 0;
        }
    return with_slack < cells / 4;
}

static void settle_in_rounds(Solver* s, bool may_leave_to_auction) {
    int64_t effort = FIRST_EFFORT;
    while (is_unsettled(s)) {
        search(s, effort, INT64_MAX);
        if (!is_unsettled(s)) break;
        int32_t before = s->active_count;
        nm_reprice(s);
        nm_augment_together(s);
        if (s->active_count <= before / 2) continue;
        if (may_leave_to_auction && first_tolerance(s)) break;
        effort = MIN(2 * effort, MAX_EFFORT); /* few ties to use */
    }
}

/* Whether ties are common enough for a round to repay its cost. Where the active rows show no sign
 * of them, a few searches decide: ties make paths short, so that most of those succeed. */
static bool suits_rounds(Solver* s) {
    if (!first_tolerance(s) || has_few_prices(s) || has_little_slack(s)) return true;
    int32_t before = s->active_count;
    search(s, FIRST_EFFORT, FIRST_EFFORT * s->cell_count);
    return s->active_count <= before / 3 || !first_tolerance(s);
}

static void settle(Solver* s) {
    if (is_unsettled(s) && suits_rounds(s)) settle_in_rounds(s, true);
    if (!is_unsettled(s)) return;
    Solver turned = nm_solver_start_turned(s);
    if (nm_auction(s, &turned, first_tolerance(s))) return;
    /* Settling rows frees no column, and the reverse, so each side needs one turn. */
    settle_in_rounds(s, false);
    nm_mirror(s, &turned);
    settle_in_rounds(&turned, false);
    nm_mirror(&turned, s);
}

static bool has_surplus_rows(Solver* s) {
    bool* is_filled = nm_scratch_zeroed(s->job, s->scratch, s->cols, sizeof(bool));
    int64_t filled_cols = 0;
    for (int64_t k = 0; is_filled && k < s->cell_count; k++) {
        filled_cols += !is_filled[s->cells[k].at[COL]] && s->cells[k].count > 0;
        is_filled[s->cells[k].at[COL]] |= s->cells[k].count > 0;
        if (s->filled_rows <= filled_cols + filled_cols / SURPLUS_SHARE) return false;
    }
    return is_filled != NULL;
}

static void solve(Solver* s) {
    if (is_unsettled(s)) search(s, 0, s->cell_count / 4);
    if (!is_unsettled(s)) return;
    if (has_surplus_rows(s)) {
        /* A surplus row must be searched from until its price falls to 0, whereas a surplus column
         * costs nothing. */
        Solver turned = nm_solver_start_turned(s);
        solve(&turned);
        nm_mirror(&turned, s);
        return;
    }
    bool has_long_rows = s->cell_count > (int64_t)LONG_ROW * s->filled_rows;
    if (!has_long_rows || !nm_solve_pruned(s, settle)) settle(s);
}

const Cell** nm_assign(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols) {
    STACK_SCRATCH(scratch, STACK_BYTES);
    Solver s = nm_solver_start(job, &scratch, cells, count, rows, cols);
    solve(&s);
    ASSERT(job->status || nm_is_optimal(&s));
    const Cell** chosen = (const Cell**)nm_allocate(job, rows, sizeof(Cell*));
    if (chosen) memcpy((void*)chosen, (const void*)s.chosen, (size_t)rows * sizeof(Cell*));
    nm_scratch_free(&scratch);
    return chosen;
}
