/* Counting many labelings against each other.
 *
 * Each is read once, and rewritten as codes of one, two or four bytes. Where the codes are few, one
 * reference is counted against two predictions at once: each row increments a cell of a cube, whose
 * two faces are the tables. On a Zen 3 that makes all pairs of 20 clusters 1.3 times as quick. */
#include "count/narrow.h"

#include <string.h>

#include "count/count.h"
#include "count/counters.h"
#include "count/encode.h"
#include "support/memory.h"

/* Labels within a window that is this short are only shifted. */
enum { SHIFTED_WINDOW = 128 };
/* 64 KB of counters, of which clusterings that agree touch few enough for the first cache. */
enum { MAX_CUBE = 1 << 15 };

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

static Table* with_labels(Job* job, Table* table, const Narrow* reference,
                          const Narrow* predicted) {
    for (int side = ROW; table && side <= COL; side++) {
        const Narrow* narrow = side == ROW ? reference : predicted;
        Axis* axis = &table->axis[side];
        axis->base = narrow->base;
        if (narrow->labels) axis->labels = nm_allocate(job, narrow->length, sizeof(int64_t));
        if (axis->labels)
            memcpy(axis->labels, narrow->labels, (size_t)narrow->length * sizeof(int64_t));
    }
    return table;
}

Table* nm_count_narrow(Job* job, const Narrow* reference, const Narrow* predicted, int64_t n,
                       const Column* counts) {
    Rows rows = {n, {reference->codes, predicted->codes}, *counts};
    Window window[2] = {{0, (uint64_t)reference->length - 1}, {0, (uint64_t)predicted->length - 1}};
    return with_labels(job, nm_count_within(job, &rows, window), reference, predicted);
}

bool nm_suits_cube(const Narrow* reference, const Narrow predicted[2], int64_t n) {
    if (MAX(reference->length, MAX(predicted[0].length, predicted[1].length)) > UINT8_MAX)
        return false;
    int64_t slots = reference->length * predicted[0].length * predicted[1].length;
    return slots <= MIN(MAX_CUBE, n);
}

/* At most UINT16_MAX items. */
static void fill_cube(const Narrow* reference, const Narrow predicted[2], int64_t start,
                      int64_t end, uint16_t* cube) {
    uint16_t second = (uint16_t)predicted[1].length,
             both = (uint16_t)(predicted[0].length * second);
    for (; start < end; start += BLOCK) {
        const uint8_t* a = (const uint8_t*)reference->codes.data + start;
        const uint8_t* b = (const uint8_t*)predicted[0].codes.data + start;
        const uint8_t* c = (const uint8_t*)predicted[1].codes.data + start;
        int count = block_size(start, end), i = 0;
        uint16_t slot[BLOCK];
        for (int k = 0; k < count; k++) slot[k] = (uint16_t)(a[k] * both + b[k] * second + c[k]);
        for (; i + 8 <= count; i += 8)
            for (int k = 0; k < 8; k++) cube[slot[i + k]]++;
        for (; i < count; i++) cube[slot[i]]++;
    }
}

void nm_count_cube(Job* job, const Narrow* reference, const Narrow predicted[2], int64_t n,
                   Table* tables[2]) {
    int64_t rows = reference->length, first = predicted[0].length, second = predicted[1].length;
    Scratch scratch = {0};
    uint16_t* cube = nm_scratch(job, &scratch, rows * first * second, sizeof *cube);
    int64_t* faces[2];
    for (int which = 0; which < 2; which++)
        faces[which] =
            nm_scratch_zeroed(job, &scratch, rows * predicted[which].length, sizeof(int64_t));
    for (int64_t start = 0; start < n && !nm_should_stop(job); start += UINT16_MAX) {
        memset(cube, 0, (size_t)(rows * first * second) * sizeof *cube);
        fill_cube(reference, predicted, start, MIN(start + UINT16_MAX, n), cube);
        for (int64_t a = 0; a < rows; a++) {
            uint16_t across[UINT8_MAX] = {0};
            for (int64_t b = 0; b < first; b++) {
                const uint16_t* line = cube + (a * first + b) * second;
                uint16_t along = 0;
                for (int64_t c = 0; c < second; c++) {
                    along += line[c];
                    across[c] += line[c];
                }
                faces[0][a * first + b] += along;
            }
            for (int64_t c = 0; c < second; c++) faces[1][a * second + c] += across[c];
        }
    }
    for (int which = 0; which < 2; which++) {
        int64_t cols = predicted[which].length;
        CounterSet face = {&(Counters){.counts = faces[which]}, 1, WEIGHTED, rows * cols};
        Table* table = nm_list_counters(job, &face, rows, cols, n);
        tables[which] = with_labels(job, table, reference, &predicted[which]);
    }
    nm_scratch_free(&scratch);
}
