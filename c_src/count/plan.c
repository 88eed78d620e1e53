/* The first of these that fits is chosen:
 *
 *   runs, unless a dense table fits the cache   runs
 *   few possible pairs                          dense
 *   labels close together                       sparse
 *   scattered labels, many rows                 hashed, or encoded if few pairs turn out to repeat
 *   scattered labels, few rows                  encoded
 *
 * Where only sums are wanted and the labels are many, places (places.h) serve instead of encoding.
 *
 * The figures below are from a Zen 3. */
#include "count/plan.h"

#include "table/table.h"

enum {
    /* Dense and sparse counting take equally long at 7 to 12 slots a row, from 10^3 to 10^6 rows.
     * Weighted counters are twice as wide. */
    SLOTS_PER_ROW = 8,
    WEIGHTED_SLOTS_PER_ROW = SLOTS_PER_ROW / 2,
    FREE_SLOTS = 256,          /* they cost less than starting any other strategy */
    MAX_DENSE_BYTES = 1 << 24, /* for each worker: half of the last cache */

    /* Encoding costs about 17 ns a row, which pays for clearing and scanning several unused
     * labels. A long window must also be well used, since its memory lasts as long as the table. */
    LABELS_PER_ROW = 4,
    FREE_LABELS = 1024,
    SHORT_WINDOW = 1 << 16,
    LABELS_PER_CELL = 64,

    SHORT_INPUT = 1 << 15, /* too short to repay a hash table and a second count */

    /* The strategies that need memory for each row take the rows in parts. With this many rows for
     * each cell, merging the parts' tables is a small share of the time. */
    MIN_PART = 1 << 24,
    PART_ROWS_PER_CELL = 32,
    MAX_PART = 1 << 30, /* so that counts fit 32 bits */
};

static double slots_of(const Survey* survey) {
    return ((double)survey->span[ROW].window.last + 1) *
           ((double)survey->span[COL].window.last + 1);
}

bool nm_suits_dense(const Survey* survey) {
    int64_t n = MIN(survey->n, MAX_PART);
    int64_t most = survey->is_weighted
                       ? MIN(WEIGHTED_SLOTS_PER_ROW * n + FREE_SLOTS, MAX_DENSE_BYTES / 8)
                       : MIN(SLOTS_PER_ROW * n + FREE_SLOTS, MAX_DENSE_BYTES);
    return slots_of(survey) <= (double)most;
}

bool nm_is_compact(Window window, int64_t n, int64_t cells) {
    int64_t longest =
        MIN(LABELS_PER_ROW * n + FREE_LABELS, MAX(SHORT_WINDOW, LABELS_PER_CELL * cells));
    return window.last < (uint64_t)MIN(longest, MAX_CLUSTERS);
}

/* A last part that would be short joins the one before. */
static Plan in_parts(Strategy strategy, int64_t n, int64_t cells) {
    int64_t part = MAX(MIN_PART, PART_ROWS_PER_CELL * cells);
    return (Plan){strategy, n > part + part / 2 ? part : n};
}

Plan nm_plan(const Survey* survey) {
    int64_t n = MIN(survey->n, MAX_PART), cells = MIN(survey->cells, n);
    Window rows = survey->span[ROW].window, cols = survey->span[COL].window;
    bool is_dense = nm_suits_dense(survey);
    bool is_compact = nm_is_compact(rows, n, cells) && nm_is_compact(cols, n, cells);
    /* Dense counting takes runs too, but not of far labels. */
    bool is_cached = is_dense && slots_of(survey) <= CACHED_SLOTS &&
                     !has_far_label(&survey->span[ROW]) && !has_far_label(&survey->span[COL]);

    if (survey->change_rate < RUN_RATE && !is_cached && (n > SHORT_INPUT || !is_compact))
        return in_parts(STRATEGY_RUNS, n, cells);
    if (is_dense) return (Plan){STRATEGY_DENSE, n};
    /* The axes take memory in any case, so parts much shorter than they are would save little. */
    if (is_compact)
        return in_parts(STRATEGY_SPARSE, n, MAX(cells, (int64_t)MAX(rows.last, cols.last) / 2));
    return n > SHORT_INPUT ? in_parts(STRATEGY_HASHED, n, cells) : (Plan){STRATEGY_ENCODED, n};
}
