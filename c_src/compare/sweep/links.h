/* The hierarchy that scored links make as the threshold falls. */
#ifndef NM_LINKS_H
#define NM_LINKS_H

#include "compare/sweep/hierarchy.h"

typedef struct {
    int64_t count;
    Column ends[2], score;
} Links;

/* The caller frees both arrays, also after a failure. */
typedef struct {
    Hierarchy hierarchy;
    double* scores; /* of the link behind each given merge, so they never rise */
} Linking;

Linking nm_link(Job* job, int64_t n, const Links* links);

/* The distinct scores of the merges. Returns how many, and writes them unless `out` is NULL. */
int64_t nm_distinct_scores(const Linking* linking, double* out);

/* Writes a caller's thresholds in falling order. */
void nm_sort_thresholds(Job* job, const Column* thresholds, int64_t count, double* out);

/* How many clusters there are at each of some falling thresholds. */
void nm_clusters_at(const Linking* linking, const double* thresholds, int64_t count, int64_t* out);

#endif
