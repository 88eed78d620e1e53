#include "measures/lines.h"

/* How many cells ahead to fetch the place that a cell will be written to. */
enum { AHEAD = 16 };

/* A counting sort. place[col + 1] moves from the column's start to its end, which leaves
 * place[col] at its start. */
Lines nm_turn_cells(Job* job, Scratch* scratch, const Cell* cells, int64_t count, int64_t cols) {
    Cell* turned = nm_scratch(job, scratch, count, sizeof *turned);
    int64_t* place = nm_scratch_zeroed(job, scratch, cols + 2, sizeof *place);
    if (!place) return (Lines){0};
    for (int64_t k = 0; k < count && !should_stop_at(job, k); k++)
        place[(int64_t)cells[k].at[COL] + 2]++;
    for (int64_t col = 0; col < cols; col++) place[col + 2] += place[col + 1];
    if (job->status) return (Lines){0};
    for (int64_t k = 0; k < count && !should_stop_at(job, k); k++) {
        if (k + AHEAD < count) PREFETCH(&turned[place[cells[k + AHEAD].at[COL] + 1]]);
        Cell cell = cells[k];
        turned[place[cell.at[COL] + 1]++] = (Cell){{cell.at[COL], cell.at[ROW]}, cell.count};
    }
    return job->status ? (Lines){0} : (Lines){turned, place};
}
