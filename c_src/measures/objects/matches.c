/* Matching objects at a threshold.
 *
 * A candidate pair whose objects have no other candidate is in every best matching. Above 1/2 that
 * is all of them. The contested ones go to the assignment solver, each weighing a bonus plus its
 * IoU. The bonus exceeds the total IoU of any matching, so one more pair always outweighs it. */
#include "measures/assignment/assignment.h"
#include "measures/objects/objects.h"

static bool is_contested(const Overlap* overlap, double threshold) {
    return overlap->iou >= threshold && overlap->rival_iou >= threshold;
}

static void settle_contests(Job* job, const Objects* objects, double threshold, int64_t contested,
                            Matches* matches) {
    int64_t rows = objects->region_count[ROW], cols = objects->region_count[COL];
    int64_t most_pairs = MIN(contested, MIN(rows, cols));
    /* The weight of an IoU of 1. */
    int64_t unit = MAX_ASSIGNED_WEIGHT >> bit_width((uint64_t)most_pairs + 1);
    int64_t bonus = MAX_ASSIGNED_WEIGHT - unit;

    Scratch scratch = {0};
    Cell* cells = nm_scratch(job, &scratch, contested, sizeof(Cell));
    int64_t* source = nm_scratch(job, &scratch, contested, sizeof(int64_t));
    for (int64_t k = 0, i = 0; source && i < contested && !should_stop_at(job, k); k++) {
        const Overlap* overlap = &objects->overlaps[k];
        if (!is_contested(overlap, threshold)) continue;
        cells[i] = overlap->cell;
        cells[i].count = bonus + (int64_t)(overlap->iou * (double)unit);
        source[i++] = k;
    }
    const Cell** chosen = job->status ? NULL : nm_assign(job, cells, contested, rows, cols);
    for (int64_t row = 0; chosen && row < rows; row++)
        if (chosen[row])
            matches->pairs[matches->count++] = &objects->overlaps[source[chosen[row] - cells]];
    nm_free((void*)chosen);
    nm_scratch_free(&scratch);
}

Matches nm_match_objects(Job* job, const Objects* objects, double threshold) {
    /* One spare place lets the loop store without a branch, which IoUs would make unpredictable. */
    Matches matches = {
        (const Overlap**)nm_allocate(job, objects->object_count[ROW] + 1, sizeof(Overlap*)), 0};
    if (!matches.pairs) return matches;
    int64_t candidates = 0;
    for (int64_t k = 0; k < objects->overlap_count && !should_stop_at(job, k); k++) {
        const Overlap* overlap = &objects->overlaps[k];
        bool is_candidate = overlap->iou >= threshold;
        candidates += is_candidate;
        matches.pairs[matches.count] = overlap;
        matches.count += is_candidate & (overlap->rival_iou < threshold);
    }
    if (candidates > matches.count)
        settle_contests(job, objects, threshold, candidates - matches.count, &matches);
    if (job->status) matches.count = 0;
    return matches;
}

bool* nm_matched_regions(Job* job, const Objects* objects, Matches matches, int side) {
    bool* is_matched = nm_allocate_zeroed(job, objects->region_count[side], sizeof(bool));
    for (int64_t i = 0; is_matched && i < matches.count; i++)
        is_matched[matches.pairs[i]->cell.at[side]] = true;
    return is_matched;
}
