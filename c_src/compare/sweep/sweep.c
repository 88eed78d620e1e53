#include "compare/sweep/sweep.h"

#include "compare/sweep/history.h"
#include "support/parallel.h"

enum { SERVED_NEEDS = N4M_NEEDS_PAIRS | N4M_NEEDS_ENTROPIES | N4M_NEEDS_OVERLAPS };

/* A score takes 10 to 50 ns, so a worker's share takes at least 0.3 ms. */
enum { LEVELS_PER_TASK = 1 << 12, SCORES_PER_WORKER = 1 << 15 };

void nm_check_sweep(Job* job, const Sweep* sweep) {
    for (int32_t i = 0; i < sweep->measure_count && !job->status; i++)
        if (!((int)sweep->measures[i]->needs & SERVED_NEEDS))
            nm_fail(job, N4M_ERR_UNSUPPORTED,
                    "%s cannot be followed from merge to merge. A sweep gives the pair measures "
                    "(such as adjusted_rand_index and pair_f1), the information measures except "
                    "adjusted_mutual_info (such as normalized_mutual_info), bcubed_precision, "
                    "bcubed_recall, bcubed_f1, purity, inverse_purity and split_join_distance",
                    sweep->measures[i]->name);
    const Roles* roles = &sweep->options->roles;
    if (roles->noise[COL].count || roles->drop[COL].count)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                "a sweep's clusters have no labels, so give noise and drop only for the reference");
}

/* A history that no measure needs has no steps. */
typedef struct {
    const Sweep* sweep;
    Joins joins;
    PairHistory pairs;
    InformationHistory information;
    const OverlapStep* overlaps;
} Histories;

static void supply_step(Scoring* scoring, const Histories* histories, int64_t step) {
    if (histories->pairs.steps) {
        const PairStep* pairs = &histories->pairs.steps[step];
        supply_pairs(scoring, pairs->together, histories->pairs.reference, pairs->predicted);
    }
    if (histories->information.steps) {
        scoring->information = nm_information_at(&histories->information, step);
        scoring->has_information = true;
    }
    for (int side = ROW; side <= COL && histories->overlaps; side++) {
        scoring->majority[side] = histories->overlaps[step].majority[side];
        scoring->bcubed[side] = histories->overlaps[step].bcubed[side];
    }
}

static void score_levels(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const Histories* histories = shared;
    const Sweep* sweep = histories->sweep;
    Scoring scoring = {.job = job, .options = sweep->options, .n = histories->joins.scored};
    int64_t end = MIN((task + 1) * LEVELS_PER_TASK, sweep->level_count);
    for (int64_t level = task * LEVELS_PER_TASK; level < end; level++) {
        supply_step(&scoring, histories, histories->joins.hierarchy->n - sweep->levels[level]);
        for (int32_t i = 0; i < sweep->measure_count; i++)
            sweep->scores[i][level] = nm_score(&scoring, sweep->measures[i]);
    }
}

void nm_sweep(Job* job, const Hierarchy* hierarchy, const Sweep* sweep) {
    if (job->status) return;
    Scratch scratch = {0};
    Histories histories = {.sweep = sweep};
    histories.joins = nm_find_joins(job, &scratch, hierarchy, &sweep->reference, &sweep->weights,
                                    &sweep->options->roles);
    const Joins* joins = &histories.joins;
    int needs = 0; /* with no items, every score is NaN */
    for (int32_t i = 0; i < sweep->measure_count && joins->scored > 0; i++)
        needs |= (int)sweep->measures[i]->needs;
    if (needs & N4M_NEEDS_PAIRS) histories.pairs = nm_pair_history(job, &scratch, joins);
    if (needs & N4M_NEEDS_ENTROPIES)
        histories.information = nm_information_history(job, &scratch, joins);
    if (needs & N4M_NEEDS_OVERLAPS) histories.overlaps = nm_overlap_history(job, &scratch, joins);

    int workers = nm_workers(job, sweep->level_count * sweep->measure_count, SCORES_PER_WORKER);
    if (!job->status)
        nm_parallel(job, workers, divide_up(sweep->level_count, LEVELS_PER_TASK), score_levels,
                    &histories);
    nm_scratch_free(&scratch);
}
