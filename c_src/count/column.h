/* Reading a caller's vector of labels, in place, a block at a time. */
#ifndef NM_COLUMN_H
#define NM_COLUMN_H

#include "count/kernels.h"

typedef struct {
    const char* data;
    int64_t step; /* in bytes */
    n4m_dtype_t dtype;
    const char* name; /* for messages */
} Column;

typedef struct {
    int64_t n;
    Column side[2];
    Column counts; /* no data: each row occurs once */
} Rows;

static inline int dtype_size(n4m_dtype_t dtype) {
    switch (dtype) {
    case N4M_DTYPE_F64:
    case N4M_DTYPE_I64:
    case N4M_DTYPE_U64: return 8;
    case N4M_DTYPE_F32:
    case N4M_DTYPE_I32:
    case N4M_DTYPE_U32: return 4;
    case N4M_DTYPE_I16:
    case N4M_DTYPE_U16: return 2;
    case N4M_DTYPE_I8:
    case N4M_DTYPE_U8:
    case N4M_DTYPE_BOOL: return 1;
    default: return 0;
    }
}

static inline Column column_of(const void* data, n4m_dtype_t dtype, const char* name) {
    return (Column){data, dtype_size(dtype), dtype, name};
}

/* The column from that row on. */
static inline Column column_from(Column column, int64_t row) {
    if (column.data) column.data += row * column.step;
    return column;
}

/* Whether the items are contiguous and aligned. */
static inline bool is_packed(const Column* column) {
    int size = dtype_size(column->dtype);
    return column->step == size && ((uintptr_t)column->data & (uintptr_t)(size - 1)) == 0;
}

static inline bool is_float(const Column* column) {
    return column->dtype == N4M_DTYPE_F64 || column->dtype == N4M_DTYPE_F32;
}

/* The size of the block that begins at `start`. */
static inline int block_size(int64_t start, int64_t end) { return (int)MIN(end - start, BLOCK); }

/* The readers take up to BLOCK items, and fail the job at a float that is not a whole number. */

void nm_read_labels(Job* job, const Column* column, int64_t start, int count, int64_t* out);
void nm_gather_labels(Job* job, const Column* column, const int64_t* positions, int count,
                      int64_t* out);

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

/* The labels as packed integers, where they lie if they can be. Floats and booleans become int64_t.
 */
Column nm_stage_labels(Job* job, const Column* column, int64_t start, int count, Stage* room);

/* Reads one pair of each run of equal rows, with the run's length. Returns how many runs. */
int nm_read_runs(Job* job, const Rows* rows, int64_t start, int count, int64_t labels[2][BLOCK],
                 int64_t* lengths);

/* See IntegerKernels.fold. */
bool nm_fold_labels(Job* job, const Column* column, int64_t start, int count, Window window,
                    uint32_t multiplier, uint32_t* out);

/* Adds the counts to `total`. Fails the job if one is negative or the total passes 2^53. */
void nm_read_counts(Job* job, const Column* column, int64_t start, int count,
                    _Atomic int64_t* total, int64_t* out);

/* From the lowest to the highest of the first n labels. */
Window nm_exact_window(Job* job, const Column* column, int64_t n);

/* From `lowest` to `highest`, with a margin as far as the column's type allows. */
Window nm_padded_window(const Column* column, int64_t lowest, int64_t highest, int64_t margin);

#endif
