/* A sum of doubles in fixed point, so that the order of its terms cannot change it. */
#ifndef NM_SUM_H
#define NM_SUM_H

#include <math.h>
#include <stdint.h>

typedef struct {
    double scale;
    int64_t whole, fraction;
} Sum;

/* The terms' magnitudes must total at most `bound`. Each is kept to 2^-85 of it. */
static inline Sum sum_up_to(double bound) {
    int exponent;
    (void)frexp(bound, &exponent);
    return (Sum){ldexp(1, 62 - exponent), 0, 0};
}

static inline void sum_add(Sum* sum, double term) {
    double scaled = term * sum->scale;
    int64_t whole = (int64_t)scaled;
    sum->whole += whole;
    sum->fraction += (int64_t)((scaled - (double)whole) * 0x1p24);
}

static inline double sum_total(const Sum* sum) {
    return ((double)sum->whole + (double)sum->fraction * 0x1p-24) / sum->scale;
}

#endif
