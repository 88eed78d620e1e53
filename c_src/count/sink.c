/* Each worker adds its cells to margins of its own, and their counts to a census. At the end the
 * margins are added up and go through a census too.
 *
 * A dropped cell is emptied first. A cell or a cluster of noise is emptied just before its census:
 * it is singletons, which hold no pairs, and a tally makes up the missing items with those. */
#include "count/sink.h"

#include "support/assert.h"
#include "support/parallel.h"

enum {
    ENTRIES_PER_WORKER = 1 << 18, /* about 0.1 ms of work: what a thread takes to start and end */
    PREFETCH_AHEAD = 16,
};

static void open_census(Job* job, const Sink* sink, Census* census, int64_t most_sizes) {
    census->ordered_pairs = 0;
    if (sink->sums->wants_tallies)
        census->tallier = nm_tallier(job, sink->sums->scratch, most_sizes, sink->most_items);
}

static void take_census(Job* job, const Sink* sink, Census* census, const uint32_t* sizes,
                        int count) {
    census->ordered_pairs += nm_kernels(job->settings.isa)->ordered_pairs(sizes, count);
    if (!sink->sums->wants_tallies) return;
    Tallier own = census->tallier; /* a copy, which stores to the counters cannot alias */
    uint64_t filled[STRIPE / 64];
    nm_kernels(job->settings.isa)->mark_filled(sizes, sizeof *sizes, count, filled);
    for (int first = 0, taken = 0; first < count; first += 64)
        for (uint64_t bits = filled[first / 64]; bits; bits &= bits - 1)
            tally_size(&own, sizes[first + lowest_bit(bits)], taken++);
    census->tallier = own;
}

static bool has_role(const Sink* sink, Role role) { return sink->roles_found >> role & 1; }

static void empty_in_line(uint32_t* restrict sizes, const uint8_t* restrict role_at, int64_t count,
                          Role role) {
    for (int64_t i = 0; i < count; i++) sizes[i] = role_at[i] == role ? 0 : sizes[i];
}

static void empty_in_stripe(const Sink* sink, uint32_t* counts, Stripe stripe, int64_t row,
                            Role role) {
    if (!has_role(sink, role)) return;
    for (int64_t left = stripe.count, column = stripe.column; left > 0; column = 0, row++) {
        int64_t length = MIN(left, stripe.width - column);
        if (sink->role_at[ROW][row] == role)
            for (int64_t i = 0; i < length; i++) counts[i] = 0;
        else
            empty_in_line(counts, sink->role_at[COL] + column, length, role);
        counts += length;
        left -= length;
    }
}

void nm_sink_stripe(Job* job, Sink* sink, int worker, uint32_t* counts, Stripe stripe,
                    int64_t row) {
    ASSERT(sink->margins[ROW].layout == PLAIN && worker < sink->margins[ROW].workers);
    uint32_t* rows = sink->margins[ROW].of_worker[worker].counts;
    uint32_t* cols = sink->margins[COL].of_worker[worker].counts;
    empty_in_stripe(sink, counts, stripe, row, ROLE_DROPPED);
    nm_kernels(job->settings.isa)->add_margins(counts, stripe, rows + row, cols);
    empty_in_stripe(sink, counts, stripe, row, ROLE_NOISE);
    take_census(job, sink, &sink->cells[worker], counts, stripe.count);
}

static void empty_in_cells(const Sink* sink, Entry* cells, int count, KeyFormat format, Role role) {
    if (!has_role(sink, role)) return;
    const uint8_t *high = sink->role_at[format.high], *low = sink->role_at[!format.high];
    uint64_t low_mask = (UINT64_C(1) << format.low_bits) - 1;
    for (int i = 0; i < count; i++) {
        uint64_t key = cells[i].key;
        bool is_kept = (high[key >> format.low_bits] != role) & (low[key & low_mask] != role);
        cells[i].value &= -(int64_t)is_kept;
    }
}

SPECIALISED void add_to_margins(Counters* high_side, Counters* low_side, const Entry* cells,
                                int count, int low_bits, Layout layout) {
    Counters high = *high_side, low = *low_side; /* copies, which stores cannot alias */
    uint64_t low_mask = (UINT64_C(1) << low_bits) - 1;
    for (int i = 0; i < count; i++) {
        Entry cell = cells[i];
        if (layout == BYTES) {
            PREFETCH((char*)low.counts +
                     (cells[MIN(i + PREFETCH_AHEAD, count - 1)].key & low_mask));
            add_to_byte(&high, (size_t)(cell.key >> low_bits), cell.value);
            add_to_byte(&low, (size_t)(cell.key & low_mask), cell.value);
        } else {
            ((uint32_t*)high.counts)[cell.key >> low_bits] += (uint32_t)cell.value;
            ((uint32_t*)low.counts)[cell.key & low_mask] += (uint32_t)cell.value;
        }
    }
    high_side->carry_count = high.carry_count;
    low_side->carry_count = low.carry_count;
}

void nm_sink_cells(Job* job, Sink* sink, int worker, Entry* cells, int64_t count,
                   KeyFormat format) {
    ASSERT(worker < sink->margins[ROW].workers);
    Counters* high = &sink->margins[format.high].of_worker[worker];
    Counters* low = &sink->margins[!format.high].of_worker[worker];
    for (int64_t start = 0; start < count && !should_stop_at(job, start + BLOCK - 1);
         start += BLOCK) {
        Entry* block = cells + start;
        int size = block_size(start, count);
        empty_in_cells(sink, block, size, format, ROLE_DROPPED);
        if (sink->margins[ROW].layout == BYTES) {
            nm_reserve_carries(job, high);
            nm_reserve_carries(job, low);
            if (job->status) return;
            add_to_margins(high, low, block, size, format.low_bits, BYTES);
        } else {
            add_to_margins(high, low, block, size, format.low_bits, PLAIN);
        }
        empty_in_cells(sink, block, size, format, ROLE_NOISE);
        uint32_t counts[BLOCK];
        for (int i = 0; i < size; i++) counts[i] = (uint32_t)block[i].value;
        take_census(job, sink, &sink->cells[worker], counts, size);
    }
}

/* The labels of a window, as far as looking them up goes. */
static Axis axis_of(const Pass* pass, int side) {
    Window window = pass_window(pass, side);
    int64_t length = window_length(window);
    return (Axis){
        .length = length, .named = length, .base = window.base, .labels = pass->labels[side]};
}

/* A stray's other label may lie within its window. */
static void take_strays(Job* job, Sink* sink, const Pass* pass, const Table* strays) {
    const Axis windows[2] = {axis_of(pass, ROW), axis_of(pass, COL)};
    for (int64_t k = 0; k < strays->cell_count && !job->status && !should_stop_at(job, k); k++) {
        Cell cell = strays->cells[k];
        int64_t entry[2];
        for (int side = ROW; side <= COL; side++) {
            entry[side] =
                nm_axis_find(&windows[side], axis_label(&strays->axis[side], cell.at[side]));
            if (entry[side] < 0) entry[side] = windows[side].length + cell.at[side];
        }
        Entry keyed = {(uint64_t)entry[ROW] << 32 | (uint64_t)entry[COL], cell.count};
        nm_sink_cells(job, sink, 0, &keyed, 1, (KeyFormat){ROW, 32});
    }
}

static void mark_places(Sink* sink, const Places* places, LabelSet labels, Role role,
                        uint8_t* role_at) {
    for (int i = 0; i < labels.count; i++)
        role_at[nm_find_place(places, labels.labels[i])] = (uint8_t)role;
    if (labels.count) sink->roles_found |= 1U << role;
}

static void mark_roles(Job* job, Sink* sink, const Pass* pass, const Table* strays) {
    const Roles* roles = sink->sums->roles;
    nm_check_roles(job, roles);
    for (int side = ROW; side <= COL; side++) {
        uint8_t* role_at =
            nm_scratch_zeroed(job, sink->sums->scratch, sink->margins[side].slots, 1);
        if (!role_at) return;
        Axis window = axis_of(pass, side);
        if (pass->places[side]) {
            mark_places(sink, pass->places[side], roles->noise[side], ROLE_NOISE, role_at);
            mark_places(sink, pass->places[side], roles->drop[side], ROLE_DROPPED, role_at);
        } else {
            sink->roles_found |= nm_mark_roles(roles, side, &window, role_at);
        }
        if (strays)
            sink->roles_found |=
                nm_mark_roles(roles, side, &strays->axis[side], role_at + window.length);
        sink->role_at[side] = role_at;
    }
}

static CounterSet open_margin(Job* job, Scratch* scratch, int workers, Layout layout,
                              int64_t length) {
    Counters* of_worker = nm_scratch(job, scratch, workers, sizeof *of_worker);
    size_t bytes = whole_lines((size_t)length * bytes_per_slot(layout));
    char* memory = nm_scratch_zeroed(job, scratch, workers, bytes);
    for (int worker = 0; memory && worker < workers; worker++)
        of_worker[worker] = (Counters){.counts = memory + (size_t)worker * bytes};
    return (CounterSet){of_worker, memory ? workers : 0, layout, length};
}

void nm_sink_open(Job* job, Sink* sink, Pass* pass, int workers, Layout margins,
                  int64_t most_cells) {
    Table* strays = pass->takes_strays ? nm_take_strays(job, pass) : NULL;
    Scratch* scratch = pass->sums->scratch;
    *sink = (Sink){.sums = pass->sums, .most_items = pass->rows->n};
    for (int side = ROW; side <= COL; side++) {
        int64_t length =
            window_length(pass_window(pass, side)) + (strays ? strays->axis[side].length : 0);
        sink->margins[side] = open_margin(job, scratch, workers, margins, length);
    }
    if (strays) most_cells += strays->cell_count;
    sink->cells = nm_scratch(job, scratch, workers, sizeof *sink->cells);
    for (int worker = 0; sink->cells && worker < workers; worker++)
        open_census(job, sink, &sink->cells[worker], most_cells);
    if (!roles_are_empty(sink->sums->roles)) mark_roles(job, sink, pass, strays);
    if (strays) take_strays(job, sink, pass, strays);
    nm_table_release(strays);
}

typedef struct {
    Census sides[2];
    const Sink* sink;
    int64_t n;
} Closing;

static void close_margin(Job* job, void* shared, int worker, int64_t side) {
    (void)worker;
    Closing* closing = shared;
    const Sink* sink = closing->sink;
    const CounterSet* margin = &sink->margins[side];
    nm_sort_carries(job, margin);
    uint32_t items = 0;
    for (int64_t start = 0; start < margin->slots && !job->status; start += STRIPE) {
        _Alignas(64) uint32_t room[STRIPE];
        int count = (int)MIN(STRIPE, margin->slots - start);
        uint32_t* sizes = nm_add_counters(job, margin, start, count, room);
        for (int i = 0; side == ROW && i < count; i++) items += sizes[i];
        if (has_role(sink, ROLE_NOISE))
            empty_in_line(sizes, sink->role_at[side] + start, count, ROLE_NOISE);
        take_census(job, sink, &closing->sides[side], sizes, count);
        (void)should_stop_at(job, start + STRIPE - 1);
    }
    if (side == ROW) closing->n = items;
}

static void fill_sums(Job* job, Sink* sink) {
    Closing closing;
    closing.sink = sink;
    for (int side = ROW; side <= COL; side++)
        open_census(job, sink, &closing.sides[side], sink->margins[side].slots);
    int64_t entries = sink->margins[ROW].slots + sink->margins[COL].slots;
    nm_parallel(job, nm_workers(job, entries, ENTRIES_PER_WORKER), 2, close_margin, &closing);
    if (job->status) return;

    Sums* sums = sink->sums;
    for (int worker = 1; worker < sink->margins[ROW].workers; worker++) {
        sink->cells->ordered_pairs += sink->cells[worker].ordered_pairs;
        if (sums->wants_tallies)
            nm_tallier_merge(&sink->cells->tallier, &sink->cells[worker].tallier);
    }
    sums->n = closing.n;
    ASSERT(sums->n <= sink->most_items);
    for (int list = ROW; list <= CELLS; list++) {
        Census* census = list == CELLS ? sink->cells : &closing.sides[list];
        sums->pairs[list] = census->ordered_pairs / 2;
        if (sums->wants_tallies)
            sums->tallies[list] = nm_tallier_finish(job, &census->tallier, sums->n);
    }
    ASSERT(sums->pairs[CELLS] <= MIN(sums->pairs[ROW], sums->pairs[COL]));
}

void nm_sink_close(Job* job, Sink* sink) {
    if (!job->status) fill_sums(job, sink);
    for (int side = ROW; side <= COL; side++) nm_free_carries(&sink->margins[side]);
}
