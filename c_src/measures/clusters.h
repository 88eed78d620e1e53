/* Figures for each cluster of one side. n4m_preflight_clusters describes them. */
#ifndef NM_CLUSTERS_H
#define NM_CLUSTERS_H

#include "measures/agreement.h"
#include "measures/scoring.h"

typedef struct {
    int64_t *label, *size, *best, *overlap, *parts, *matched, *matched_overlap;
    double *precision, *recall, *f1, *jaccard, *max_jaccard, *wrong_pairs, *vi;
    double *matched_recall, *matched_iou, *max_iou;
} ClusterFigures;

/* The clusters of a raw table's side that are neither noise nor dropped. */
int64_t nm_count_clusters(const Table* raw, const Roles* roles, int side);

/* Fills arrays of that length. The scoring was opened on `raw`. */
void nm_describe_clusters(Scoring* scoring, const Table* raw, int side, const ClusterFigures* out);

#endif
