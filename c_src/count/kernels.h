/* The loops that vector instructions speed up. Each takes contiguous, aligned items. */
#ifndef NM_KERNELS_H
#define NM_KERNELS_H

#include <string.h>

#include "support/job.h"

/* Rows are read this many at a time, so that all that is made from them stays in the first cache.
 */
enum { BLOCK = 512 };

/* The labels base, base + 1, ..., base + last. */
typedef struct {
    int64_t base;
    uint64_t last;
} Window;

static inline Window window_between(int64_t lowest, int64_t highest) {
    return (Window){lowest, (uint64_t)highest - (uint64_t)lowest};
}

static inline int64_t window_highest(Window window) {
    return (int64_t)((uint64_t)window.base + window.last);
}

static inline int64_t window_length(Window window) { return (int64_t)window.last + 1; }

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
SPECIALISED uint64_t read_item(const void* item, size_t size) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } value;
    if (size == 1) return *(uint8_t*)memcpy(&value.u8, item, 1);
    if (size == 2) return *(uint16_t*)memcpy(&value.u16, item, 2);
    if (size == 4) return *(uint32_t*)memcpy(&value.u32, item, 4);
    return *(uint64_t*)memcpy(&value.u64, item, 8);
}

/* A bit for each item of a block. */
enum { MARK_WORDS = BLOCK / 64 };

typedef struct {
    /* out = out * multiplier + (label - base); false if a label lies outside the window, which must
     * lie within the type and be at most 2^31 long. Even then each offset is within the window, so
     * labels that change meanwhile cannot cause a wild write. A multiplier of 0 only writes. */
    bool (*fold)(const void* labels, int count, Window window, uint32_t multiplier, uint32_t* out);
    void (*widen)(const void* labels, int count, int64_t* out);
    /* Lowers range[0] and raises range[1] to take in the labels. */
    void (*stretch)(const void* labels, int count, int64_t range[2]);
    int64_t lowest, highest;
} IntegerKernels;

typedef enum { INT_I64, INT_I32, INT_I16, INT_I8, INT_U32, INT_U16, INT_U8, INT_BOOL } IntegerType;

/* Part of a matrix that is stored row by row: `count` slots, of which the first is in `column`. */
typedef struct {
    int count;
    int64_t column, width;
} Stripe;

enum { COPIES = 4 };

/* Two vectors of 4-byte or 8-byte integers, and a matrix of counters for their windows. Successive
 * rows go to different copies of it, which may all be the same. */
typedef struct {
    const void* labels[2];
    int size[2];
    Window window[2];
    uint32_t* copies[COPIES];
} DirectCount;

typedef struct {
    IntegerKernels integers[INT_BOOL + 1];
    /* False unless every value is a whole number that fits. */
    bool (*from_f64)(const void* values, int count, int64_t* out);
    bool (*from_f32)(const void* values, int count, int64_t* out);
    /* Turns each a into b and each b into a. */
    void (*swap)(int64_t* labels, int count, int64_t a, int64_t b);
    /* Sets bit i where label i, of `size` bytes, differs from the next in the block. Returns how
     * many bits are then set. */
    int (*mark_changes)(const void* labels, size_t size, int count, uint64_t marks[MARK_WORDS]);
    void (*hash_pairs)(const int64_t* a, const int64_t* b, int count, uint64_t seed, int bits,
                       uint32_t* out);

    /* Folds and increments in one loop, where the two overlap. Returns how many rows it took: it
     * stops short of a label outside its window. NULL in the baseline. */
    int (*count_directly)(const DirectCount* direct, int count);

    void (*add_u8)(const uint8_t* counts, int count, uint32_t* sums);
    void (*add_u32)(const uint32_t* counts, int count, uint32_t* sums);
    /* Adds the counts to the sizes of their columns, and of their rows from the stripe's first on.
     */
    void (*add_margins)(const uint32_t* counts, Stripe stripe, uint32_t* rows, uint32_t* cols);
    /* The sum of size (size - 1), for sizes that total under 2^32. */
    uint64_t (*ordered_pairs)(const uint32_t* sizes, int count);
    /* Bit i tells whether count i, of 4 or 8 bytes, is not 0. Returns how many are not. */
    int (*mark_filled)(const void* counts, size_t size, int count, uint64_t* marks);
} Kernels;

const Kernels* nm_kernels(Isa isa);

/* The widest that the CPU runs. For tests, N4M_METRICS_ISA lowers it to "baseline" or "avx2". */
Isa nm_best_isa(void);

#endif
