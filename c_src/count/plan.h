/* Choosing how to count: a pure function of a sample. It affects speed, never a result. */
#ifndef NM_PLAN_H
#define NM_PLAN_H

#include "count/kernels.h"

/* Where one side's labels are expected. The window's first and last entries stand for the labels in
 * `ends`. Those are its own, unless a label lies far out, as a code for "unknown" may. */
typedef struct {
    Window window;
    int64_t ends[2];
} Span;

static inline Span span_of(Window window) {
    return (Span){window, {window.base, window_highest(window)}};
}

static inline bool has_far_label(const Span* span) {
    return span->ends[0] != span->window.base || span->ends[1] != window_highest(span->window);
}

/* The most 32-bit counters that a dense table has. On a Zen 3, bytes are 15% slower at this many
 * and 13% quicker at four times as many. */
enum { CACHED_SLOTS = 1 << 18 };

/* Runs are condensed if fewer than this share of the rows end one. At this rate it is 1.3 times as
 * quick as counting the rows, and at 1/64 five times. */
#define RUN_RATE 0.25

/* What is known of the rows before they are counted. */
typedef struct {
    int64_t n;
    bool is_weighted;
    Span span[2];
    double change_rate;      /* the share of rows that differ from the next */
    int64_t cells;           /* roughly how many distinct pairs; it errs low */
    double concentration[2]; /* the chance that two rows have the same label; 0 if unknown */
} Survey;

typedef enum {
    STRATEGY_DENSE,
    STRATEGY_SPARSE,
    STRATEGY_RUNS,   /* condense each run, then count the result */
    STRATEGY_HASHED, /* condense equal pairs, then count the result */
    STRATEGY_ENCODED /* number the labels, then count the numbers */
} Strategy;

typedef struct {
    Strategy strategy;
    int64_t rows; /* how many to take at once, which bounds the memory */
} Plan;

Plan nm_plan(const Survey* survey);

/* Whether there are few enough possible pairs for a counter each. It reads only n, the weighting
 * and the spans. */
bool nm_suits_dense(const Survey* survey);

/* Whether an axis can afford an entry for each label in the window. */
bool nm_is_compact(Window window, int64_t n, int64_t cells);

#endif
