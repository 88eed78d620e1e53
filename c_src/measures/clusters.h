/* Figures for each cluster of one side. n4m_preflight_clusters describes them. */
#ifndef NM_CLUSTERS_H
#define NM_CLUSTERS_H

#include "measures/scoring.h"

typedef struct {
    int64_t *label, *size, *best, *overlap, *parts;
    double *precision, *recall, *f1, *jaccard, *max_jaccard, *wrong_pairs, *vi;
} ClusterFigures;

/* The clusters of a raw table's side that are neither noise nor dropped. */
int64_t nm_count_clusters(const Table* raw, const Roles* roles, int side);

/* Fills arrays of that length. The scoring was opened on `raw`. */
void nm_describe_clusters(Scoring* scoring, const Table* raw, int side, const ClusterFigures* out);

/* Intersection over union; NaN for two empty sets. */
static inline double jaccard_of(int64_t shared, int64_t size, int64_t other_size) {
    return (double)shared / (double)(size + other_size - shared);
}

#endif
