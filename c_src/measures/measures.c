#include "measures/measures.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { ONE_SIDED, SYMMETRIC, FOLLOWS_TIES };

#define DESCRIPTION(name, lowest, highest, direction, needs, traits)                               \
    #name, lowest, highest, N4M_DIRECTION_##direction, N4M_NEEDS_##needs, (traits) == SYMMETRIC,   \
        (traits) == FOLLOWS_TIES
#define ROW_OF_PAIRS(name, ...) {DESCRIPTION(name, __VA_ARGS__), .of_pairs = nm_##name},
#define ROW_OF_SCORING(name, ...) {DESCRIPTION(name, __VA_ARGS__), .of_table = nm_##name},
const Measure nm_measures[MEASURE_COUNT] = {MEASURES_OF_PAIRS(ROW_OF_PAIRS)
                                                MEASURES_OF_SCORING(ROW_OF_SCORING)};

enum { LONGEST_NAME = 60 };

/* Whether `typed` is the first letters of the name's words, as "ari" is. */
static bool is_initials(const char* typed, const char* name) {
    for (const char* word = name; word; typed++) {
        if (tolower((unsigned char)*typed) != *word) return false;
        word = strchr(word, '_');
        if (word) word++;
    }
    return *typed == '\0';
}

/* Levenshtein's, except that a letter left out costs less, so that part of a name finds it. */
static int edit_distance(const char* typed, const char* name) {
    enum { LEFT_OUT = 1, WRONG = 4 };
    int length = (int)strlen(name), row[LONGEST_NAME + 1];
    for (int j = 0; j <= length; j++) row[j] = j * LEFT_OUT;
    for (int i = 0; i < LONGEST_NAME && typed[i]; i++) {
        int diagonal = row[0];
        row[0] += WRONG;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + WRONG * (tolower((unsigned char)typed[i]) != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j] + WRONG, row[j - 1] + LEFT_OUT));
        }
    }
    return row[length];
}

static const char* nearest_name(const char* typed) {
    const char* nearest = NULL;
    int least = 0;
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const char* name = nm_measures[i].name;
        int distance = is_initials(typed, name) ? 0 : edit_distance(typed, name);
        if (!nearest || distance < least) {
            nearest = name;
            least = distance;
        }
    }
    return nearest;
}

const Measure* nm_find_measure(Job* job, const char* name) {
    if (job->status) return NULL;
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (name[0] == nm_measures[i].name[0] && strcmp(name, nm_measures[i].name) == 0)
            return &nm_measures[i];
    nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "unknown measure '%.*s'; did you mean '%s'?",
            LONGEST_NAME, name, nearest_name(name));
    return NULL;
}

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
