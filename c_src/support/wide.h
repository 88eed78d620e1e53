/* Integers wider than 64 bits: counts of pairs, and products of two such counts. */
#ifndef NM_WIDE_H
#define NM_WIDE_H

#include "support/compiler.h"

typedef struct {
    uint64_t low, high;
} U128;

static inline U128 wide(uint64_t x) { return (U128){x, 0}; }

static inline U128 wide_product(uint64_t a, uint64_t b) {
#if defined(__SIZEOF_INT128__)
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (U128){(uint64_t)product, (uint64_t)(product >> 64)};
#else
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t middle = a1 * b0 + (a0 * b0 >> 32), other = a0 * b1 + (uint32_t)middle;
    return (U128){a * b, a1 * b1 + (middle >> 32) + (other >> 32)};
#endif
}

static inline U128 wide_add(U128 a, U128 b) {
    uint64_t low = a.low + b.low;
    return (U128){low, a.high + b.high + (low < a.low)};
}

static inline U128 wide_subtract(U128 a, U128 b) {
    return (U128){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

static inline U128 wide_half(U128 x) { return (U128){x.low >> 1 | x.high << 63, x.high >> 1}; }

static inline bool wide_is_zero(U128 x) { return !(x.low | x.high); }

static inline bool wide_less(U128 a, U128 b) {
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

static inline bool wide_equal(U128 a, U128 b) { return a.low == b.low && a.high == b.high; }

static inline double wide_to_double(U128 x) { return (double)x.high * 0x1p64 + (double)x.low; }

/* a - b, which may be negative. */
static inline double wide_difference(U128 a, U128 b) {
    return wide_less(a, b) ? -wide_to_double(wide_subtract(b, a))
                           : wide_to_double(wide_subtract(a, b));
}

/* The sum of two doubles, the second far smaller: about 106 bits. */
typedef struct {
    double high, low;
} Precise;

static inline Precise precise_add(Precise sum, double x) {
    double high = sum.high + x, taken = high - sum.high;
    return (Precise){high, sum.low + ((sum.high - (high - taken)) + (x - taken))};
}

static inline double precise_rounded(Precise sum) { return sum.high + sum.low; }

static inline Precise precise_sum(Precise a, Precise b) {
    return precise_add((Precise){a.high, a.low + b.low}, b.high);
}

/* a b - c d, subtracted exactly. Each factor is below 2^127. */
Precise nm_cross_difference(U128 a, U128 b, U128 c, U128 d);

/* In the result, `high` is the nearest double. */
Precise nm_precise_divide(Precise numerator, Precise denominator);
Precise nm_precise_geometric_mean(Precise a, Precise b);

Precise nm_precise_times(double times, Precise x);

/* log(whole / part), for 0 < part <= whole <= 2^53, to about 60 bits even when the ratio is near 1.
 */
Precise nm_log_ratio(double whole, double part);

static inline Precise nm_times_log_ratio(double times, double whole, double part) {
    return nm_precise_times(times, nm_log_ratio(whole, part));
}

#endif
