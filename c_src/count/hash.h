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

static inline uint64_t read_word(const uint8_t* bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

static inline uint64_t hash_words(uint64_t first, uint64_t second, uint64_t salt) {
    U128 product = wide_product(first ^ salt, second ^ salt ^ ROOT_THREE);
    return product.low ^ product.high;
}

/* The last read overlaps the one before, so no byte outside the text is touched. */
static inline uint64_t hash_text(const uint8_t* text, size_t size, uint64_t seed) {
    uint64_t hash = size, first = 0, second = 0;
    if (size >= 8) {
        for (size_t at = 0; at + 16 < size; at += 16, seed += GOLDEN)
            hash += hash_words(read_word(text + at, 8), read_word(text + at + 8, 8), seed);
        first = read_word(text + (size > 16 ? size - 16 : 0), 8);
        second = read_word(text + size - 8, 8);
    } else if (size >= 4) {
        first = read_word(text, 4);
        second = read_word(text + size - 4, 4);
    } else if (size > 0) {
        first = (uint64_t)text[0] << 16 | (uint64_t)text[size / 2] << 8 | text[size - 1];
    }
    return (hash + hash_words(first, second, seed)) * GOLDEN;
}

#endif
