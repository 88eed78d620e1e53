/* Hash functions whose top bits pick a slot. No result depends on them, only speed. */
#ifndef NM_HASH_H
#define NM_HASH_H

#include <string.h>

#include "support/wide.h"

#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)
#define ROOT_THREE UINT64_C(0xBB67AE8584CAA73B)

/* Varies with the address space's layout, so no fixed set of labels always collides. */
static inline uint64_t hash_seed(const void* address) { return (uintptr_t)address * ROOT_THREE; }

/* One to one: equal hashes mean equal labels. */
static inline uint64_t hash_integer(int64_t label, uint64_t seed) {
    uint64_t x = (uint64_t)label ^ seed;
    x = (x ^ x >> 32) * GOLDEN;
    return (x ^ x >> 29) * ROOT_THREE;
}

static inline uint64_t hash_pair(int64_t a, int64_t b, uint64_t seed) {
    uint64_t x = (uint64_t)a ^ seed;
    x = (x ^ x >> 32) * GOLDEN + (uint64_t)b;
    return (x ^ x >> 32) * ROOT_THREE;
}

#endif
