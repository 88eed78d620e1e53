/* Dense counting: each worker has a counter for every possible pair of labels.
 *
 * A block of rows becomes slot numbers through vector instructions, and each slot is incremented.
 * That takes a cycle unless the counter is out of the cache or was only just incremented, and the
 * layouts in counters.h each avoid one of the two. The workers' counters are then added up, and
 * either listed as cells or passed to a sink. */
#include <string.h>

#include "count/sink.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 14,
    ROWS_PER_WORKER = 1 << 17,
    COUNTER_BYTES_PER_ROW = 16,
    SUNK_SLOTS_PER_WORKER = 1 << 17,
    MAX_COPIED_SLOTS = 1 << 11,
    ROWS_PER_COPIED_SLOT = 16,
    MAX_PLAIN_SLOTS = 1 << 17,
    RUN_PROBES = 16,
    STACK_BYTES = 1 << 13,
};

typedef struct {
    Pass* pass;
    int64_t width;
    CounterSet counters;
    char* memory; /* for each worker's counters, which it clears itself */
    int64_t bytes_per_worker;
    bool is_direct;
    Sink sink;
} Dense;

SPECIALISED void increment(Counters* own, Layout layout, size_t slots, const uint32_t* slot,
                           int i) {
    if (layout != BYTES) {
        uint32_t* copy = (uint32_t*)own->counts + (layout == COPIED ? i % COPIES * slots : 0);
        copy[slot[i]]++;
    } else if (RARELY(++((uint8_t*)own->counts)[slot[i]] == 0)) {
        own->carries[own->carry_count++] = (Entry){slot[i], UINT8_MAX + 1};
    }
}

SPECIALISED void increment_block(Counters* counters, Layout layout, size_t slots,
                                 const uint32_t* slot, int count, Rows rows, int64_t start) {
    Counters own = *counters; /* a copy, which stores to the counters cannot alias */
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        prefetch_ahead(&rows, start + i);
        for (int k = 0; k < 8; k++) increment(&own, layout, slots, slot + i, k);
    }
    for (; i < count; i++) increment(&own, layout, slots, slot + i, 0);
    *counters = own;
}

/* Equal rows in a run would wait on one counter. A few neighbours tell whether a block has runs. */
static bool has_runs(const uint32_t* slot, int count) {
    if (count < BLOCK) return false;
    int equal = 0;
    for (int i = 0; i < BLOCK; i += BLOCK / RUN_PROBES) equal += slot[i] == slot[i + 1];
    return equal >= RUN_PROBES / 2;
}

static void add_runs(const Kernels* kernels, uint32_t* counts, const uint32_t* slot, Rows rows,
                     int64_t start) {
    uint64_t marks[MARK_WORDS] = {[MARK_WORDS - 1] = UINT64_C(1) << 63};
    uint16_t ends[POSITION_ROOM];
    kernels->integers[INT_U32].mark(slot, BLOCK, marks);
    int runs = kernels->list_marks(marks, ends), previous = -1, i = 0;
    for (; i < runs; previous = ends[i++]) {
        if (i < BLOCK / 8) prefetch_ahead(&rows, start + 8 * (int64_t)i);
        counts[slot[ends[i]]] += (uint32_t)(ends[i] - previous);
    }
    for (; i < BLOCK / 8; i++) prefetch_ahead(&rows, start + 8 * (int64_t)i);
}

/* Returns whether the block had runs. */
static bool count_block(Job* job, Dense* dense, Counters* own, int64_t start, int count) {
    Block block;
    count = nm_read_block(job, dense->pass, start, count, (uint32_t)dense->width, &block);
    const Rows* rows = dense->pass->rows;
    const uint32_t* slot = block.offset[ROW];
    size_t slots = (size_t)dense->counters.slots;
    switch (dense->counters.layout) {
    case COPIED: increment_block(own, COPIED, slots, slot, count, *rows, start); break;
    case PLAIN:
        if (has_runs(slot, count)) {
            add_runs(nm_kernels(job->settings.isa), own->counts, slot, *rows, start);
            return true;
        }
        increment_block(own, PLAIN, slots, slot, count, *rows, start);
        break;
    case BYTES:
        nm_reserve_carries(job, own);
        if (!job->status) increment_block(own, BYTES, slots, slot, count, *rows, start);
        break;
    case WEIGHTED:
        for (int i = 0; i < count; i++) ((int64_t*)own->counts)[slot[i]] += block.weight[i];
    }
    return false;
}

static bool can_count_directly(const Job* job, const Pass* pass, Layout layout) {
    for (int side = ROW; side <= COL; side++) {
        const Column* column = &pass->rows->side[side];
        if (!is_packed(column) || is_float(column) || column->step < 4 ||
            has_far_label(&pass->survey->span[side]))
            return false;
    }
    return (layout == COPIED || layout == PLAIN) && nm_kernels(job->settings.isa)->count_directly;
}

static int count_directly(const Job* job, const Dense* dense, uint32_t* counts, int64_t start,
                          int count) {
    DirectCount direct;
    for (int side = ROW; side <= COL; side++) {
        Column column = column_from(dense->pass->rows->side[side], start);
        direct.labels[side] = column.data;
        direct.size[side] = (int)column.step;
        direct.window[side] = pass_window(dense->pass, side);
    }
    for (int copy = 0; copy < COPIES; copy++)
        direct.copies[copy] =
            counts + (dense->counters.layout == COPIED ? copy * dense->counters.slots : 0);
    return nm_kernels(job->settings.isa)->count_directly(&direct, count);
}

/* Direct counting alternates with blocks, which take the strays and watch for runs. */
static void count_slice(Job* job, void* shared, int worker, int64_t task) {
    Dense* dense = shared;
    Counters own = dense->counters.of_worker[worker]; /* a copy, off the others' cache lines */
    if (!own.counts)
        own.counts = memset(dense->memory + worker * dense->bytes_per_worker, 0,
                            (size_t)dense->bytes_per_worker);
    int64_t start = task * SLICE, end = MIN(start + SLICE, dense->pass->rows->n);
    bool may_have_runs = dense->counters.layout == PLAIN && end - start >= BLOCK;
    while (start < end && !job->status) {
        if (dense->is_direct && !may_have_runs && end - start >= BLOCK)
            start += count_directly(job, dense, own.counts, start, (int)(end - start));
        int count = block_size(start, end);
        if (count) may_have_runs = count_block(job, dense, &own, start, count);
        start += count;
    }
    dense->counters.of_worker[worker] = own;
}

static void sink_slice(Job* job, void* shared, int worker, int64_t task) {
    Dense* dense = shared;
    int64_t end = MIN((task + 1) * SLICE, dense->counters.slots), width = dense->width;
    for (int64_t start = task * SLICE; start < end; start += STRIPE) {
        _Alignas(64) uint32_t room[STRIPE];
        Stripe stripe = {(int)MIN(STRIPE, end - start), start % width, width};
        uint32_t* counts = nm_add_counters(job, &dense->counters, start, stripe.count, room);
        nm_sink_stripe(job, &dense->sink, worker, counts, stripe, start / width);
    }
}

static void sum_counters(Job* job, Dense* dense, int64_t rows) {
    int64_t slots = dense->counters.slots;
    /* Each worker has margins of its own, which a narrow table would not repay. */
    int workers = nm_workers(job, slots, MAX(SUNK_SLOTS_PER_WORKER, 4 * (rows + dense->width)));
    nm_sink_open(job, &dense->sink, dense->pass, workers, PLAIN, MIN(slots, dense->pass->rows->n));
    nm_parallel(job, workers, divide_up(slots, SLICE), sink_slice, dense);
    nm_sink_close(job, &dense->sink);
}

static Layout layout_for(const Rows* rows, int64_t slots) {
    if (rows->counts.data) return WEIGHTED;
    if (slots > MAX_PLAIN_SLOTS) return BYTES;
    return slots <= MAX_COPIED_SLOTS && rows->n > ROWS_PER_COPIED_SLOT * slots ? COPIED : PLAIN;
}

Table* nm_count_dense(Job* job, Pass* pass) {
    int64_t n = pass->rows->n, rows = window_length(pass_window(pass, ROW));
    int64_t cols = window_length(pass_window(pass, COL)), slots = rows * cols;
    Layout layout = layout_for(pass->rows, slots);
    int64_t bytes = (int64_t)whole_lines((size_t)slots * bytes_per_slot(layout));
    int workers = nm_workers(job, n, MAX(ROWS_PER_WORKER, bytes / COUNTER_BYTES_PER_ROW));

    STACK_SCRATCH(scratch, STACK_BYTES);
    Counters of_worker[MAX_WORKERS];
    for (int worker = 0; worker < workers; worker++) of_worker[worker] = (Counters){0};
    Dense dense = {pass,
                   cols,
                   {of_worker, workers, layout, slots},
                   nm_scratch(job, &scratch, workers, (size_t)bytes),
                   .bytes_per_worker = bytes,
                   .is_direct = can_count_directly(job, pass, layout)};
    nm_parallel(job, workers, divide_up(n, SLICE), count_slice, &dense);
    nm_sort_carries(job, &dense.counters);

    Table* table = NULL;
    if (pass->sums)
        sum_counters(job, &dense, rows);
    else
        table = nm_list_counters(job, &dense.counters, rows, cols, n);
    nm_free_carries(&dense.counters);
    nm_scratch_free(&scratch);
    return table;
}
