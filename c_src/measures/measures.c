#include "measures/measures.h"

#include <math.h>

enum { ONE_SIDED, SYMMETRIC, FOLLOWS_TIES };

#define DESCRIPTION(name, lowest, highest, direction, needs, traits)                               \
    #name, lowest, highest, N4M_DIRECTION_##direction, N4M_NEEDS_##needs, (traits) == SYMMETRIC,   \
        (traits) == FOLLOWS_TIES
#define ROW_OF_PAIRS(name, ...) {DESCRIPTION(name, __VA_ARGS__), .of_pairs = nm_##name},
#define ROW_OF_SCORING(name, ...) {DESCRIPTION(name, __VA_ARGS__), .of_table = nm_##name},
const Measure nm_measures[MEASURE_COUNT] = {MEASURES_OF_PAIRS(ROW_OF_PAIRS)
                                                MEASURES_OF_SCORING(ROW_OF_SCORING)};

double nm_score(Scoring* scoring, const Measure* measure) {
    if (scoring->job->status || scoring->n == 0) return NAN;
    return measure->of_pairs ? measure->of_pairs(nm_pairs(scoring)) : measure->of_table(scoring);
}

double nm_score_and_release(Job* job, Table* raw, const Options* options, const Measure* measure) {
    Scoring scoring = scoring_open(job, raw, options);
    nm_table_release(raw);
    double score = nm_score(&scoring, measure);
    scoring_close(&scoring);
    return score;
}
