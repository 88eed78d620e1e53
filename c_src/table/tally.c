#include "table/tally.h"

#include "support/assert.h"

/* The counters of this many sizes fill half of a 32 KB first-level cache. */
enum { MAX_SMALL = 512 };

/* The finished tally takes the room before the large sizes, and their sort the room after. */
Tallier nm_tallier(Job* job, Scratch* scratch, int64_t count, int64_t items) {
    /* About twice the root of the items evens out the work on small sizes and on large ones. */
    int64_t root = (int64_t)2 << bit_width((uint64_t)items) / 2;
    Tallier tallier = {.small = MIN(MIN(count + 2, root), MAX_SMALL)};
    int64_t most_large = MIN(count, items / tallier.small);
    tallier.times = nm_scratch_zeroed(job, scratch, tallier.small, sizeof *tallier.times);
    Entry* entries = nm_scratch(job, scratch, tallier.small + 2 * most_large, sizeof *entries);
    if (entries) tallier.large = entries + tallier.small;
    return tallier;
}

void nm_tallier_merge(Tallier* into, const Tallier* from) {
    ASSERT(into->small == from->small);
    for (int64_t size = 0; size < into->small; size++)
        for (int lane = 0; lane < TALLY_LANES; lane++)
            into->times[size][lane] += from->times[size][lane];
    for (int64_t i = 0; i < from->large_count; i++)
        into->large[into->large_count++] = from->large[i];
}

Tally nm_tallier_finish(Job* job, Tallier* tallier, int64_t items) {
    Entry* entries = tallier->large - tallier->small;
    int64_t noise = items;
    entries[0] = (Entry){0, 0};
    for (int64_t size = 1; size < tallier->small; size++) {
        entries[size] = (Entry){(uint64_t)size, 0};
        for (int lane = 0; lane < TALLY_LANES; lane++)
            entries[size].value += tallier->times[size][lane];
        noise -= size * entries[size].value;
    }
    for (int64_t i = 0; i < tallier->large_count; i++) noise -= (int64_t)tallier->large[i].key;
    ASSERT(noise >= 0);
    entries[1].value += noise;
    nm_sort(job, tallier->large, tallier->large + tallier->large_count, tallier->large_count);
    return (Tally){entries, nm_add_equal_keys(entries, tallier->small + tallier->large_count)};
}
