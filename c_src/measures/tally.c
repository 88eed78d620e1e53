/* The tallies of a table. */
#include "measures/scoring.h"

SPECIALISED Tally tally(Scoring* scoring, Sizes sizes) {
    Tallier tallier = nm_tallier(scoring->job, &scoring->scratch, sizes.count, scoring->n);
    if (scoring->job->status) return (Tally){NULL, 0};
    Tallier own = tallier; /* a copy, which stores to the counters cannot alias */
    for (int64_t i = 0; i < sizes.count; i++) tally_size(&own, size_at(sizes, i), i);
    tallier = own;
    return nm_tallier_finish(scoring->job, &tallier, scoring->n);
}

Tally nm_tally_sizes(Scoring* scoring, int side) {
    if (!scoring->sizes[side].entries)
        scoring->sizes[side] = tally(scoring, cluster_sizes(&scoring->table->axis[side]));
    return scoring->sizes[side];
}

int64_t nm_distinct_cells(const Table* table) {
    if (!table_has_noise(table)) return table->cell_count;
    int64_t cells = 0;
    for (int64_t k = 0; k < table->cell_count; k++) cells += cell_repeat(table, table->cells[k]);
    return cells;
}

Tally nm_tally_cells(Scoring* scoring) {
    if (!scoring->counts.entries) scoring->counts = tally(scoring, cell_sizes(scoring->table));
    return scoring->counts;
}
