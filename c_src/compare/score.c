/* From labels to scores, by the cheapest count that the measures allow. */
#include "compare/compare.h"
#include "count/count.h"

enum {
    SERVED_BY_SUMS = N4M_NEEDS_PAIRS | N4M_NEEDS_ENTROPIES | N4M_NEEDS_TALLIES,
    /* Enough for the margins and tallies of about 10 clusters a side. */
    STACK_BYTES = 1 << 13,
};

static Scoring scoring_of(Job* job, const Options* options, const Sums* sums) {
    const Tally* tallies = sums->tallies;
    Scoring scoring = scoring_of_sums(job, options, sums->n, tally_count(tallies[ROW]),
                                      tally_count(tallies[COL]), tally_count(tallies[CELLS]));
    supply_pairs(&scoring, wide(sums->pairs[CELLS]), wide(sums->pairs[ROW]),
                 wide(sums->pairs[COL]));
    scoring.sizes[ROW] = tallies[ROW];
    scoring.sizes[COL] = tallies[COL];
    scoring.counts = tallies[CELLS];
    return scoring;
}

/* False if the sums turned out not to be enough. */
static bool try_scoring(Job* job, const Rows* rows, const Options* options, Sums* sums,
                        const Measure* const* measures, int count, double* scores) {
    Table* raw = nm_count_or_sum(job, rows, sums);
    Scoring scoring =
        raw || !sums ? scoring_open(job, raw, options) : scoring_of(job, options, sums);
    nm_table_release(raw);
    for (int i = 0; i < count; i++) scores[i] = nm_score(&scoring, measures[i]);
    scoring_close(&scoring);
    return !scoring.lacked_cells;
}

void nm_score_rows(Job* job, const Rows* rows, const Options* options,
                   const Measure* const* measures, int count, double* scores) {
    if (job->status) return;
    unsigned needs = 0;
    for (int i = 0; i < count; i++) needs |= measures[i]->needs;
    if ((needs | SERVED_BY_SUMS) == SERVED_BY_SUMS) {
        STACK_SCRATCH(scratch, STACK_BYTES);
        Sums sums = {&options->roles, needs != N4M_NEEDS_PAIRS, .scratch = &scratch};
        bool were_enough = try_scoring(job, rows, options, &sums, measures, count, scores);
        nm_scratch_free(&scratch);
        if (were_enough) return;
    }
    try_scoring(job, rows, options, NULL, measures, count, scores);
}
