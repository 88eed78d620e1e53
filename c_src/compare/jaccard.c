#include <inttypes.h>

#include "compare/compare.h"
#include "count/count.h"
#include "measures/clusters.h"

static void check_labels(Job* job, const Axis* axis, const char* name, int64_t clusters) {
    int64_t last = axis->length - 1;
    while (last >= 0 && axis->size[last] == 0) last--;
    if (last >= 0 && axis_label(axis, last) >= clusters)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                "%s holds %" PRId64 ", which is not below its number of clusters, %" PRId64, name,
                axis_label(axis, last), clusters);
}

static void fill(const Table* table, const JaccardMatrix* out) {
    for (int side = ROW; side <= COL; side++) {
        const Axis* axis = &table->axis[side];
        for (int64_t i = 0; i < out->clusters[side]; i++) out->sizes[side][i] = 0;
        for (int64_t i = 0; i < axis->length; i++)
            if (axis->size[i] && axis_label(axis, i) >= 0)
                out->sizes[side][axis_label(axis, i)] = axis->size[i];
    }
    int64_t width = out->clusters[COL];
    for (int64_t k = 0; k < out->clusters[ROW] * width; k++) out->intersections[k] = 0;
    for (int64_t k = 0; k < table->cell_count; k++) {
        int64_t row = axis_label(&table->axis[ROW], table->cells[k].at[ROW]);
        int64_t col = axis_label(&table->axis[COL], table->cells[k].at[COL]);
        if (row >= 0 && col >= 0) out->intersections[row * width + col] = table->cells[k].count;
    }
    for (int64_t row = 0; row < out->clusters[ROW]; row++)
        for (int64_t col = 0, k = row * width; col < width; col++, k++)
            out->jaccard[k] =
                jaccard_of(out->intersections[k], out->sizes[ROW][row], out->sizes[COL][col]);
}

void nm_jaccard_matrix(Job* job, const Rows* rows, const JaccardMatrix* out) {
    Table* table = nm_count(job, rows);
    for (int side = ROW; table && side <= COL; side++)
        check_labels(job, &table->axis[side], rows->side[side].name, out->clusters[side]);
    if (!job->status) fill(table, out);
    nm_table_release(table);
}
