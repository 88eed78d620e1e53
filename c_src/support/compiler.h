/* The few things that C11 leaves to each compiler. */
#ifndef NM_COMPILER_H
#define NM_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
/* For a function that callers specialise by passing a constant. */
#define SPECIALISED static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch((const void*)(address))
#define PREFETCH_FAR(address) __builtin_prefetch((const void*)(address), 0, 2) /* not into L1 */
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define SPECIALISED static inline
#define PREFETCH(address) ((void)(address))
#define PREFETCH_FAR(address) ((void)(address))
#define RARELY(condition) (condition)
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The number of bits that it takes to write x. */
static inline int bit_width(uint64_t x) {
#if defined(__GNUC__)
    return x ? 64 - __builtin_clzll(x) : 0;
#else
    int width = 0;
    for (; x; x >>= 1) width++;
    return width;
#endif
}

/* x must not be 0. */
static inline int lowest_bit(uint64_t x) {
#if defined(__GNUC__)
    return __builtin_ctzll(x);
#else
    return bit_width(x & (0 - x)) - 1;
#endif
}

static inline int count_bits(uint64_t x) {
#if defined(__GNUC__)
    return __builtin_popcountll(x);
#else
    int count = 0;
    for (; x; x &= x - 1) count++;
    return count;
#endif
}

static inline int64_t divide_up(int64_t x, int64_t divisor) { return (x + divisor - 1) / divisor; }

#endif
