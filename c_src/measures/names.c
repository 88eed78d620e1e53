/* Finding a measure by its name, and guessing which one an unknown name meant. */
#include <ctype.h>
#include <string.h>

#include "measures/measures.h"

enum { LONGEST_NAME = 60 };

/* What papers and other libraries call a measure, where its initials and spelling would mislead. */
static const struct {
    const char* alias;
    int measure;
} ALIASES[] = {
    {"acc", MEASURE_clustering_accuracy},
    {"accuracy", MEASURE_clustering_accuracy},
    {"hungarian", MEASURE_clustering_accuracy},
    {"bacc", MEASURE_balanced_accuracy},
    {"fmi", MEASURE_fowlkes_mallows},
    {"afmi", MEASURE_adjusted_fowlkes_mallows},
    {"vi", MEASURE_variation_of_information},
    {"iou", MEASURE_matched_iou},
    {"miou", MEASURE_matched_iou},
    {"mean_iou", MEASURE_matched_iou},
    {"macro_f1", MEASURE_matched_f1},
};

/* Whether `typed` is the first letters of the name's words, as "ari" is. */
static bool is_initials(const char* typed, const char* name) {
    for (const char* word = name; word; typed++) {
        if (*typed != *word) return false;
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
    for (; *typed; typed++) {
        int diagonal = row[0];
        row[0] += WRONG;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + WRONG * (*typed != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j] + WRONG, row[j - 1] + LEFT_OUT));
        }
    }
    return row[length];
}

/* In lower case, and without the "_score" that ends scikit-learn's names. */
static void simplify(const char* name, char simple[LONGEST_NAME + 1]) {
    int length = 0;
    for (; length < LONGEST_NAME && name[length]; length++)
        simple[length] = (char)tolower((unsigned char)name[length]);
    simple[length] = '\0';
    char* ending = strstr(simple, "_score");
    if (ending) *ending = '\0';
}

static const char* nearest_name(const char* unknown) {
    char typed[LONGEST_NAME + 1];
    simplify(unknown, typed);
    for (int i = 0; i < LENGTH_OF(ALIASES); i++)
        if (strcmp(typed, ALIASES[i].alias) == 0) return nm_measures[ALIASES[i].measure].name;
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
