/* Runs of equal rows, as images have. They are found by comparing the labels as they lie, which for
 * narrow types costs far less than reading each. */
#ifndef NM_RUNS_H
#define NM_RUNS_H

#include "count/column.h"

/* The runs in one block. */
typedef struct {
    uint64_t ends[MARK_WORDS]; /* a bit for the last row of each */
    int count;
    const char* labels[2];
    size_t size[2];   /* of a label */
    uint64_t sign[2]; /* its sign bit, or 0 */
    Stage room[2];
} Runs;

void nm_find_runs(Job* job, const Rows* rows, int64_t start, int count, Runs* runs);

/* The share of the `count` rows from `start` that differ from the next. */
double nm_change_rate(Job* job, const Rows* rows, int64_t start, int count);

/* Calls a SPECIALISED function with one more argument: the size of both sides' labels, or 0 if they
 * differ. */
#define WITH_LABEL_SIZE(runs, function, ...)                                                       \
    ((runs)->size[0] != (runs)->size[1] ? function(__VA_ARGS__, 0)                                 \
     : (runs)->size[0] == 1             ? function(__VA_ARGS__, 1)                                 \
     : (runs)->size[0] == 2             ? function(__VA_ARGS__, 2)                                 \
     : (runs)->size[0] == 4             ? function(__VA_ARGS__, 4)                                 \
                                        : function(__VA_ARGS__, 8))

/* One side of a Runs, for a loop to keep in registers. */
typedef struct {
    const char* labels;
    size_t size;
    uint64_t sign;
} RunLabels;

SPECIALISED RunLabels run_labels(const Runs* runs, int side, size_t size) {
    return (RunLabels){runs->labels[side], size ? size : runs->size[side],
                       size == 8 ? 0 : runs->sign[side]};
}

SPECIALISED int64_t label_at(RunLabels side, int64_t row) {
    uint64_t bits = read_item(side.labels + (size_t)row * side.size, side.size);
    return (int64_t)((bits ^ side.sign) - side.sign);
}

/* Fetches the labels that lie two blocks past one word of marks. */
SPECIALISED void prefetch_word(RunLabels rows, RunLabels cols, int word) {
    size_t ahead = (size_t)word * 64 + (size_t)2 * BLOCK;
    for (size_t line = 0; line < MAX(rows.size, cols.size); line++) {
        PREFETCH_FAR((uintptr_t)rows.labels + ahead * rows.size + 64 * line);
        PREFETCH_FAR((uintptr_t)cols.labels + ahead * cols.size + 64 * line);
    }
}

#endif
