#ifndef NM_INFORMATION_H
#define NM_INFORMATION_H

#include <math.h>

#include "measures/scoring.h"

/* part log(whole / part), which stays accurate when the part is nearly the whole. */
static inline double surprise(int64_t part, int64_t whole) {
    return part == whole ? 0 : (double)part * log1p((double)(whole - part) / (double)part);
}

static inline double in_base(const Options* options, double nats) {
    return options->base == EULER ? nats : nats / log(options->base);
}

#endif
