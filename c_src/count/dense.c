#include <string.h>

#include "count/counters.h"
#include "count/strategy.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    MAX_COPIED_SLOTS = 1 << 11,
    MAX_PLAIN_SLOTS = 1 << 17,
    CARRY = UINT8_MAX,
    RUN_PROBES = 8,
};

typedef struct {
    Pass* pass;
    int64_t slots;
    Layout layout;
    Counters* counters; /* for each worker */
} Dense;

static size_t bytes_per_slot(Layout layout) {
    return layout == COPIED ? COPIES * 4 : layout == PLAIN ? 4 : layout == BYTES ? 1 : 8;
}

SPECIALISED void increment(Counters* own, Layout layout, size_t slots, const uint32_t* slot,
                           int i) {
    if (layout != BYTES) {
        uint32_t* copy = (uint32_t*)own->counts + (layout == COPIED ? i % COPIES * slots : 0);
        copy[slot[i]]++;
    } else if (RARELY(++((uint8_t*)own->counts)[slot[i]] == 0)) {
        ((uint8_t*)own->counts)[slot[i]] = 1;
        own->carries[own->carry_count++] = (Entry){slot[i], CARRY};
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

static void add_runs(const Kernels* kernels, uint32_t* counts, const uint32_t* slot) {
    _Alignas(64) uint8_t marks[BLOCK] = {[BLOCK - 1] = 1};
    int64_t ends[BLOCK], previous = -1;
    kernels->integers[INT_U32].mark(slot, BLOCK, marks);
    for (int i = 0, runs = kernels->list_marks(marks, ends); i < runs; previous = ends[i++])
        counts[slot[ends[i]]] += (uint32_t)(ends[i] - previous);
}

/* The list is allocated twice as long, for spare room. */
static void sort_carries(Job* job, Counters* own) {
    nm_sort(job, own->carries, own->carries + own->carry_capacity, own->carry_count);
    own->carry_count = nm_add_equal_keys(own->carries, own->carry_count);
}

static void make_room_for_carries(Job* job, Counters* own) {
    if (own->carry_count + BLOCK <= own->carry_capacity) return;
    if (own->carries) sort_carries(job, own);
    int64_t wanted = 2 * own->carry_count + (int64_t)4 * BLOCK;
    if (wanted <= own->carry_capacity) return;
    own->carries = nm_resize(job, own->carries, own->carry_count, 4 * wanted, sizeof(Entry));
    if (!job->status) own->carry_capacity = 2 * wanted;
}

static void count_block(Job* job, Dense* dense, Counters* own, const uint32_t* slot, int64_t start,
                        int count) {
    const Rows* rows = &dense->pass->rows;
    size_t slots = (size_t)dense->slots;
    if (dense->layout == PLAIN && has_runs(slot, count)) {
        add_runs(nm_kernels(job->settings.isa), own->counts, slot);
    } else if (dense->layout == COPIED) {
        increment_block(own, COPIED, slots, slot, count, *rows, start);
    } else if (dense->layout == PLAIN) {
        increment_block(own, PLAIN, slots, slot, count, *rows, start);
    } else if (dense->layout == BYTES) {
        make_room_for_carries(job, own);
        if (!job->status) increment_block(own, BYTES, slots, slot, count, *rows, start);
    } else {
        int64_t counts[BLOCK], *totals = own->counts;
        nm_read_counts(job, &rows->counts, start, count, &dense->pass->total, counts);
        if (job->status) return;
        for (int i = 0; i < count; i++) totals[slot[i]] += counts[i];
    }
}

static void count_slice(Job* job, void* shared, int worker, int64_t task) {
    Dense* dense = shared;
    Pass* pass = dense->pass;
    const Rows* rows = &pass->rows;
    if (atomic_load(&pass->gave_up)) return;
    Counters own = dense->counters[worker];
    if (!own.counts)
        own.counts = nm_allocate_zeroed(job, dense->slots, bytes_per_slot(dense->layout));

    int64_t start = task * SLICE, end = MIN(start + SLICE, rows->n);
    _Alignas(64) uint32_t slot[BLOCK];
    memset(slot, 0, (size_t)block_size(start, end) * sizeof slot[0]);
    for (; start < end && !job->status; start += BLOCK) {
        int count = block_size(start, end);
        if (!nm_fold_labels(job, &rows->side[ROW], start, count, pass->window[ROW], 0, slot) ||
            !nm_fold_labels(job, &rows->side[COL], start, count, pass->window[COL],
                            (uint32_t)window_length(pass->window[COL]), slot)) {
            atomic_store(&pass->gave_up, true);
            break;
        }
        count_block(job, dense, &own, slot, start, count);
    }
    dense->counters[worker] = own;
}

static Layout layout_for(const Rows* rows, int64_t slots) {
    if (rows->counts.data) return WEIGHTED;
    if (slots > MAX_PLAIN_SLOTS) return BYTES;
    return slots <= MAX_COPIED_SLOTS && rows->n > 16 * slots ? COPIED : PLAIN;
}

Table* nm_count_dense(Job* job, Pass* pass) {
    int64_t n = pass->rows.n, rows = window_length(pass->window[ROW]),
            cols = window_length(pass->window[COL]);
    Counters counters[MAX_WORKERS];
    Dense dense = {pass, rows * cols, layout_for(&pass->rows, rows * cols), counters};
    int64_t bytes = dense.slots * (int64_t)bytes_per_slot(dense.layout);
    int workers = nm_workers(job, n, MAX(ROWS_PER_WORKER, bytes / 16));
    memset(counters, 0, (size_t)workers * sizeof counters[0]);
    nm_parallel(job, workers, divide_up(n, SLICE), count_slice, &dense);

    Table* table = NULL;
    if (!atomic_load(&pass->gave_up)) {
        for (int worker = 0; worker < workers; worker++)
            if (counters[worker].carries) sort_carries(job, &counters[worker]);
        table = nm_collect(job, counters, workers, dense.layout, rows, cols, n);
    }
    for (int worker = 0; worker < workers; worker++) {
        nm_free(counters[worker].counts);
        nm_free(counters[worker].carries);
    }
    return named_by_windows(table, pass);
}
