/* The loops that vector instructions speed up. Each handles one block of contiguous, aligned items.
 */
#ifndef NM_KERNELS_H
#define NM_KERNELS_H

#include "support/job.h"

enum { BLOCK = 512 };

/* The labels base, base + 1, ..., base + last. */
typedef struct {
    int64_t base;
    uint64_t last;
} Window;

typedef struct {
    /* out = out * multiplier + (label - base); false if a label lies outside the window, which must
     * lie within the type and be at most 2^31 long. Even then each offset is within the window, so
     * labels that change meanwhile cannot cause a wild write. */
    bool (*fold)(const void* labels, int count, Window window, uint32_t multiplier, uint32_t* out);
    void (*widen)(const void* labels, int count, int64_t* out);
    /* Lowers range[0] and raises range[1] to take in the labels. */
    void (*stretch)(const void* labels, int count, int64_t range[2]);
    /* Sets ends[i] to 1 where label i differs from the next in the block. */
    void (*mark)(const void* labels, int count, uint8_t* ends);
    int64_t lowest, highest;
} IntegerKernels;

typedef enum { INT_I64, INT_I32, INT_I16, INT_I8, INT_U32, INT_U16, INT_U8, INT_BOOL } IntegerType;

typedef struct {
    IntegerKernels integers[INT_BOOL + 1];
    /* False unless every value is a whole number that fits. */
    bool (*from_f64)(const void* values, int count, int64_t* out);
    bool (*from_f32)(const void* values, int count, int64_t* out);
    /* Finds which of BLOCK marks are 1, and returns how many. */
    int (*list_marks)(const uint8_t* ends, int64_t* positions);
    void (*hash_pairs)(const int64_t* a, const int64_t* b, int count, uint64_t seed, int bits,
                       uint32_t* out);
} Kernels;

const Kernels* nm_kernels(Isa isa);

/* The widest that the CPU runs. For tests, N4M_METRICS_ISA lowers it to "baseline" or "avx2". */
Isa nm_best_isa(void);

#endif
