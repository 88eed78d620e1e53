/* Dense counting: each worker has a counter for every possible pair of labels.
 *
 * A row's labels give a slot, which is incremented. That takes a cycle unless the counter is out of
 * the cache or was only just incremented; the layouts in counters.h each avoid one of the two. Rows
 * are taken in the quickest of three ways:
 *
 *   as runs, with one addition each, while the runs are long enough;
 *   directly, by a kernel that makes slots and increments them at once, for the usual types;
 *   in blocks, which suit any type and layout, and set strays aside.
 *
 * The workers' counters are then added up, and either listed as cells or passed to a sink. The
 * figures below are from a Zen 3. */
#include <string.h>

#include "count/runs.h"
#include "count/sink.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 14,
    /* A thread takes 0.1 ms to start and end: as long as this many rows, or as clearing and adding
     * up its counters if they have 16 bytes for each row; or as sinking this many slots. */
    ROWS_PER_WORKER = 1 << 18,
    COUNTER_BYTES_PER_ROW = 16,
    SUNK_SLOTS_PER_WORKER = 1 << 18,
    /* With 40% of the rows in one cell, copies are 1.7 to 2.2 times as quick. Without such a cell
     * they cost nothing while they fit the first cache, and 15% at 10,000 slots. */
    MAX_COPIED_SLOTS = 1 << 11,
    MAX_COPIED_SLOTS_FOR_GIANT = 1 << 15,
    ROWS_PER_COPIED_SLOT = 16, /* to repay clearing them */
    /* Runs repay from this mean length; or from the second, against direct counting in copies,
     * which equal rows do not slow. A short probe looks for them after so many rows. */
    SHORTEST_RUNS = 4,
    SHORTEST_RUNS_AGAINST_COPIES = 16,
    PROBE_LENGTH = 65,
    ROWS_PER_PROBE = 1 << 13,
    STACK_BYTES = 1 << 13,
};

/* Of the survey's concentration: about that of a cluster with a third of the items. */
static const double GIANT = 0.1;

typedef struct {
    Pass* pass;
    int64_t width;
    CounterSet counters;
    char* memory; /* for each worker's counters, which it clears itself */
    int64_t bytes_per_worker;
    bool takes_runs, is_direct;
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

static void count_block(Job* job, Dense* dense, Counters* own, int64_t start, int count) {
    Block block;
    count = nm_read_block(job, dense->pass, start, count, (uint32_t)dense->width, &block);
    const Rows* rows = dense->pass->rows;
    const uint32_t* slot = block.offset[ROW];
    size_t slots = (size_t)dense->counters.slots;
    switch (dense->counters.layout) {
    case COPIED: increment_block(own, COPIED, slots, slot, count, *rows, start); break;
    case PLAIN: increment_block(own, PLAIN, slots, slot, count, *rows, start); break;
    case BYTES:
        nm_reserve_carries(job, own);
        if (!job->status) increment_block(own, BYTES, slots, slot, count, *rows, start);
        break;
    case WEIGHTED:
        for (int i = 0; i < count; i++) ((int64_t*)own->counts)[slot[i]] += block.weight[i];
    }
}

/* Returns how many rows it took: it stops short of a stray. */
SPECIALISED int add_runs(const Dense* dense, const Runs* runs, uint32_t* counts, size_t size) {
    Window rows = pass_window(dense->pass, ROW), cols = pass_window(dense->pass, COL);
    RunLabels row_labels = run_labels(runs, ROW, size), col_labels = run_labels(runs, COL, size);
    int64_t previous = -1;
    for (int word = 0; word < MARK_WORDS; word++) {
        prefetch_word(row_labels, col_labels, word);
        for (uint64_t bits = runs->ends[word]; bits; bits &= bits - 1) {
            int64_t last = (int64_t)word * 64 + lowest_bit(bits);
            uint64_t row = (uint64_t)label_at(row_labels, last) - (uint64_t)rows.base;
            uint64_t col = (uint64_t)label_at(col_labels, last) - (uint64_t)cols.base;
            if (RARELY(row > rows.last || col > cols.last)) return (int)previous + 1;
            counts[row * (cols.last + 1) + col] += (uint32_t)(last - previous);
            previous = last;
        }
    }
    return (int)previous + 1;
}

/* Returns the row where it stopped: at a stray, or after a block whose runs are far too short. */
static int64_t count_runs(Job* job, const Dense* dense, uint32_t* counts, int64_t start,
                          int64_t end) {
    const Rows* rows = dense->pass->rows;
    bool is_quick = dense->is_direct && dense->counters.layout == COPIED;
    int shortest = is_quick ? SHORTEST_RUNS_AGAINST_COPIES : SHORTEST_RUNS;
    if (end - start < BLOCK || nm_change_rate(job, rows, start, PROBE_LENGTH) * shortest > 1)
        return start;
    while (start < end) {
        Runs runs;
        int count = block_size(start, end);
        nm_find_runs(job, rows, start, count, &runs);
        int taken = WITH_LABEL_SIZE(&runs, add_runs, dense, &runs, counts);
        start += taken;
        if (taken < count || runs.count * shortest > 2 * count) break;
    }
    return start;
}

static bool has_plain_counters_and_labels(const Pass* pass, Layout layout) {
    const Span* span = pass->survey->span;
    return (layout == COPIED || layout == PLAIN) && !has_far_label(&span[ROW]) &&
           !has_far_label(&span[COL]);
}

static bool can_count_directly(const Job* job, const Rows* rows) {
    for (int side = ROW; side <= COL; side++) {
        const Column* column = &rows->side[side];
        if (!is_packed(column) || is_float(column) || column->step < 4) return false;
    }
    return nm_kernels(job->settings.isa)->count_directly != NULL;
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

static void count_slice(Job* job, void* shared, int worker, int64_t task) {
    Dense* dense = shared;
    Counters own = dense->counters.of_worker[worker]; /* a copy, off the others' cache lines */
    if (!own.counts)
        own.counts = memset(dense->memory + worker * dense->bytes_per_worker, 0,
                            (size_t)dense->bytes_per_worker);
    int64_t start = task * SLICE, end = MIN(start + SLICE, dense->pass->rows->n);
    while (start < end && !job->status) {
        if (dense->takes_runs) start = count_runs(job, dense, own.counts, start, end);
        int64_t next_probe = MIN(start + ROWS_PER_PROBE, end);
        if (dense->is_direct && next_probe - start >= BLOCK / 2)
            start += count_directly(job, dense, own.counts, start, (int)(next_probe - start));
        for (; start < next_probe; start = MIN(start + BLOCK, next_probe))
            count_block(job, dense, &own, start, block_size(start, next_probe));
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

static Layout layout_for(const Survey* survey, int64_t slots) {
    if (survey->is_weighted) return WEIGHTED;
    if (slots > CACHED_SLOTS) return BYTES;
    bool has_giant = MIN(survey->concentration[ROW], survey->concentration[COL]) > GIANT;
    int64_t most = has_giant ? MAX_COPIED_SLOTS_FOR_GIANT : MAX_COPIED_SLOTS;
    return slots <= most && survey->n > ROWS_PER_COPIED_SLOT * slots ? COPIED : PLAIN;
}

Table* nm_count_dense(Job* job, Pass* pass) {
    int64_t n = pass->rows->n, rows = window_length(pass_window(pass, ROW));
    int64_t cols = window_length(pass_window(pass, COL)), slots = rows * cols;
    Layout layout = layout_for(pass->survey, slots);
    int64_t bytes = (int64_t)whole_lines((size_t)slots * bytes_per_slot(layout));
    int workers = nm_workers(job, n, MAX(ROWS_PER_WORKER, bytes / COUNTER_BYTES_PER_ROW));

    STACK_SCRATCH(scratch, STACK_BYTES);
    Counters of_worker[MAX_WORKERS];
    for (int worker = 0; worker < workers; worker++) of_worker[worker] = (Counters){0};
    bool is_plain = has_plain_counters_and_labels(pass, layout);
    Dense dense = {pass,
                   cols,
                   {of_worker, workers, layout, slots},
                   nm_scratch(job, &scratch, workers, (size_t)bytes),
                   .bytes_per_worker = bytes,
                   .takes_runs = is_plain,
                   .is_direct = is_plain && can_count_directly(job, pass->rows)};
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
