/* The first of these that fits is chosen:
 *
 *   long runs                              runs
 *   few possible pairs                     dense
 *   short runs that repeat their pairs     runs
 *   labels close together                  sparse
 *   scattered labels, many rows            hashed, which gives way to encoded if few pairs repeat
 *   scattered labels, few rows             encoded
 *
 * The figures below were measured on two cores of a Zen 3. */
#include "count/plan.h"

#include "table/table.h"

enum {
    SLOTS_PER_ROW = 6,
    WEIGHTED_SLOTS_PER_ROW = 3,
    FREE_SLOTS = 256,
    MAX_DENSE_BYTES = 1 << 24,
    CACHED_SLOTS = 1 << 18,

    LABELS_PER_ROW = 4,
    LABELS_PER_CELL = 64,
    FREE_LABELS = 1024,
    SHORT_WINDOW = 1 << 16,

    SHORT_INPUT = 1 << 15,

    MIN_PART = 1 << 24,
    PART_ROWS_PER_CELL = 32,
    MAX_PART = 1 << 30,
};

static const double LONG_RUN_RATE = 1.0 / 16, SHORT_RUN_RATE = 1.0 / 4;

static double slots_of(const Survey* survey) {
    return ((double)survey->span[ROW].window.last + 1) * ((double)survey->span[COL].window.last + 1);
}

bool nm_suits_dense(const Survey* survey) {
    int64_t n = MIN(survey->n, MAX_PART);
    int64_t most = survey->is_weighted
                       ? MIN(WEIGHTED_SLOTS_PER_ROW * n + FREE_SLOTS, MAX_DENSE_BYTES / 8)
                       : MIN(SLOTS_PER_ROW * n + FREE_SLOTS, MAX_DENSE_BYTES);
    return slots_of(survey) <= (double)most;
}

bool nm_is_compact(Window window, int64_t n, int64_t cells) {
    int64_t longest = MIN(LABELS_PER_ROW * n + FREE_LABELS, MAX(SHORT_WINDOW, LABELS_PER_CELL * cells));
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
    bool is_cached = is_dense && slots_of(survey) <= CACHED_SLOTS;

    bool has_runs = survey->change_rate < (is_cached ? LONG_RUN_RATE : SHORT_RUN_RATE);
    if (has_runs && (n > SHORT_INPUT || !is_compact)) return in_parts(STRATEGY_RUNS, n, cells);
    if (is_dense) return (Plan){STRATEGY_DENSE, n};
    /* The axes take memory in any case, so parts much shorter than they are would save little. */
    if (is_compact)
        return in_parts(STRATEGY_SPARSE, n, MAX(cells, (int64_t)MAX(rows.last, cols.last) / 2));
    return n > SHORT_INPUT ? in_parts(STRATEGY_HASHED, n, cells) : (Plan){STRATEGY_ENCODED, n};
}
