#include "count/narrow.h"

#include <string.h>

#include "count/count.h"
#include "count/encode.h"
#include "support/memory.h"

/* Labels within a window that is this short are only shifted. */
enum { SHIFTED_WINDOW = 128 };

static void store_codes(Job* job, const Column* column, int64_t n, Window window, Narrow* narrow) {
    n4m_dtype_t dtype = window.last <= UINT8_MAX    ? N4M_DTYPE_U8
                        : window.last <= UINT16_MAX ? N4M_DTYPE_U16
                                                    : N4M_DTYPE_U32;
    void* codes = nm_allocate(job, n, (size_t)dtype_size(dtype));
    narrow->codes = column_of(codes, dtype, column->name);
    narrow->length = (int64_t)window.last + 1;
    uint32_t block[BLOCK] = {0};
    for (int64_t start = 0; start < n && !job->status; start += BLOCK) {
        int count = block_size(start, n);
        nm_fold_labels(job, column, start, count, window, 0, block);
        if (dtype == N4M_DTYPE_U8)
            for (int i = 0; i < count; i++) ((uint8_t*)codes)[start + i] = (uint8_t)block[i];
        else if (dtype == N4M_DTYPE_U16)
            for (int i = 0; i < count; i++) ((uint16_t*)codes)[start + i] = (uint16_t)block[i];
        else
            memcpy((uint32_t*)codes + start, block, (size_t)count * sizeof block[0]);
    }
}

Narrow nm_narrow(Job* job, const Column* column, int64_t n) {
    Window window = nm_exact_window(job, column, n);
    Narrow narrow = {.base = window.base};
    if (window.last < SHIFTED_WINDOW) {
        store_codes(job, column, n, window, &narrow);
        return narrow;
    }
    Encoding encoding = nm_encode_sorted(job, column, n);
    Column codes = column_of(encoding.codes, N4M_DTYPE_I32, column->name);
    store_codes(job, &codes, n, (Window){0, (uint64_t)encoding.count - 1}, &narrow);
    narrow.labels = encoding.values;
    nm_free(encoding.codes);
    return narrow;
}

void nm_narrow_free(Narrow* narrow) {
    nm_free((void*)narrow->codes.data);
    nm_free(narrow->labels);
}

static void name_axis(Job* job, Axis* axis, const Narrow* narrow) {
    axis->base = narrow->base;
    if (narrow->labels) axis->labels = nm_allocate(job, narrow->length, sizeof(int64_t));
    if (axis->labels)
        memcpy(axis->labels, narrow->labels, (size_t)narrow->length * sizeof(int64_t));
}

Table* nm_count_narrow(Job* job, const Narrow* reference, const Narrow* predicted, int64_t n,
                       const Column* counts) {
    Rows rows = {n, {reference->codes, predicted->codes}, *counts};
    Window window[2] = {{0, (uint64_t)reference->length - 1}, {0, (uint64_t)predicted->length - 1}};
    Table* table = nm_count_within(job, &rows, window);
    if (!table) return NULL;
    name_axis(job, &table->axis[ROW], reference);
    name_axis(job, &table->axis[COL], predicted);
    return table;
}
