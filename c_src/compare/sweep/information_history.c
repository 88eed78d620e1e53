/* Entropy and mutual information, accurate at every step.
 *
 * The obvious way keeps running sums of x log x and takes I = Hr + Hp - Hj. Near the root, or
 * beside a reference that is nearly one class, that is a tiny difference of large numbers, and NMI
 * divides it by another tiny number. So we find instead what each merge loses of Hp and of I.
 * Neither loss is negative, and at the root both quantities are exactly 0, so adding up the losses
 * from the root backward cancels nothing. */
#include "compare/sweep/history.h"
#include "measures/information.h"
#include "support/parallel.h"

/* A merge takes about 50 ns, so a worker's share takes about 0.4 ms. */
enum { MERGES_PER_TASK = 1 << 12, MERGES_PER_WORKER = 1 << 13 };

/* cell log((cell / joined) / (child / merged)): how much more of its class than of the merged
 * cluster one child holds. The ratio's distance from 1 is found exactly. */
static double excess_term(int64_t cell, int64_t joined, int64_t child, int64_t merged) {
    U128 seen = wide_product((uint64_t)cell, (uint64_t)merged);
    U128 chance = wide_product((uint64_t)joined, (uint64_t)child);
    double excess = wide_difference(seen, chance);
    if (excess == 0) return 0;
    double logarithm = log1p(fabs(excess) / wide_to_double(excess > 0 ? chance : seen));
    return (double)cell * copysign(logarithm, excess);
}

/* Times the number of scored items. The loss of I is the information that the class gave about
 * which child an item was in. */
static InformationStep losses(const Joins* joins, int64_t k) {
    int64_t child[2] = {child_size(joins, k, 0), child_size(joins, k, 1)};
    if (child[0] == 0 || child[1] == 0) return (InformationStep){0, 0};
    int64_t merged = child[0] + child[1], unshared[2] = {child[0], child[1]};
    Precise mutual = {0, 0};
    for (int32_t i = joins->first_join[k]; i != NO_JOIN; i = joins->joins[i].next) {
        const Join* join = &joins->joins[i];
        for (int side = 0; side < 2; side++) {
            double term = excess_term(join->size[side], joined_size(join), child[side], merged);
            mutual = precise_add(mutual, term);
            unshared[side] -= join->size[side];
        }
    }
    double entropy = 0;
    for (int side = 0; side < 2; side++) {
        double per_item = log1p((double)child[!side] / (double)child[side]);
        entropy += (double)child[side] * per_item;
        mutual = precise_add(mutual, (double)unshared[side] * per_item);
    }
    return (InformationStep){entropy, MAX(precise_rounded(mutual), 0)};
}

typedef struct {
    const Joins* joins;
    InformationStep* steps;
} Losses;

static void find_losses(Job* job, void* shared, int worker, int64_t task) {
    (void)job, (void)worker;
    const Losses* all = shared;
    int64_t end = MIN((task + 1) * MERGES_PER_TASK, all->joins->hierarchy->n - 1);
    for (int64_t k = task * MERGES_PER_TASK; k < end; k++) {
        prefetch_after(all->joins, k);
        all->steps[k] = losses(all->joins, k);
    }
}

static double reference_entropy(Job* job, const Joins* joins) {
    Precise total = {(double)joins->noise * surprise(1, joins->scored), 0};
    for (int64_t i = 0; i < joins->class_count && !should_stop_at(job, i); i++)
        if (joins->class_size[i])
            total = precise_add(total, surprise(joins->class_size[i], joins->scored));
    return precise_rounded(total) / (double)joins->scored;
}

static int64_t first_mixed_step(Job* job, const Joins* joins) {
    int64_t n = joins->hierarchy->n;
    for (int64_t i = 0; joins->noise && i < n; i++)
        if (joins->class_of[i] == NO_CLASS && joins->node_size[i] > 1) return 0;
    /* While each child is one cell, a merge mixes them unless it joins them. */
    for (int64_t k = 0; k < n - 1 && !should_stop_at(job, k); k++)
        if (joins->first_join[k] == NO_JOIN && child_size(joins, k, 0) && child_size(joins, k, 1))
            return k + 1;
    return n;
}

static int64_t first_whole_step(const Joins* joins) {
    int64_t step = joins->hierarchy->n - 1;
    while (step > 0 && joins->first_join[step - 1] == NO_JOIN) step--;
    return step;
}

InformationHistory nm_information_history(Job* job, Scratch* scratch, const Joins* joins) {
    int64_t root = joins->hierarchy->n - 1;
    InformationStep* steps = nm_scratch(job, scratch, root + 1, sizeof *steps);
    nm_parallel(job, nm_workers(job, root, MERGES_PER_WORKER), divide_up(root, MERGES_PER_TASK),
                find_losses, &(Losses){joins, steps});
    if (job->status) return (InformationHistory){0};

    steps[root] = (InformationStep){0, 0};
    Precise entropy = {0, 0}, mutual = {0, 0};
    double scored = (double)joins->scored;
    for (int64_t k = root - 1; k >= 0 && !should_stop_at(job, k); k--) {
        entropy = precise_add(entropy, steps[k].predicted_entropy);
        mutual = precise_add(mutual, steps[k].mutual);
        steps[k] =
            (InformationStep){precise_rounded(entropy) / scored, precise_rounded(mutual) / scored};
    }
    return (InformationHistory){reference_entropy(job, joins), steps, first_mixed_step(job, joins),
                                first_whole_step(joins)};
}

Information nm_information_at(const InformationHistory* history, int64_t step) {
    double reference = history->reference_entropy;
    double predicted = history->steps[step].predicted_entropy;
    double mutual = MIN(history->steps[step].mutual, MIN(reference, predicted));
    /* Where one side refines the other, the equalities must be exact. */
    bool is_pure = step < history->first_mixed, is_whole = step >= history->first_whole;
    if (is_pure && is_whole) predicted = reference;
    if (is_pure || is_whole) mutual = is_pure ? reference : predicted;
    double joint = is_pure ? predicted : reference + (predicted - mutual);
    return (Information){{{reference, 0}, {predicted, 0}}, {joint, 0}, {mutual, 0}};
}
