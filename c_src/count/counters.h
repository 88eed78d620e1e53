/* One counter for each possible pair of labels, row by row. */
#ifndef NM_COUNTERS_H
#define NM_COUNTERS_H

#include "count/column.h"
#include "support/sort.h"
#include "table/table.h"

enum { COPIES = 4 };

typedef enum {
    /* uint32_t. Successive rows go to different copies, so equal rows do not wait on each other. */
    COPIED,
    PLAIN,    /* uint32_t */
    BYTES,    /* uint8_t, to keep a large table in the cache, and a list of carries */
    WEIGHTED, /* int64_t */
} Layout;

typedef struct {
    void* counts;   /* NULL stands for all 0 */
    Entry* carries; /* slot and amount */
    int64_t carry_count, carry_capacity;
} Counters;

/* The table of the sum of several sets of counters, whose carries are sorted. At most `n` cells
 * are nonzero. */
Table* nm_collect(Job* job, const Counters* sets, int set_count, Layout layout, int64_t rows,
                  int64_t cols, int64_t n);

/* A caller's own counters. */
typedef struct {
    Column first_row;
    int64_t rows, cols, row_step; /* in bytes */
} Matrix;

Table* nm_collect_matrix(Job* job, const Matrix* matrix);

#endif
