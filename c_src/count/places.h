/* Giving scattered labels places in a window, in no particular order and with no memory per row. */
#ifndef NM_PLACES_H
#define NM_PLACES_H

#include "count/column.h"

typedef struct {
    _Atomic uint64_t*
        hashes;     /* of the label in each place, or 0 if it is free; the caller frees it */
    uint64_t homes; /* how many places a search can start from */
    uint64_t seed;
    Window window;
    atomic_bool overflowed; /* then some labels were given wrong places */
} Places;

/* About how many distinct labels the first n are. Under 10,000, it errs high. */
int64_t nm_guess_distinct(Job* job, const Column* column, int64_t n);

void nm_places_open(Job* job, Places* places, int64_t distinct);

/* Writes the places of up to BLOCK labels. Threads may do this at once. */
void nm_place_labels(Job* job, Places* places, const Column* column, int64_t start, int count,
                     uint32_t* out);

/* The label's place, or one that no label has. */
uint32_t nm_find_place(const Places* places, int64_t label);

#endif
