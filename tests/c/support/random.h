/* The same random numbers on every platform. */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdint.h>

/* A bijection that spreads small numbers over all 64 bits. */
static inline uint64_t scramble(uint64_t x) {
    for (int round = 0; round < 2; round++) x = (x ^ x >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return x ^ x >> 32;
}

static inline int64_t random_below(uint64_t* state, int64_t limit) {
    return (int64_t)(scramble(++*state) % (uint64_t)limit);
}

#endif
