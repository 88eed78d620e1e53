/* Listing the cells of a dense matrix of counts.
 *
 * Workers take stripes of it. Each marks the slots that are filled, learns from the stripe before
 * where its cells go, and writes them there; so an empty stretch costs only vector instructions. */
#include <string.h>

#include "count/counters.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLOTS_PER_WORKER = 1 << 16,
    /* From this width, and where most slots may be filled, adding up the margins as vectors beats
     * adding the cells later. */
    LONG_ROW = 16,
};

typedef struct {
    const CounterSet* counters;
    const Matrix* matrix; /* instead of those */
    _Atomic int64_t total;
    int64_t slots, width;
    Table* table;
    Appender cells;
    /* Each worker's sizes of the columns and then the rows; NULL leaves them to nm_table_seal. */
    int64_t* margins;
    int64_t margins_length;
} Listing;

static void read_counters(Job* job, const CounterSet* set, int64_t start, int count,
                          int64_t* restrict out) {
    if (set->layout != WEIGHTED) {
        _Alignas(64) uint32_t room[STRIPE];
        const uint32_t* sums = nm_add_counters(job, set, start, count, room);
        nm_kernels(job->settings.isa)->integers[INT_U32].widen(sums, count, out);
        return;
    }
    memset(out, 0, (size_t)count * sizeof *out);
    for (const Counters* own = set->of_worker; own < set->of_worker + set->workers; own++)
        for (int i = 0; own->counts && i < count; i++)
            out[i] += ((const int64_t*)own->counts)[start + i];
}

static void read_matrix(Job* job, Listing* listing, int64_t start, int count, int64_t* out) {
    const Matrix* matrix = listing->matrix;
    bool is_one_run =
        (uint64_t)matrix->row_step == (uint64_t)matrix->cols * (uint64_t)matrix->first_row.step;
    for (int done = 0, size; done < count; done += size) {
        int64_t row = (start + done) / matrix->cols, col = (start + done) % matrix->cols;
        Column line = matrix->first_row;
        line.data += row * matrix->row_step;
        size = block_size(done, is_one_run ? count : MIN(count, done + matrix->cols - col));
        nm_read_counts(job, &line, col, size, &listing->total, out + done);
    }
}

static void write_cells(const int64_t* counts, const uint64_t* marks, Stripe stripe, uint32_t row,
                        Cell* out) {
    int64_t row_start = -stripe.column;
    for (int first = 0; first < stripe.count; first += 64)
        for (uint64_t bits = marks[first / 64]; bits; bits &= bits - 1) {
            int64_t slot = first + lowest_bit(bits);
            for (; slot - row_start >= stripe.width; row++) row_start += stripe.width;
            *out++ = (Cell){{row, (uint32_t)(slot - row_start)}, counts[slot]};
        }
}

static void list_stripe(Job* job, void* shared, int worker, int64_t task) {
    Listing* listing = shared;
    const Kernels* kernels = nm_kernels(job->settings.isa);
    int64_t start = task * STRIPE, width = listing->width, row = start / width;
    Stripe stripe = {(int)MIN(STRIPE, listing->slots - start), start % width, width};
    _Alignas(64) int64_t counts[STRIPE];
    if (listing->matrix)
        read_matrix(job, listing, start, stripe.count, counts);
    else
        read_counters(job, listing->counters, start, stripe.count, counts);
    if (job->status) return;

    uint64_t marks[STRIPE / 64] = {0};
    kernels->mark_filled(counts, sizeof *counts, stripe.count, marks);
    int64_t filled = 0;
    for (int first = 0; first < stripe.count; first += 64) filled += count_bits(marks[first / 64]);
    int64_t place = nm_append_in_order(job, &listing->cells, task, filled);
    if (place < 0) return;
    if (listing->margins) {
        int64_t* cols = listing->margins + worker * listing->margins_length;
        kernels->add_margins_i64(counts, stripe, cols + width + row, cols);
    }
    write_cells(counts, marks, stripe, (uint32_t)row, listing->table->cells + place);
}

static Table* list(Job* job, Listing* listing, int64_t rows, int64_t cols, int64_t n) {
    listing->slots = rows * cols;
    listing->width = cols;
    int64_t capacity = MIN(listing->slots, n), length = rows + cols;
    Table* table = listing->table = nm_table_create(job, rows, cols, capacity);
    int workers = nm_workers(job, listing->slots, SLOTS_PER_WORKER);
    if (n >= listing->slots && cols >= LONG_ROW && rows >= workers) {
        listing->margins_length = length;
        listing->margins = nm_allocate_zeroed(job, workers * length, sizeof(int64_t));
    }
    nm_parallel(job, workers, divide_up(listing->slots, STRIPE), list_stripe, listing);
    int64_t* margins = listing->margins;
    if (!margins) return nm_table_seal(job, table, listing->cells.size, capacity);

    for (int worker = 1; worker < workers; worker++)
        for (int64_t i = 0; i < length; i++) margins[i] += margins[worker * length + i];
    const int64_t* sizes[2] = {margins + cols, margins};
    table = nm_table_seal_with(job, table, listing->cells.size, capacity, sizes);
    nm_free(margins);
    return table;
}

Table* nm_list_counters(Job* job, const CounterSet* set, int64_t rows, int64_t cols, int64_t n) {
    return list(job, &(Listing){.counters = set}, rows, cols, n);
}

Table* nm_list_matrix(Job* job, const Matrix* matrix) {
    return list(job, &(Listing){.matrix = matrix}, matrix->rows, matrix->cols, INT64_MAX);
}
