/* Grouping equal sizes. It saves logarithms, and fixes the order of sums whatever the labels are.
 */
#ifndef NM_TALLY_H
#define NM_TALLY_H

#include "support/memory.h"
#include "support/sort.h"

/* Distinct sizes in rising order (key), and how often each occurs (value). */
typedef struct {
    const Entry* entries;
    int64_t length;
} Tally;

/* Successive sizes go to different lanes, so that equal ones do not wait on one counter. */
enum { TALLY_LANES = 4 };

/* A tally in the making. Small sizes are counted; the few large ones are listed, to be sorted. */
typedef struct {
    int64_t small; /* sizes below this */
    int64_t (*times)[TALLY_LANES];
    Entry* large;
    int64_t large_count;
} Tallier;

/* For at most `count` sizes that total at most `items`. Use it only if the job has not failed. */
Tallier nm_tallier(Job* job, Scratch* scratch, int64_t count, int64_t items);

/* `position` is any number that varies from one size to the next. Sizes of 0 are ignored. */
static inline void tally_size(Tallier* tallier, int64_t size, int64_t position) {
    if (size < tallier->small)
        tallier->times[size][position & (TALLY_LANES - 1)]++;
    else
        tallier->large[tallier->large_count++] = (Entry){(uint64_t)size, 1};
}

/* Both come from nm_tallier with the same arguments, which cover the sizes of the two together. */
void nm_tallier_merge(Tallier* into, const Tallier* from);

/* The tally, which lasts as long as the scratch. Whatever its sizes lack of `items` is made up with
 * sizes of 1: those are the noise items. */
Tally nm_tallier_finish(Job* job, Tallier* tallier, int64_t items);

static inline int64_t tally_count(Tally tally) {
    int64_t count = 0;
    for (int64_t i = 0; i < tally.length; i++) count += tally.entries[i].value;
    return count;
}

#endif
