#ifndef NM_NODES_H
#define NM_NODES_H

#include "measures/scoring.h"

typedef struct {
    int64_t size;
    double weight;
} Node;

typedef struct {
    const Node* nodes; /* by rising size */
    int64_t count;
} Nodes;

/* Under 800 sizes that stand in for one side's clusters: the weighted sum over them of a smooth
 * function of the size is its sum over the clusters. They last until the scoring is closed. */
Nodes nm_size_nodes(Scoring* scoring, int side);

#endif
