/* Links and trees over a reference, for the tests of sweeps. */
#ifndef TEST_HIERARCHIES_H
#define TEST_HIERARCHIES_H

#include <n4m/sweeps.h>

#include "support/shapes.h"

typedef enum { RANDOM_TREE, CHAIN, BALANCED_TREE } TreeShape;

/* A SciPy linkage matrix over n >= 1 items. The caller frees its data. */
n4m_matrix_view_t random_linkage(int64_t n, TreeShape shape, uint64_t seed);

typedef struct {
    n4m_matrix_view_t left, right, score;
} LinkViews;

/* With repeats, self-links and `levels` distinct scores around 0. */
LinkViews random_links(int64_t n, int64_t count, int64_t levels, uint64_t seed);
void links_destroy(LinkViews* links);

/* Selects every measure that a sweep gives. */
n4m_config_t* new_sweep_config(void);

#endif
