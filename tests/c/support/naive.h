/* A contingency table made by sorting, and checks of the library against it. */
#ifndef TEST_NAIVE_H
#define TEST_NAIVE_H

#include "support/handles.h"

typedef struct {
    int64_t label[2], count;
} Cell;

/* Nonzero cells, sorted by label. A zeroed one is empty; free(cells) releases it. */
typedef struct {
    Cell* cells;
    int64_t size, items;
} Naive;

/* `counts` may be NULL. */
void naive_add(Naive* naive, const int64_t* reference, const int64_t* predicted,
               const int64_t* counts, int64_t n);
void naive_merge(Naive* naive, const Naive* other);
/* The cells without a dropped label and, unless `with_noise`, without a noise label. */
Naive naive_scored(const Naive* naive, const n4m_config_t* cfg, bool with_noise);
/* One side's cluster sizes, as cells labelled (cluster, 0). */
Naive naive_margin(const Naive* naive, int side);
/* The index of a cell, or -1. */
int64_t naive_find(const Naive* naive, int64_t reference, int64_t predicted);

bool is_noise(const n4m_config_t* cfg, int side, int64_t label);

void check_cells(n4m_context_t* ctx, const n4m_contingency_t* table, const Naive* naive);
/* The margins, the summary, the pair counts, ARI and mutual information. */
void check_scores(n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_contingency_t* table,
                  const Naive* naive);
/* Proves both matchings optimal, and checks matched_iou. Returns the items that the one-to-one
 * matching gets right. */
int64_t check_matchings(n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_contingency_t* table,
                        const Naive* naive);

/* Destroys an encoder's result. Two items are equal if their identities are. */
void check_codes(n4m_method_result_t* result, const int64_t* identities, int64_t n);

#endif
