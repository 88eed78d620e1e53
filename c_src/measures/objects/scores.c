/* Each score is a ratio of sums over all images. The sums of IoUs are in fixed point, so the order
 * of the images cannot change them. */
#include "measures/objects/scores.h"

#include "support/sum.h"
#include "support/wide.h"

/* The numerators, and one denominator, of the scores that ignore the threshold. */
typedef struct {
    Sum best_iou, covering_iou;
    U128 intersections, unions;
} Coverage;

/* A tie in IoU goes to the larger overlap, and then to the lower label. */
static bool is_better_partner(const Overlap* overlap, const Overlap* best) {
    if (!best || overlap->iou > best->iou) return true;
    return overlap->iou == best->iou && overlap->cell.count > best->cell.count;
}

static U128 plus(U128 sum, int64_t pixels) { return wide_add(sum, wide((uint64_t)pixels)); }

/* Each reference object takes its partner of highest IoU, which others may take too. */
static Matches best_partners(Job* job, const Objects* objects) {
    Matches best = {(const Overlap**)nm_allocate(job, objects->object_count[ROW], sizeof(Overlap*)),
                    0};
    const Overlap* leader = NULL;
    for (int64_t k = 0; best.pairs && k < objects->overlap_count && !should_stop_at(job, k); k++) {
        const Overlap* overlap = &objects->overlaps[k];
        if (!leader || leader->cell.at[ROW] != overlap->cell.at[ROW]) {
            leader = NULL;
            best.count++;
        }
        if (is_better_partner(overlap, leader)) best.pairs[best.count - 1] = leader = overlap;
    }
    return best;
}

static void add_unpaired_sizes(Job* job, const Objects* objects, Matches pairs, int side,
                               U128* unions) {
    bool* is_paired = nm_matched_regions(job, objects, pairs, side);
    for (int64_t i = 0; is_paired && i < objects->region_count[side]; i++) {
        const Region* region = &objects->regions[side][i];
        if (region->role == ROLE_CLUSTER && !is_paired[i]) *unions = plus(*unions, region->size);
    }
    nm_free(is_paired);
}

static void add_coverage(Job* job, const Objects* objects, Coverage* total) {
    Matches best = best_partners(job, objects);
    for (int64_t i = 0; i < best.count; i++) {
        sum_add(&total->best_iou, best.pairs[i]->iou);
        total->intersections = plus(total->intersections, best.pairs[i]->cell.count);
        total->unions = plus(total->unions, overlap_union(objects, best.pairs[i]));
    }
    for (int side = ROW; side <= COL; side++)
        add_unpaired_sizes(job, objects, best, side, &total->unions);
    nm_free((void*)best.pairs);

    for (int64_t k = 0; k < objects->overlap_count && !should_stop_at(job, k); k++)
        if (lies_mostly_in_other(objects, &objects->overlaps[k], ROW))
            sum_add(&total->covering_iou, objects->overlaps[k].iou);
}

/* Returns the number of pairs, and adds their IoUs to `total_iou`. */
static int64_t add_matches(Job* job, Pool pool, double threshold, Sum* total_iou) {
    int64_t pairs = 0;
    for (int64_t image = 0; image < pool.count && !nm_should_stop(job); image++) {
        Matches matches = nm_match_objects(job, pool.images[image], threshold);
        for (int64_t i = 0; i < matches.count; i++) sum_add(total_iou, matches.pairs[i]->iou);
        pairs += matches.count;
        nm_free((void*)matches.pairs);
    }
    return pairs;
}

void nm_score_objects(Job* job, Pool pool, const double* thresholds, int64_t threshold_count,
                      const ObjectScores* out, int64_t first_row) {
    int64_t references = 0, predictions = 0;
    for (int64_t image = 0; image < pool.count; image++) {
        references += pool.images[image]->object_count[ROW];
        predictions += pool.images[image]->object_count[COL];
    }
    double both = (double)(references + predictions);
    Sum no_ious = sum_up_to((double)references);
    Coverage coverage = {no_ious, no_ious, wide(0), wide(0)};
    for (int64_t image = 0; image < pool.count && !nm_should_stop(job); image++)
        add_coverage(job, pool.images[image], &coverage);

    for (int64_t i = 0, row = first_row; i < threshold_count && !job->status; i++, row++) {
        Sum matched_iou = no_ious;
        int64_t pairs = add_matches(job, pool, thresholds[i], &matched_iou);
        double tp = (double)pairs;
        out->tp[row] = pairs;
        out->fp[row] = predictions - pairs;
        out->fn[row] = references - pairs;
        out->precision[row] = tp / (double)predictions;
        out->recall[row] = tp / (double)references;
        out->f1[row] = 2 * tp / both;
        out->average_precision[row] = tp / (both - tp);
        out->segmentation_quality[row] = sum_total(&matched_iou) / tp;
        out->panoptic_quality[row] = 2 * sum_total(&matched_iou) / both;
        out->mean_best_iou[row] = sum_total(&coverage.best_iou) / (double)references;
        out->aggregated_jaccard[row] =
            wide_to_double(coverage.intersections) / wide_to_double(coverage.unions);
        out->seg[row] = sum_total(&coverage.covering_iou) / (double)references;
    }
}
