/* Listing the cells of a dense matrix of counts.
 *
 * Workers take stripes of it. Each marks the slots that are filled, learns from the stripe before
 * where its cells go, and writes them there; so an empty stretch costs only vector instructions.
 * The margins and the pairs are added up on the way, which spares reading the cells again. */
#include <string.h>

#include "count/counters.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLOTS_PER_WORKER = 1 << 17, /* 0.1 to 0.2 ms of work: what a thread takes to start and end */
    STACK_BYTES = 1 << 10,
};

typedef struct {
    const CounterSet* counters;
    const Matrix* matrix; /* instead of those */
    _Atomic int64_t total;
    int64_t rows, cols;
    Table* table;
    Appender cells;
    int64_t* margins;               /* each worker's sizes of the rows and then of the columns */
    _Atomic uint64_t ordered_pairs; /* which may wrap above 2^32 items */
} Listing;

static void read_weighted(const CounterSet* set, int64_t start, int count, int64_t* restrict out) {
    memset(out, 0, (size_t)count * sizeof *out);
    for (const Counters* own = set->of_worker; own < set->of_worker + set->workers; own++)
        for (int i = 0; own->counts && i < count; i++)
            out[i] += ((const int64_t*)own->counts)[start + i];
}

static bool is_one_run(const Matrix* matrix) {
    return (uint64_t)matrix->row_step == (uint64_t)matrix->cols * (uint64_t)matrix->first_row.step;
}

static void read_matrix(Job* job, Listing* listing, int64_t start, int count, int64_t* out) {
    const Matrix* matrix = listing->matrix;
    for (int done = 0, size; done < count; done += size) {
        int64_t row = (start + done) / matrix->cols, col = (start + done) % matrix->cols;
        Column line = matrix->first_row;
        line.data += row * matrix->row_step;
        size = block_size(done, is_one_run(matrix) ? count : MIN(count, done + matrix->cols - col));
        nm_read_counts(job, &line, col, size, &listing->total, out + done);
    }
}

/* As a GPU's counters are. They need no check: none is negative, and so few cannot total too much.
 */
static bool is_ready(const Matrix* matrix) {
    return matrix->first_row.dtype == N4M_DTYPE_U32 && is_packed(&matrix->first_row) &&
           is_one_run(matrix) && matrix->rows * matrix->cols <= MAX_ITEMS >> 32;
}

/* The counts are uint32_t or int64_t, of `size` bytes. */
SPECIALISED void list_counts(Job* job, Listing* listing, int worker, int64_t task,
                             const void* counts, size_t size, int count) {
    uint64_t marks[STRIPE / 64];
    int filled = nm_kernels(job->settings.isa)->mark_filled(counts, size, count, marks);
    int64_t place = nm_append_in_order(job, &listing->cells, task, filled);
    if (place < 0) return;

    Cell* out = listing->table->cells + place;
    int64_t width = listing->cols, row = task * STRIPE / width,
            row_start = row * width - task * STRIPE;
    int64_t *row_sizes = listing->margins + worker * (listing->rows + width),
            *col_sizes = row_sizes + listing->rows;
    int64_t in_row = 0;
    uint64_t ordered_pairs = 0;
    for (int64_t first = 0; first < count; first += 64)
        for (uint64_t bits = marks[first / 64]; bits; bits &= bits - 1) {
            int64_t slot = first + lowest_bit(bits);
            for (; RARELY(slot - row_start >= width); row_start += width, in_row = 0)
                row_sizes[row++] += in_row;
            int64_t items =
                size == 4 ? ((const uint32_t*)counts)[slot] : ((const int64_t*)counts)[slot];
            *out++ = (Cell){{(uint32_t)row, (uint32_t)(slot - row_start)}, items};
            col_sizes[slot - row_start] += items;
            in_row += items;
            ordered_pairs += (uint64_t)items * (uint64_t)(items - 1);
        }
    row_sizes[row] += in_row;
    atomic_fetch_add(&listing->ordered_pairs, ordered_pairs);
}

static void list_stripe(Job* job, void* shared, int worker, int64_t task) {
    Listing* listing = shared;
    int64_t start = task * STRIPE;
    int count = (int)MIN(STRIPE, listing->rows * listing->cols - start);
    _Alignas(64) union {
        uint32_t narrow[STRIPE];
        int64_t wide[STRIPE];
    } room;
    const Matrix* matrix = listing->matrix;
    const uint32_t* narrow = NULL;
    if (matrix && is_ready(matrix)) /* a copy, which cannot change between marking and listing */
        narrow = memcpy(room.narrow, column_from(matrix->first_row, start).data,
                        (size_t)count * sizeof *narrow);
    else if (matrix)
        read_matrix(job, listing, start, count, room.wide);
    else if (listing->counters->layout == WEIGHTED)
        read_weighted(listing->counters, start, count, room.wide);
    else
        narrow = nm_add_counters(job, listing->counters, start, count, room.narrow);

    if (narrow)
        list_counts(job, listing, worker, task, narrow, sizeof *narrow, count);
    else if (!job->status)
        list_counts(job, listing, worker, task, room.wide, sizeof room.wide[0], count);
}

static Table* list(Job* job, Listing* listing, int64_t n) {
    int64_t slots = listing->rows * listing->cols, length = listing->rows + listing->cols;
    int64_t capacity = MIN(slots, n);
    Table* table = listing->table = nm_table_create(job, listing->rows, listing->cols, capacity);
    /* Each worker has margins of its own, which a narrow table would not repay. */
    int workers = nm_workers(job, slots, MAX(SLOTS_PER_WORKER, 4 * length));
    STACK_SCRATCH(scratch, STACK_BYTES);
    int64_t* margins = listing->margins =
        nm_scratch_zeroed(job, &scratch, workers * length, sizeof *margins);
    nm_parallel(job, workers, divide_up(slots, STRIPE), list_stripe, listing);
    for (int worker = 1; margins && worker < workers; worker++)
        for (int64_t i = 0; i < length; i++) margins[i] += margins[worker * length + i];
    const int64_t* sizes[2] = {margins, margins ? margins + listing->rows : NULL};
    table = nm_table_seal_with(job, table, listing->cells.size, capacity, sizes);
    if (table && table->n <= UINT32_MAX) table->pairs_in_cells = listing->ordered_pairs / 2;
    nm_scratch_free(&scratch);
    return table;
}

Table* nm_list_counters(Job* job, const CounterSet* set, int64_t rows, int64_t cols, int64_t n) {
    return list(job, &(Listing){.counters = set, .rows = rows, .cols = cols}, n);
}

Table* nm_list_matrix(Job* job, const Matrix* matrix) {
    return list(job, &(Listing){.matrix = matrix, .rows = matrix->rows, .cols = matrix->cols},
                INT64_MAX);
}
