/* One reading of the rows by the dense or the sparse strategy, shared by its workers. */
#ifndef NM_PASS_H
#define NM_PASS_H

#include "count/count.h"
#include "count/places.h"
#include "count/plan.h"

typedef struct Strays Strays;

typedef struct {
    const Rows* rows;
    const Survey* survey;
    int64_t* labels[2];    /* of each entry of the windows; NULL if they are the windows' own */
    Places* places[2];     /* NULL, or what gives a side its offsets, for sparse sums */
    Sums* sums;            /* to be filled instead of a table, or NULL */
    bool takes_strays;     /* else the windows are exact, and a stray is an error */
    _Atomic int64_t total; /* of the weights read so far */
    _Atomic(Strays*) strays;
} Pass;

static inline Window pass_window(const Pass* pass, int side) {
    return pass->survey->span[side].window;
}

/* Rows as offsets in the windows. */
typedef struct {
    _Alignas(64) uint32_t offset[2][BLOCK];
    int64_t weight[BLOCK]; /* only of weighted rows */
} Block;

/* Reads up to BLOCK rows, sets aside the strays, which have a label outside its window, and returns
 * how many others there are. With a `width`, offset[ROW] holds row * width + column instead. */
int nm_read_block(Job* job, Pass* pass, int64_t start, int count, uint32_t width, Block* block);

/* The table of the rows set aside since the last call; NULL if there are none. */
Table* nm_take_strays(Job* job, Pass* pass);

/* Strategies fetch the rows a few blocks past `row` while they count, since the hardware stops
 * prefetching while nothing is read. Those may lie past the end. */
SPECIALISED void prefetch_ahead(const Rows* rows, int64_t row) {
    uintptr_t ahead = (uintptr_t)row + (uintptr_t)2 * BLOCK;
    for (int side = ROW; side <= COL; side++)
        PREFETCH_FAR((uintptr_t)rows->side[side].data + ahead * (uintptr_t)rows->side[side].step);
}

/* Each takes at most 2^31 rows. It fills the sums if the pass has them, and otherwise returns a
 * table with an entry for each offset in the windows, which lacks the strays. */
Table* nm_count_dense(Job* job, Pass* pass);
Table* nm_count_sparse(Job* job, Pass* pass);

#endif
