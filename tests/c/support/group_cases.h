/* Items in groups, and the three calls of <n4m/groups.h> on them. */
#ifndef TEST_GROUP_CASES_H
#define TEST_GROUP_CASES_H

#include <n4m/groups.h>

#include "support/shapes.h"

typedef struct {
    Shape shape;
    int64_t groups;   /* divides the number of items */
    uint64_t spacing; /* between the groups' labels, wrapping */
} GroupCase;

/* Ends in a NULL name. */
extern const GroupCase GROUP_CASES[];

typedef enum { AS_GROUPS, AS_BATCH, AS_SAMPLES, GROUP_CALL_COUNT } GroupCall;

/* Group g is the g-th of `groups` equal stretches of `sample`. */
typedef struct {
    Sample sample;
    int64_t groups, length;
    uint64_t spacing;
    int64_t* shuffled[4]; /* reference, predicted, counts and group, with the groups interleaved */
    n4m_matrix_view_t* stretches[3]; /* of the first three, for each group */
} GroupedItems;

GroupedItems grouped_items_create(GroupCase wanted);
void grouped_items_destroy(GroupedItems* items);

n4m_status_t score_grouped_items(n4m_context_t* ctx, const n4m_config_t* cfg,
                                 const GroupedItems* items, GroupCall call, bool weighted,
                                 n4m_method_result_t** result);

#endif
