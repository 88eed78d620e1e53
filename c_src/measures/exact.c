/* Measures that count the clusters that are wholly right. */
#include "measures/measures.h"

/* The cells that are all of their row and all of their column. */
static double exact_clusters(Scoring* s) {
    if (s->exact) return (double)s->exact;
    const Table* table = s->table;
    int64_t exact = 0;
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        if (cell.count == cell_margin(table, cell, ROW) &&
            cell.count == cell_margin(table, cell, COL))
            exact += cell_repeat(table, cell);
    }
    return (double)(s->exact = exact);
}

double nm_exact_precision(Scoring* s) { return exact_clusters(s) / (double)s->clusters[COL]; }

double nm_exact_recall(Scoring* s) { return exact_clusters(s) / (double)s->clusters[ROW]; }

double nm_exact_f1(Scoring* s) {
    return 2 * exact_clusters(s) / (double)(s->clusters[ROW] + s->clusters[COL]);
}
