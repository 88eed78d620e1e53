#include "support/wide.h"

#include <math.h>

typedef struct {
    U128 low, high;
} U256;

static U256 multiply(U128 a, U128 b) {
    U128 low = wide_product(a.low, b.low);
    U128 middle = wide_add(wide_add(wide_product(a.low, b.high), wide_product(a.high, b.low)),
                           wide(low.high));
    return (U256){{low.low, middle.low}, wide_add(wide_product(a.high, b.high), wide(middle.high))};
}

/* Half a word is exact in a double. */
static Precise add_word(Precise sum, uint64_t word, double scale) {
    sum = precise_add(sum, (uint32_t)word * scale);
    return precise_add(sum, (uint32_t)(word >> 32) * 0x1p32 * scale);
}

Precise nm_cross_difference(U128 a, U128 b, U128 c, U128 d) {
    /* Among up to about 10,000 items, the difference fits a double. */
    if (!(a.high | b.high | c.high | d.high)) {
        U128 difference = wide_subtract(wide_product(a.low, b.low), wide_product(c.low, d.low));
        U128 moved_up = wide_add(difference, wide(UINT64_C(1) << 53));
        if ((a.low | c.low) >> 63 == 0 && moved_up.high == 0 && moved_up.low >> 54 == 0)
            return (Precise){(double)(int64_t)difference.low, 0};
    }

    U256 first = multiply(a, b), second = multiply(c, d);
    bool negative = wide_equal(first.high, second.high) ? wide_less(first.low, second.low)
                                                        : wide_less(first.high, second.high);
    U256 larger = negative ? second : first, smaller = negative ? first : second;
    U128 low = wide_subtract(larger.low, smaller.low);
    U128 high = wide_subtract(wide_subtract(larger.high, smaller.high),
                              wide(wide_less(larger.low, smaller.low)));

    const uint64_t words[] = {low.low, low.high, high.low, high.high};
    Precise sum = {0, 0};
    double scale = negative ? -1 : 1;
    for (int i = 0; i < LENGTH_OF(words); i++) {
        if (words[i]) sum = add_word(sum, words[i], scale);
        scale *= 0x1p64;
    }
    return sum;
}

Precise nm_precise_divide(Precise numerator, Precise denominator) {
    double ratio = numerator.high / denominator.high;
    double remainder = fma(-ratio, denominator.high, numerator.high);
    remainder += numerator.low - ratio * denominator.low;
    return precise_add((Precise){ratio, 0}, remainder / denominator.high);
}

Precise nm_precise_geometric_mean(Precise a, Precise b) {
    double product = a.high * b.high, root = sqrt(product);
    double rest = fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
    return (Precise){root, (fma(-root, root, product) + rest) / (2 * root)};
}

/* With p = part 2^k near `whole`, the logarithm is k log 2 + 2 atanh((whole - p) / (whole + p)). */
Precise nm_log_ratio(double whole, double part) {
    static const Precise LOG_2 = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45}; /* k * high is exact */
    int k = bit_width((uint64_t)(whole / part * 1.4142135623730951) / 2);
    double near = part * (double)((int64_t)1 << k);
    Precise s =
        nm_precise_divide((Precise){whole - near, 0}, precise_add((Precise){whole, 0}, near));
    double square = s.high * s.high, series = 0;
    for (int power = 25; power > 1; power -= 2) series = (series + 1.0 / power) * square;

    Precise log = precise_add((Precise){k * LOG_2.high, k * LOG_2.low + 2 * s.low * (1 + square)},
                              2 * s.high);
    return precise_add(log, 2 * s.high * series);
}

Precise nm_precise_times(double times, Precise x) {
    double product = times * x.high;
    return (Precise){product, fma(times, x.high, -product) + times * x.low};
}
