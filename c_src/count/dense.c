#include <string.h>

#include "count/strategy.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    /* Successive rows go to different copies of a small table, so that equal rows do not wait on
     * each other's increments. */
    COPIES = 4,
    MAX_COPIED_SLOTS = 1 << 11,
    STRIPE = 1 << 12,
};

typedef struct {
    Pass* pass;
    int64_t slots, width;
    int copies, workers;
    /* uint32_t, or int64_t if the rows have counts. NULL until the worker's first slice. */
    void* counters[MAX_WORKERS];
    Table* table;
    Appender cells;
} Dense;

SPECIALISED void increment(uint32_t* counters, size_t copy_step, const uint32_t* slot, int count,
                           const Rows* rows, int64_t next) {
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        prefetch_row(rows, next + i);
        for (int k = 0; k < 8; k++) (counters + k % COPIES * copy_step)[slot[i + k]]++;
    }
    for (; i < count; i++) counters[slot[i]]++;
}

static void count_slice(Job* job, void* shared, int worker, int64_t task) {
    Dense* dense = shared;
    Pass* pass = dense->pass;
    const Rows* rows = &pass->rows;
    if (atomic_load(&pass->gave_up)) return;
    if (!dense->counters[worker])
        dense->counters[worker] =
            nm_allocate_zeroed(job, dense->slots * dense->copies,
                               rows->counts.data ? sizeof(int64_t) : sizeof(uint32_t));
    void* counters = dense->counters[worker];

    int64_t start = task * SLICE, end = MIN(start + SLICE, rows->n);
    uint32_t slot[BLOCK];
    memset(slot, 0, (size_t)block_size(start, end) * sizeof slot[0]);
    for (; start < end && !job->status; start += BLOCK) {
        int count = block_size(start, end);
        if (!nm_fold_labels(job, &rows->side[ROW], start, count, pass->window[ROW], 0, slot) ||
            !nm_fold_labels(job, &rows->side[COL], start, count, pass->window[COL],
                            (uint32_t)dense->width, slot)) {
            atomic_store(&pass->gave_up, true);
            return;
        }
        if (rows->counts.data) {
            int64_t counts[BLOCK], *totals = counters;
            nm_read_counts(job, &rows->counts, start, count, &pass->total, counts);
            if (job->status) return;
            for (int i = 0; i < count; i++) totals[slot[i]] += counts[i];
        } else if (dense->copies > 1) {
            increment(counters, (size_t)dense->slots, slot, count, rows, start + BLOCK);
        } else {
            increment(counters, 0, slot, count, rows, start + BLOCK);
        }
    }
}

static void add_counters(const Dense* dense, int64_t start, int count, int64_t* sum) {
    memset(sum, 0, (size_t)count * sizeof *sum);
    for (int worker = 0; worker < dense->workers; worker++)
        for (int copy = 0; copy < dense->copies && dense->counters[worker]; copy++) {
            int64_t first = copy * dense->slots + start;
            const int64_t* wide = dense->counters[worker];
            const uint32_t* narrow = dense->counters[worker];
            if (dense->pass->rows.counts.data)
                for (int i = 0; i < count; i++) sum[i] += wide[first + i];
            else
                for (int i = 0; i < count; i++) sum[i] += narrow[first + i];
        }
}

static void collect_stripe(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Dense* dense = shared;
    int64_t start = task * STRIPE, sum[STRIPE], nonzero = 0;
    int count = (int)MIN(STRIPE, dense->slots - start);
    add_counters(dense, start, count, sum);
    for (int i = 0; i < count; i++) nonzero += (int64_t)((0 - (uint64_t)sum[i]) >> 63);
    int64_t place = nm_append_in_order(job, &dense->cells, task, nonzero);
    if (place < 0) return;

    /* Every slot is written, and the next overwrites an empty one; so the last must be filled. */
    while (count > 0 && sum[count - 1] == 0) count--;
    Cell* out = dense->table->cells + place;
    uint32_t row = (uint32_t)(start / dense->width), col = (uint32_t)(start % dense->width);
    for (int i = 0; i < count; row++, col = 0)
        for (int end = (int)MIN(count, i + dense->width - col); i < end; i++, col++) {
            *out = (Cell){{row, col}, sum[i]};
            out += sum[i] != 0;
        }
}

Table* nm_count_dense(Job* job, Pass* pass) {
    int64_t n = pass->rows.n, width = window_length(pass->window[COL]);
    int64_t slots = window_length(pass->window[ROW]) * width, capacity = MIN(slots, n);
    bool copied = !pass->rows.counts.data && slots <= MAX_COPIED_SLOTS && n > 16 * slots;
    Dense dense = {pass, slots, width, copied ? COPIES : 1,
                   .workers = nm_workers(job, n, MAX(ROWS_PER_WORKER, slots / 4))};
    nm_parallel(job, dense.workers, divide_up(n, SLICE), count_slice, &dense);
    if (!atomic_load(&pass->gave_up)) {
        dense.table = table_for(job, pass, capacity);
        nm_parallel(job, nm_workers(job, slots, ROWS_PER_WORKER), divide_up(slots, STRIPE),
                    collect_stripe, &dense);
    }
    for (int worker = 0; worker < dense.workers; worker++) nm_free(dense.counters[worker]);
    return dense.table ? nm_table_seal(job, dense.table, dense.cells.size, capacity) : NULL;
}
