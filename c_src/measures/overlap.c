/* Measures that set each cell against its row or column. */
#include "measures/measures.h"
#include "support/sum.h"

/* The items that lie in their cluster's largest cell. */
static int64_t majority(Scoring* s, int side) {
    if (s->majority[side]) return s->majority[side];
    const Table* table = s->table;
    const Axis* axis = &table->axis[side];
    int64_t* largest = nm_allocate_zeroed(s->job, axis->length, sizeof *largest);
    if (!largest) return 0;
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        largest[cell.at[side]] = MAX(largest[cell.at[side]], cell.count);
    }
    int64_t total = 0;
    for (int64_t i = 0; i < axis->length; i++) total += largest[i] * axis_repeat(axis, i);
    nm_free(largest);
    return s->majority[side] = total;
}

double nm_purity(Scoring* s) { return (double)majority(s, COL) / (double)s->n; }

double nm_inverse_purity(Scoring* s) { return (double)majority(s, ROW) / (double)s->n; }

/* Van Dongen (2000). */
double nm_split_join_distance(Scoring* s) {
    return (double)(2 * s->n - majority(s, ROW) - majority(s, COL));
}

/* The mean over items of their cell's share in the larger of their clusters on two sides, which
 * may be the same side. */
static double mean_share(Scoring* s, int side, int other_side) {
    const Table* table = s->table;
    Sum sum = sum_up_to((double)table->n);
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        int64_t size = MAX(cell_margin(table, cell, side), cell_margin(table, cell, other_side));
        double items = (double)(cell.count * cell_repeat(table, cell));
        sum_add(&sum, items * ((double)cell.count / (double)size));
    }
    return sum_total(&sum) / (double)table->n;
}

/* Bagga and Baldwin (1998). */
static double bcubed(Scoring* s, int side) {
    if (s->bcubed[side] == 0) s->bcubed[side] = mean_share(s, side, side);
    return s->bcubed[side];
}

double nm_bcubed_precision(Scoring* s) { return bcubed(s, COL); }

double nm_bcubed_recall(Scoring* s) { return bcubed(s, ROW); }

double nm_bcubed_f1(Scoring* s) {
    double precision = bcubed(s, COL), recall = bcubed(s, ROW);
    return clamp(2 * precision * recall / (precision + recall), 0, 1);
}

/* Gates, Wood, Hetrick and Ahn (2019), for partitions. */
double nm_element_centric_similarity(Scoring* s) { return mean_share(s, ROW, COL); }
