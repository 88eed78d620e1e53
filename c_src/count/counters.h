/* Arrays of counters, one for each worker, and their sum. */
#ifndef NM_COUNTERS_H
#define NM_COUNTERS_H

#include "count/column.h"
#include "support/sort.h"
#include "table/table.h"

typedef enum {
    /* uint32_t. Successive rows go to different copies, so equal rows do not wait on each other. */
    COPIED,
    PLAIN,    /* uint32_t */
    BYTES,    /* uint8_t, to keep a long array in the cache, and a list of carries */
    WEIGHTED, /* int64_t */
} Layout;

static inline size_t bytes_per_slot(Layout layout) {
    return layout == COPIED ? COPIES * 4 : layout == PLAIN ? 4 : layout == BYTES ? 1 : 8;
}

typedef struct {
    void* counts;   /* NULL stands for all 0 */
    Entry* carries; /* slot and amount */
    int64_t carry_count, carry_capacity;
} Counters;

/* Makes room for BLOCK more carries, unless the job fails. */
void nm_reserve_carries(Job* job, Counters* own);

static inline void add_to_byte(Counters* own, size_t slot, int64_t amount) {
    uint8_t* count = (uint8_t*)own->counts + slot;
    int64_t total = *count + amount;
    if (RARELY(total > UINT8_MAX)) {
        own->carries[own->carry_count++] = (Entry){slot, total};
        total = 0;
    }
    *count = (uint8_t)total;
}

/* Counters of the same things. Unless they are weighted, they total under 2^32. */
typedef struct {
    Counters* of_worker;
    int workers;
    Layout layout;
    int64_t slots;
} CounterSet;

/* Comes between counting and reading. */
void nm_sort_carries(Job* job, const CounterSet* set);
void nm_free_carries(const CounterSet* set);

/* Sums are read this many slots at a time, to stay in the first cache. */
enum { STRIPE = 1 << 11 };

/* The sums of unweighted counters, which the caller may change: in `room`, or in the counters. */
uint32_t* nm_add_counters(Job* job, const CounterSet* set, int64_t start, int count,
                          uint32_t* room);

/* The table of counters for each possible pair, row by row. At most `n` are nonzero. */
Table* nm_list_counters(Job* job, const CounterSet* set, int64_t rows, int64_t cols, int64_t n);

/* A caller's own counters. */
typedef struct {
    Column first_row;
    int64_t rows, cols, row_step; /* in bytes */
} Matrix;

Table* nm_list_matrix(Job* job, const Matrix* matrix);

#endif
