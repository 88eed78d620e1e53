/* Pairs are whole numbers, so these sums are exact. */
#include "compare/sweep/history.h"

static U128 pairs_across(int64_t left, int64_t right) {
    return wide_product((uint64_t)left, (uint64_t)right);
}

PairHistory nm_pair_history(Job* job, Scratch* scratch, const Joins* joins) {
    int64_t n = joins->hierarchy->n, count = joins->hierarchy->given;
    PairStep* steps = nm_scratch_zeroed(job, scratch, count + 1, sizeof *steps);
    PairHistory history = {wide(0), steps};
    if (!steps) return history;
    for (int64_t i = 0; i < joins->class_count; i++)
        history.reference = wide_add(history.reference, pairs_among(joins->class_size[i]));

    /* A step first collects the pairs that its merge brings together on both sides. */
    for (int64_t i = 0; i < joins->join_count && !should_stop_at(job, i); i++) {
        const Join* join = &joins->joins[i];
        if (join->merge >= count) continue;
        U128* gained = &steps[join->merge + 1].together;
        *gained = wide_add(*gained, pairs_across(join->size[0], join->size[1]));
    }

    PairStep total = {wide(0), wide(0)};
    for (int64_t i = 0; i < n && !should_stop_at(job, i); i++) {
        if (joins->node_size[i] <= 1) continue;
        U128 within_row = pairs_among(joins->node_size[i]);
        total.predicted = wide_add(total.predicted, within_row);
        if (joins->class_of[i] != NO_CLASS) total.together = wide_add(total.together, within_row);
    }
    steps[0] = total;
    for (int64_t k = 0; k < count && !should_stop_at(job, k); k++) {
        U128 gained = pairs_across(child_size(joins, k, 0), child_size(joins, k, 1));
        total.predicted = wide_add(total.predicted, gained);
        total.together = wide_add(total.together, steps[k + 1].together);
        steps[k + 1] = total;
    }
    return history;
}
