#include "table/table.h"

#include <string.h>

#include "support/memory.h"
#include "support/parallel.h"

enum {
    CELLS_PER_WORKER = 1
        << 17,                /* 0.3 ms of work, three times what a thread takes to start and end */
    CACHED_ENTRIES = 1 << 15, /* sizes that fit half of the second cache need no prefetching */
    PREFETCH_AHEAD = 32,
};

void nm_fail_too_many_items(Job* job) {
    nm_fail(job, N4M_ERR_UNSUPPORTED, "more than 2^53 items in total, the most counted exactly");
}

Table* nm_table_create(Job* job, int64_t rows, int64_t cols, int64_t capacity) {
    if (rows > MAX_CLUSTERS || cols > MAX_CLUSTERS)
        nm_fail(job, N4M_ERR_UNSUPPORTED, "more than 2^31 - 1 clusters on one side");
    Table* table = nm_allocate_zeroed(job, 1, sizeof *table);
    if (!table) return NULL;
    atomic_init(&table->owners, 1);
    table->cells = nm_allocate(job, capacity, sizeof(Cell));
    for (int side = ROW; side <= COL; side++) {
        Axis* axis = &table->axis[side];
        axis->length = axis->named = side == ROW ? rows : cols;
        axis->size = nm_allocate(job, axis->length, sizeof(int64_t));
    }
    if (!job->status) return table;
    nm_table_release(table);
    return NULL;
}

/* A running total spares each cell of a long row from waiting on the previous store. */
static void add_up_rows(const Cell* cells, int64_t count, int64_t* size) {
    int64_t total = 0;
    uint32_t row = 0;
    for (int64_t k = 0; k < count; k++) {
        total = (total & -(int64_t)(cells[k].at[ROW] == row)) + cells[k].count;
        row = cells[k].at[ROW];
        size[row] = total;
    }
}

static void add_up_columns(Job* job, const Cell* cells, int64_t count, Axis* axis) {
    int64_t* size = axis->size;
    int64_t k = 0;
    if (axis->length > CACHED_ENTRIES)
        for (; k + PREFETCH_AHEAD < count && !should_stop_at(job, k); k++) {
            PREFETCH(&size[cells[k + PREFETCH_AHEAD].at[COL]]);
            size[cells[k].at[COL]] += cells[k].count;
        }
    for (; k < count && !job->status; k++) size[cells[k].at[COL]] += cells[k].count;
}

typedef struct {
    Table* table;
    const int64_t** sizes;
} Sealing;

static void add_up_margin(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const Sealing* sealing = shared;
    Table* table = sealing->table;
    int side = task == 0 ? COL : ROW; /* the slower one first */
    Axis* axis = &table->axis[side];
    size_t bytes = (size_t)axis->length * sizeof(int64_t);
    if (sealing->sizes) {
        memcpy(axis->size, sealing->sizes[side], bytes);
    } else {
        memset(axis->size, 0, bytes);
        if (side == ROW)
            add_up_rows(table->cells, table->cell_count, axis->size);
        else
            add_up_columns(job, table->cells, table->cell_count, axis);
    }

    int64_t clusters = 0, n = 0;
    for (int64_t i = 0; i < axis->named; i++) {
        clusters += (int64_t)((0 - (uint64_t)axis->size[i]) >> 63);
        n += axis->size[i];
    }
    for (int64_t i = axis->named; i < axis->length; i++) axis->size[i] = 1;
    axis->clusters = clusters + axis_noise(axis);
    if (side == ROW) table->n = n + axis_noise(axis);
}

Table* nm_table_seal(Job* job, Table* table, int64_t cell_count, int64_t capacity) {
    return nm_table_seal_with(job, table, cell_count, capacity, NULL);
}

Table* nm_table_seal_with(Job* job, Table* table, int64_t cell_count, int64_t capacity,
                          const int64_t* sizes[2]) {
    if (!job->status) {
        table->cell_count = cell_count;
        if (cell_count < capacity / 8 && capacity > CACHED_ENTRIES)
            table->cells = nm_resize(job, table->cells, cell_count, cell_count, sizeof(Cell));
        int workers = sizes ? 1 : nm_workers(job, cell_count, CELLS_PER_WORKER);
        nm_parallel(job, workers, 2, add_up_margin, &(Sealing){table, sizes});
    }
    if (!job->status) return table;
    nm_table_release(table);
    return NULL;
}

Table* nm_table_retain(Table* table) {
    atomic_fetch_add(&table->owners, 1);
    return table;
}

void nm_table_release(Table* table) {
    if (!table || atomic_fetch_sub(&table->owners, 1) > 1) return;
    for (int side = ROW; side <= COL; side++) {
        nm_free(table->axis[side].labels);
        nm_free(table->axis[side].size);
        nm_free(table->axis[side].repeat);
    }
    nm_free(table->cells);
    nm_free(table);
}

int64_t nm_axis_find(const Axis* axis, int64_t label) {
    uint64_t offset = (uint64_t)label - (uint64_t)axis->base;
    if (!axis->labels) return offset < (uint64_t)axis->named ? (int64_t)offset : -1;
    int64_t low = 0, high = axis->named;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (axis_label(axis, middle) < label)
            low = middle + 1;
        else
            high = middle;
    }
    return low < axis->named && axis_label(axis, low) == label ? low : -1;
}

static bool comes_before(Cell cell, int64_t row, int64_t col) {
    return cell.at[ROW] < row || (cell.at[ROW] == row && cell.at[COL] < col);
}

int64_t nm_table_seek(const Table* table, int64_t start, int64_t row, int64_t col) {
    int64_t step = 1;
    while (start + step <= table->cell_count &&
           comes_before(table->cells[start + step - 1], row, col)) {
        start += step;
        step *= 2;
    }
    for (step /= 2; step > 0; step /= 2)
        if (start + step <= table->cell_count &&
            comes_before(table->cells[start + step - 1], row, col))
            start += step;
    return start;
}
