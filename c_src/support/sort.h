#ifndef NM_SORT_H
#define NM_SORT_H

#include "support/job.h"

typedef struct {
    uint64_t key;
    int64_t value;
} Entry;

/* Sorts by key, in linear time. `spare` has room for as many entries. */
void nm_sort(Job* job, Entry* entries, Entry* spare, int64_t count);

/* In sorted entries, adds up the values of each key and removes keys whose total is 0.
 * Returns how many entries remain. */
int64_t nm_add_equal_keys(Entry* entries, int64_t count);

#endif
