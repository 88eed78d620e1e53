/* Pairs of labelings, each named for the way of counting that it brings about. */
#ifndef TEST_SHAPES_H
#define TEST_SHAPES_H

#include "support/naive.h"
#include "support/vector.h"

typedef struct {
    const char* name;
    int64_t n;
    int64_t clusters; /* on each side */
    int agreement;    /* the percentage of rows whose two labels are equal */
    int giant;        /* the percentage of rows in one large cluster */
    int run;          /* how many times in a row each pair occurs */
    int far;          /* the percentage of rows with one reference label far below the rest */
    uint64_t spacing; /* between labels, wrapping; 0 means 1 */
    int64_t outlier;  /* unless 0, a label near the end that a sample will miss */
} Shape;

/* Odd, so it keeps labels distinct while it spreads them over 64 bits. */
#define SCATTERED UINT64_C(0x9E3779B97F4A7C15)

/* Long enough for threads. Ends in a NULL name. */
extern const Shape SHAPES[];

/* Unrelated clusters, whose fractional weights have too few ties for the other matching steps. */
extern const Shape NEEDS_AUCTION;

typedef struct {
    int64_t n;
    int64_t *labels[2], *counts; /* counts are small, and some are 0 */
} Sample;

Sample sample_create(Shape shape);
void sample_destroy(Sample* sample);
/* Adds the rows [start, end), which must succeed. */
void sample_update(n4m_context_t* ctx, n4m_contingency_t* table, const Sample* sample,
                   int64_t start, int64_t end, bool weighted);
Naive sample_naive(const Sample* sample, bool weighted);
/* Makes a label of each side noise, and drops another of the reference. */
n4m_config_t* sample_config(const Sample* sample);

#endif
