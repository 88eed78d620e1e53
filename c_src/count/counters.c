#include "count/counters.h"

#include <string.h>

#include "support/memory.h"
#include "support/parallel.h"

enum { STRIPE = 1 << 12, SLOTS_PER_WORKER = 1 << 16, LONG_ROW = 16 };

typedef struct {
    const Counters* sets;
    int set_count;
    Layout layout;
    const Matrix* matrix; /* instead of those */
    _Atomic int64_t total;
    int64_t slots, width;
    Table* table;
    Appender cells;
    /* Each worker's sizes of the columns and then the rows; NULL leaves them to nm_table_seal. */
    int64_t* margins;
    int64_t margins_length;
} Collector;

static void add_carries(const Counters* own, int64_t start, int count, int64_t* sum) {
    int64_t low = 0, high = own->carry_count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if ((int64_t)own->carries[middle].key < start)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < own->carry_count && (int64_t)own->carries[low].key < start + count; low++)
        sum[(int64_t)own->carries[low].key - start] += own->carries[low].value;
}

static void add_counters(const Collector* c, int64_t start, int count, int64_t* restrict sum) {
    memset(sum, 0, (size_t)count * sizeof *sum);
    for (const Counters* own = c->sets; own < c->sets + c->set_count; own++) {
        if (!own->counts) continue;
        if (c->layout == WEIGHTED) {
            for (int i = 0; i < count; i++) sum[i] += ((const int64_t*)own->counts)[start + i];
        } else if (c->layout == BYTES) {
            for (int i = 0; i < count; i++) sum[i] += ((const uint8_t*)own->counts)[start + i];
            add_carries(own, start, count, sum);
        } else {
            for (int copy = 0; copy < (c->layout == COPIED ? COPIES : 1); copy++)
                for (int i = 0; i < count; i++)
                    sum[i] += ((const uint32_t*)own->counts)[copy * c->slots + start + i];
        }
    }
}

static void read_matrix(Job* job, Collector* c, int64_t start, int count, int64_t* out) {
    const Matrix* matrix = c->matrix;
    bool is_one_run =
        (uint64_t)matrix->row_step == (uint64_t)matrix->cols * (uint64_t)matrix->first_row.step;
    for (int done = 0, size; done < count; done += size) {
        int64_t row = (start + done) / c->width, col = (start + done) % c->width;
        Column line = matrix->first_row;
        line.data += row * matrix->row_step;
        size = block_size(done, is_one_run ? count : MIN(count, done + c->width - col));
        nm_read_counts(job, &line, col, size, &c->total, out + done);
    }
}

static void add_to_margins(const Collector* c, int64_t start, int count, const int64_t* sum,
                           int64_t* restrict margins) {
    int64_t row = start / c->width, col = start % c->width;
    for (int64_t i = 0; i < count; row++, col = 0) {
        int64_t total = 0;
        for (int64_t end = MIN(count, i + c->width - col); i < end; i++, col++) {
            total += sum[i];
            margins[col] += sum[i];
        }
        margins[c->width + row] += total;
    }
}

static void collect_stripe(Job* job, void* shared, int worker, int64_t task) {
    Collector* c = shared;
    int64_t start = task * STRIPE, sum[STRIPE], nonzero = 0;
    int count = (int)MIN(STRIPE, c->slots - start);
    if (c->matrix)
        read_matrix(job, c, start, count, sum);
    else
        add_counters(c, start, count, sum);
    if (job->status) return;
    for (int i = 0; i < count; i++) nonzero += (int64_t)((0 - (uint64_t)sum[i]) >> 63);
    int64_t place = nm_append_in_order(job, &c->cells, task, nonzero);
    if (place < 0) return;
    if (c->margins) add_to_margins(c, start, count, sum, c->margins + worker * c->margins_length);

    /* Every slot is written, and the next overwrites an empty one; so the last must be filled. */
    while (count > 0 && sum[count - 1] == 0) count--;
    Cell* out = c->table->cells + place;
    uint32_t row = (uint32_t)(start / c->width), col = (uint32_t)(start % c->width);
    for (int i = 0; i < count; row++, col = 0)
        for (int end = (int)MIN(count, i + c->width - col); i < end; i++, col++) {
            *out = (Cell){{row, col}, sum[i]};
            out += sum[i] != 0;
        }
}

static Table* collect(Job* job, Collector* c, int64_t rows, int64_t cols, int64_t n) {
    c->slots = rows * cols;
    c->width = cols;
    int64_t capacity = MIN(c->slots, n);
    c->table = nm_table_create(job, rows, cols, capacity);
    int workers = nm_workers(job, c->slots, SLOTS_PER_WORKER);
    /* Where most slots may be filled, adding them as vectors beats adding the cells later. */
    if (n >= c->slots && cols >= LONG_ROW && rows >= workers) {
        c->margins_length = rows + cols;
        c->margins = nm_allocate_zeroed(job, workers * c->margins_length, sizeof(int64_t));
    }
    nm_parallel(job, workers, divide_up(c->slots, STRIPE), collect_stripe, c);
    if (!c->margins) return nm_table_seal(job, c->table, c->cells.size, capacity);

    for (int worker = 1; worker < workers; worker++)
        for (int64_t i = 0; i < c->margins_length; i++)
            c->margins[i] += c->margins[worker * c->margins_length + i];
    const int64_t* sizes[2] = {c->margins + cols, c->margins};
    Table* table = nm_table_seal_with(job, c->table, c->cells.size, capacity, sizes);
    nm_free(c->margins);
    return table;
}

Table* nm_collect(Job* job, const Counters* sets, int set_count, Layout layout, int64_t rows,
                  int64_t cols, int64_t n) {
    return collect(job, &(Collector){.sets = sets, .set_count = set_count, .layout = layout}, rows,
                   cols, n);
}

Table* nm_collect_matrix(Job* job, const Matrix* matrix) {
    return collect(job, &(Collector){.matrix = matrix}, matrix->rows, matrix->cols, INT64_MAX);
}
