#include "count/column.h"

#include <inttypes.h>
#include <string.h>

#include "support/parallel.h"
#include "table/table.h"

enum { SCAN_SLICE = 1 << 17, SCAN_PER_WORKER = 1 << 19 };

/* Room for a block that cannot be used where it lies. */
typedef struct {
    union {
        uint8_t u8[BLOCK];
        uint16_t u16[BLOCK];
        uint32_t u32[BLOCK];
        uint64_t u64[BLOCK];
        float f32[BLOCK];
        double f64[BLOCK];
    } packed;
    int64_t converted[BLOCK];
} Stage;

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
    if (positions || column->step != size || ((uintptr_t)data & (uintptr_t)(size - 1))) {
        char* packed = (char*)&room->packed;
        switch (size) {
        case 1: pack(data, column->step, positions, count, 1, packed); break;
        case 2: pack(data, column->step, positions, count, 2, packed); break;
        case 4: pack(data, column->step, positions, count, 4, packed); break;
        default: pack(data, column->step, positions, count, 8, packed);
        }
        data = packed;
    }
    if (column->dtype != N4M_DTYPE_F64 && column->dtype != N4M_DTYPE_F32) return data;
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

int nm_read_runs(Job* job, const Rows* rows, int64_t start, int count, int64_t labels[2][BLOCK],
                 int64_t* lengths) {
    Stage room;
    _Alignas(64) uint8_t marks[BLOCK] = {0};
    int64_t ends[BLOCK];
    for (int side = 0; side < 2; side++) {
        const Column* column = &rows->side[side];
        kernels_for(job->settings.isa, column->dtype)
            ->mark(stage(job, column, start, NULL, count, &room), count, marks);
    }
    marks[count - 1] = 1;
    int runs = nm_kernels(job->settings.isa)->list_marks(marks, ends);
    for (int side = 0; side < 2; side++) {
        const Column* column = &rows->side[side];
        kernels_for(job->settings.isa, column->dtype)
            ->widen(stage(job, column, start, ends, runs, &room), runs, labels[side]);
    }
    for (int i = 0; i < runs; i++) lengths[i] = ends[i] - (i ? ends[i - 1] : -1);
    return runs;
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

static Window window_between(int64_t lowest, int64_t highest) {
    return (Window){lowest, (uint64_t)highest - (uint64_t)lowest};
}

typedef struct {
    const Column* column;
    int64_t n;
    int64_t range[MAX_WORKERS][2];
} Scan;

static void scan_slice(Job* job, void* shared, int worker, int64_t task) {
    Scan* scan = shared;
    const IntegerKernels* kernels = kernels_for(job->settings.isa, scan->column->dtype);
    int64_t range[2] = {scan->range[worker][0], scan->range[worker][1]};
    int64_t end = MIN((task + 1) * SCAN_SLICE, scan->n);
    for (int64_t start = task * SCAN_SLICE; start < end && !job->status; start += BLOCK) {
        Stage room;
        int count = block_size(start, end);
        kernels->stretch(stage(job, scan->column, start, NULL, count, &room), count, range);
    }
    memcpy(scan->range[worker], range, sizeof range);
}

Window nm_exact_window(Job* job, const Column* column, int64_t n) {
    Scan scan;
    scan.column = column;
    scan.n = n;
    int workers = nm_workers(job, n, SCAN_PER_WORKER);
    for (int i = 0; i < workers; i++) {
        scan.range[i][0] = INT64_MAX;
        scan.range[i][1] = INT64_MIN;
    }
    nm_parallel(job, workers, divide_up(n, SCAN_SLICE), scan_slice, &scan);
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (int i = 0; i < workers; i++) {
        lowest = MIN(lowest, scan.range[i][0]);
        highest = MAX(highest, scan.range[i][1]);
    }
    return lowest <= highest ? window_between(lowest, highest) : (Window){0, 0};
}

Window nm_padded_window(const Column* column, int64_t lowest, int64_t highest, int64_t margin) {
    const IntegerKernels* type = kernels_for(ISA_BASELINE, column->dtype);
    return window_between(lowest < type->lowest + margin ? type->lowest : lowest - margin,
                          highest > type->highest - margin ? type->highest : highest + margin);
}
