/* A labeling rewritten as small codes, to be counted against many others. */
#ifndef NM_NARROW_H
#define NM_NARROW_H

#include "count/column.h"
#include "table/table.h"

typedef struct {
    Column codes;   /* of the narrowest type that holds them */
    int64_t length; /* codes lie below this */
    int64_t base;   /* without `labels`, code i means base + i */
    int64_t* labels;
} Narrow;

/* Free it also after a failure. */
Narrow nm_narrow(Job* job, const Column* column, int64_t n);
void nm_narrow_free(Narrow* narrow);

/* The table, under the original labels. */
Table* nm_count_narrow(Job* job, const Narrow* reference, const Narrow* predicted, int64_t n,
                       const Column* counts);

/* Whether one pass can count the reference against both predictions, and would gain by it. */
bool nm_suits_cube(const Narrow* reference, const Narrow predicted[2], int64_t n);

/* Both tables, from one increment per item. On failure either may be NULL. */
void nm_count_cube(Job* job, const Narrow* reference, const Narrow predicted[2], int64_t n,
                   Table* tables[2]);

#endif
