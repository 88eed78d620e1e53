/* Grouping equal sizes. It saves logarithms, and fixes the order of sums whatever the labels are.
 */
#include <string.h>

#include "measures/scoring.h"

enum { SMALL = 512, LANES = 4 };

/* `extra_ones` more sizes of 1 are added, for repeats. */
SPECIALISED Tally tally(Scoring* scoring, Sizes sizes, int64_t extra_ones) {
    int64_t count = sizes.count;
    /* Lanes keep equal neighbours from waiting on one counter. */
    int64_t small = MIN(count + 2, SMALL), times[SMALL][LANES];
    int64_t most_large = MIN(count, scoring->n / small);
    Entry* entries =
        nm_scratch(scoring->job, &scoring->scratch, small + 2 * most_large, sizeof(Entry));
    if (!entries) return (Tally){NULL, 0};
    memset(times, 0, (size_t)small * sizeof times[0]);
    times[1][0] = extra_ones;

    Entry* large = entries + small;
    int64_t large_count = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t size = size_at(sizes, i);
        if (size < small)
            times[size][i & (LANES - 1)]++;
        else
            large[large_count++] = (Entry){(uint64_t)size, 1};
    }
    nm_sort(scoring->job, large, large + large_count, large_count);
    for (int64_t size = 0; size < small; size++) {
        entries[size] = (Entry){(uint64_t)size, 0};
        for (int lane = 0; lane < LANES && size > 0; lane++)
            entries[size].value += times[size][lane];
    }
    return (Tally){entries, nm_add_equal_keys(entries, small + large_count)};
}

Tally nm_tally_sizes(Scoring* scoring, int side) {
    if (!scoring->sizes[side].entries) {
        const Axis* axis = &scoring->table->axis[side];
        scoring->sizes[side] = tally(scoring, cluster_sizes(axis), axis_noise(axis));
    }
    return scoring->sizes[side];
}

int64_t nm_distinct_cells(const Table* table) {
    if (!table_has_noise(table)) return table->cell_count;
    int64_t cells = 0;
    for (int64_t k = 0; k < table->cell_count; k++) cells += cell_repeat(table, table->cells[k]);
    return cells;
}

Tally nm_tally_cells(Scoring* scoring) {
    const Table* table = scoring->table;
    if (!scoring->counts.entries)
        scoring->counts = tally(scoring, cell_sizes(table), scoring->cells - table->cell_count);
    return scoring->counts;
}
