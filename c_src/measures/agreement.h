/* How well two clusters agree, from the items that they share and their sizes. */
#ifndef NM_AGREEMENT_H
#define NM_AGREEMENT_H

#include <stdint.h>

static inline double recall_of(int64_t shared, int64_t reference, int64_t predicted) {
    (void)predicted;
    return (double)shared / (double)reference;
}

static inline double f1_of(int64_t shared, int64_t size, int64_t other_size) {
    return 2 * (double)shared / (double)(size + other_size);
}

/* Intersection over union; NaN for two empty sets. */
static inline double jaccard_of(int64_t shared, int64_t size, int64_t other_size) {
    return (double)shared / (double)(size + other_size - shared);
}

#endif
