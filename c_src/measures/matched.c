/* Measures that pair clusters one to one. */
#include <math.h>

#include "measures/agreement.h"
#include "measures/assignment/assignment.h"
#include "measures/measures.h"
#include "measures/partners.h"
#include "support/sum.h"

/* Fractional weights are rounded to multiples of 1 / UNIT. It is nearly 2^52, and divisible by 1 to
 * 36: the shares in small clusters stay exact, so their ties do too, which the solver is quick on.
 */
static const double UNIT = 31 * 144403552893600.0;

/* The largest total weight, where `weighted` is the table's cells with weights for counts. */
static U128 best_total(Scoring* s, const Cell* weighted) {
    const Table* table = s->table;
    const Axis *rows = &table->axis[ROW], *cols = &table->axis[COL];
    const Cell** chosen =
        nm_assign(s->job, weighted, table->cell_count, rows->length, cols->length);
    U128 total = wide(0);
    for (int64_t row = 0; chosen && row < rows->length && !should_stop_at(s->job, row); row++) {
        if (!chosen[row]) continue;
        /* Only where both sides are noise can each repeat be matched. */
        int64_t times = MIN(axis_repeat(rows, row), axis_repeat(cols, chosen[row]->at[COL]));
        total = wide_add(total, wide_product((uint64_t)chosen[row]->count, (uint64_t)times));
    }
    nm_free((void*)chosen);
    return total;
}

/* Here a noise item may be matched, as any singleton may. Without noise, it shares the solution
 * with the measures of partners. */
static int64_t matched_items(Scoring* s) {
    if (s->matched) return s->matched;
    if (table_has_noise(s->table)) return s->matched = (int64_t)best_total(s, s->table->cells).low;
    const Cell* partners = nm_partners(s);
    for (int64_t row = 0; partners && row < s->table->axis[ROW].named; row++)
        s->matched += partners[row].count;
    return s->matched;
}

/* The best total of each cell's share in the larger of its clusters on `side` and among the rows.
 */
static double matched_shares(Scoring* s, int side) {
    const Table* table = s->table;
    Cell* weighted = nm_allocate(s->job, table->cell_count, sizeof *weighted);
    if (!weighted) return NAN;
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        int64_t size = MAX(cell_margin(table, cell, ROW), cell_margin(table, cell, side));
        cell.count =
            (int64_t)(cell.count == size ? UNIT : UNIT / (double)size * (double)cell.count);
        weighted[k] = cell;
    }
    Precise total = nm_cross_difference(best_total(s, weighted), wide(1), wide(0), wide(0));
    nm_free(weighted);
    return nm_precise_divide(total, (Precise){UNIT, 0}).high;
}

static int64_t most_clusters(const Table* table) {
    return MAX(table->axis[ROW].clusters, table->axis[COL].clusters);
}

double nm_clustering_accuracy(Scoring* s) { return (double)matched_items(s) / (double)s->table->n; }

/* This and the next: Gagolewski (2025) and his genieclust, which take the table to be square. */
double nm_normalized_pivoted_accuracy(Scoring* s) {
    uint64_t k = (uint64_t)most_clusters(s->table), n = (uint64_t)s->table->n;
    if (k == 1) return NAN;
    return wide_difference(wide_product(k, (uint64_t)matched_items(s)), wide(n)) /
           wide_to_double(wide_product(k - 1, n));
}

double nm_normalized_clustering_accuracy(Scoring* s) {
    int64_t rows = s->table->axis[ROW].clusters;
    return rows == 1 ? NAN : (matched_shares(s, ROW) - 1) / (double)(rows - 1);
}

/* The sum of min(a, b) over the two lists of sizes, each sorted downward. */
static int64_t overlap_of_sorted_sizes(Tally a, Tally b) {
    int64_t total = 0, used_a = 0, used_b = 0;
    for (int64_t i = a.length - 1, j = b.length - 1; i >= 0 && j >= 0;) {
        int64_t times = MIN(a.entries[i].value - used_a, b.entries[j].value - used_b);
        total += times * (int64_t)MIN(a.entries[i].key, b.entries[j].key);
        used_a += times;
        used_b += times;
        if (used_a == a.entries[i].value) i--, used_a = 0;
        if (used_b == b.entries[j].value) j--, used_b = 0;
    }
    return total;
}

/* Rezaei and Franti (2016). */
double nm_pair_sets_index(Scoring* s) {
    int64_t k = most_clusters(s->table);
    if (k == 1) return NAN;
    double chance =
        (double)overlap_of_sorted_sizes(nm_tally_sizes(s, ROW), nm_tally_sizes(s, COL)) /
        (double)s->table->n;
    return clamp((matched_shares(s, COL) - chance) / ((double)k - chance), 0, 1);
}

/* The mean over reference clusters, noise left out, of their agreement with their partners. */
SPECIALISED double mean_agreement(Scoring* s, double (*agreement)(int64_t, int64_t, int64_t)) {
    const Table* table = s->table;
    const Cell* partners = nm_partners(s);
    int64_t rows = table->axis[ROW].clusters - axis_noise(&table->axis[ROW]);
    if (!partners || rows == 0) return NAN;
    Sum sum = sum_up_to((double)rows);
    for (int64_t row = 0; row < table->axis[ROW].named && !should_stop_at(s->job, row); row++) {
        Cell cell = partners[row];
        if (cell.count == 0) continue;
        sum_add(&sum, agreement(cell.count, cell_margin(table, cell, ROW),
                                cell_margin(table, cell, COL)));
    }
    return sum_total(&sum) / (double)rows;
}

double nm_balanced_accuracy(Scoring* s) { return mean_agreement(s, recall_of); }

double nm_matched_f1(Scoring* s) { return mean_agreement(s, f1_of); }

double nm_matched_iou(Scoring* s) { return mean_agreement(s, jaccard_of); }
