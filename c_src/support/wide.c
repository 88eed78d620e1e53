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

Precise nm_cross_difference(U128 a, U128 b, U128 c, U128 d) {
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
        if (words[i]) { /* half a word is exact in a double */
            sum = precise_add(sum, (uint32_t)words[i] * scale);
            sum = precise_add(sum, (uint32_t)(words[i] >> 32) * 0x1p32 * scale);
        }
        scale *= 0x1p64;
    }
    return sum;
}

double nm_precise_ratio(Precise numerator, Precise denominator) {
    double ratio = numerator.high / denominator.high;
    double remainder = fma(-ratio, denominator.high, numerator.high);
    return ratio + (remainder + (numerator.low - ratio * denominator.low)) / denominator.high;
}
