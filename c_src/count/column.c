#include "count/column.h"

#include <inttypes.h>
#include <string.h>

#include "support/parallel.h"
#include "table/table.h"

/* A worker's share of a scan takes about as long as its thread does to start and end, 0.1 ms. */
enum { SCAN_SLICE = 1 << 17, SCAN_PER_WORKER = 1 << 19 };

/* The kernels for what `stage` returns. */
static const IntegerKernels* kernels_for(Isa isa, n4m_dtype_t dtype) {
    const IntegerKernels* integers = nm_kernels(isa)->integers;
    switch (dtype) {
    case N4M_DTYPE_I32: return &integers[INT_I32];
    case N4M_DTYPE_I16: return &integers[INT_I16];
    case N4M_DTYPE_I8: return &integers[INT_I8];
    case N4M_DTYPE_U32: return &integers[INT_U32];
    case N4M_DTYPE_U16: return &integers[INT_U16];
    case N4M_DTYPE_U8: return &integers[INT_U8];
    case N4M_DTYPE_BOOL: return &integers[INT_BOOL];
    default: return &integers[INT_I64];
    }
}

SPECIALISED void pack(const char* data, int64_t step, const int64_t* positions, int count,
                      size_t size, char* out) {
    if (positions)
        for (int i = 0; i < count; i++) memcpy(out + i * size, data + positions[i] * step, size);
    else
        for (int i = 0; i < count; i++) memcpy(out + i * size, data + i * step, size);
}

/* The block as contiguous, aligned integers. */
static const void* stage(Job* job, const Column* column, int64_t start, const int64_t* positions,
                         int count, Stage* room) {
    int size = dtype_size(column->dtype);
    const char* data = column->data + start * column->step;
    if (positions || !is_packed(column)) {
        char* packed = (char*)&room->packed;
        switch (size) {
        case 1: pack(data, column->step, positions, count, 1, packed); break;
        case 2: pack(data, column->step, positions, count, 2, packed); break;
        case 4: pack(data, column->step, positions, count, 4, packed); break;
        default: pack(data, column->step, positions, count, 8, packed);
        }
        data = packed;
    }
    if (!is_float(column)) return data;
    const Kernels* kernels = nm_kernels(job->settings.isa);
    if (!(size == 8 ? kernels->from_f64 : kernels->from_f32)(data, count, room->converted))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                "%s holds NaN, infinity, a fraction or a float beyond 2^63; expected whole numbers",
                column->name);
    return room->converted;
}

void nm_read_labels(Job* job, const Column* column, int64_t start, int count, int64_t* out) {
    Stage room;
    const void* labels = stage(job, column, start, NULL, count, &room);
    kernels_for(job->settings.isa, column->dtype)->widen(labels, count, out);
}

void nm_gather_labels(Job* job, const Column* column, const int64_t* positions, int count,
                      int64_t* out) {
    Stage room;
    const void* labels = stage(job, column, 0, positions, count, &room);
    kernels_for(job->settings.isa, column->dtype)->widen(labels, count, out);
}

Column nm_stage_labels(Job* job, const Column* column, int64_t start, int count, Stage* room) {
    if (!is_float(column) && column->dtype != N4M_DTYPE_BOOL)
        return column_of(stage(job, column, start, NULL, count, room), column->dtype, column->name);
    nm_read_labels(job, column, start, count, room->converted);
    return column_of(room->converted, N4M_DTYPE_I64, column->name);
}

bool nm_fold_labels(Job* job, const Column* column, int64_t start, int count, Window window,
                    uint32_t multiplier, uint32_t* out) {
    Stage room;
    const void* labels = stage(job, column, start, NULL, count, &room);
    return kernels_for(job->settings.isa, column->dtype)
        ->fold(labels, count, window, multiplier, out);
}

void nm_read_counts(Job* job, const Column* column, int64_t start, int count,
                    _Atomic int64_t* total, int64_t* out) {
    nm_read_labels(job, column, start, count, out);
    uint64_t bits = 0, sum = 0;
    for (int i = 0; i < count; i++) {
        bits |= (uint64_t)out[i];
        sum += (uint64_t)out[i];
    }
    if (bits >> 63 && column->dtype != N4M_DTYPE_U64)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "%s holds a negative number; expected 0 or more",
                column->name);
    else if (bits >> 54 || sum > MAX_ITEMS ||
             atomic_fetch_add(total, (int64_t)sum) + (int64_t)sum > MAX_ITEMS)
        nm_fail_too_many_items(job);
}

static void stretch(Job* job, const Column* column, int64_t start, int64_t end, int64_t range[2]) {
    const IntegerKernels* kernels = kernels_for(job->settings.isa, column->dtype);
    int most = is_packed(column) && !is_float(column) ? SCAN_SLICE : BLOCK;
    for (; start < end && !job->status; start += most) {
        Stage room;
        int count = (int)MIN(end - start, most);
        kernels->stretch(stage(job, column, start, NULL, count, &room), count, range);
    }
}

typedef struct {
    const Column* column;
    int64_t n;
    int64_t range[MAX_WORKERS][2];
} Scan;

static void scan_slice(Job* job, void* shared, int worker, int64_t task) {
    Scan* scan = shared;
    int64_t start = task * SCAN_SLICE;
    int64_t range[2] = {scan->range[worker][0], scan->range[worker][1]}; /* off the shared line */
    stretch(job, scan->column, start, MIN(start + SCAN_SLICE, scan->n), range);
    memcpy(scan->range[worker], range, sizeof range);
}

static void scan_in_parallel(Job* job, const Column* column, int64_t n, int64_t range[2]) {
    Scan scan;
    scan.column = column;
    scan.n = n;
    int workers = nm_workers(job, n, SCAN_PER_WORKER);
    for (int i = 0; i < workers; i++) {
        scan.range[i][0] = INT64_MAX;
        scan.range[i][1] = INT64_MIN;
    }
    nm_parallel(job, workers, divide_up(n, SCAN_SLICE), scan_slice, &scan);
    for (int i = 0; i < workers; i++) {
        range[0] = MIN(range[0], scan.range[i][0]);
        range[1] = MAX(range[1], scan.range[i][1]);
    }
}

Window nm_exact_window(Job* job, const Column* column, int64_t n) {
    int64_t range[2] = {INT64_MAX, INT64_MIN};
    if (n <= SCAN_SLICE)
        stretch(job, column, 0, n, range);
    else
        scan_in_parallel(job, column, n, range);
    return range[0] <= range[1] ? window_between(range[0], range[1]) : (Window){0, 0};
}

Window nm_padded_window(const Column* column, int64_t lowest, int64_t highest, int64_t margin) {
    const IntegerKernels* type = kernels_for(ISA_BASELINE, column->dtype);
    return window_between(lowest < type->lowest + margin ? type->lowest : lowest - margin,
                          highest > type->highest - margin ? type->highest : highest + margin);
}
