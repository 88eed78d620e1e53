/* What each merge does to the contingency table.
 *
 * A merge adds two columns. Where a class (a cluster of the reference) has items in both, two
 * cells become one: a join. Each join leaves one cell fewer, so there are under n of them in all,
 * however many classes there are. */
#ifndef NM_JOINS_H
#define NM_JOINS_H

#include "compare/sweep/hierarchy.h"
#include "support/memory.h"
#include "table/roles.h"

enum { NO_CLASS = -1, NO_JOIN = -1 };

typedef struct {
    int64_t size[2]; /* of the cell in each child of the merge */
    int32_t merge, class_number;
    int32_t next; /* another join of the same merge, or NO_JOIN */
} Join;

/* Sizes count the items that are scored: each row of the reference as often as its weight. */
typedef struct {
    const Hierarchy* hierarchy;
    int64_t scored, noise;
    int64_t* node_size;
    int32_t* class_of; /* each row's; NO_CLASS for noise and for a row of size 0 */
    int64_t class_count;
    int64_t* class_size;
    int64_t join_count;
    Join* joins;
    int32_t* first_join; /* of each merge */
} Joins;

/* `weights` has no data if each row counts once. The arrays belong to `scratch`. */
Joins nm_find_joins(Job* job, Scratch* scratch, const Hierarchy* hierarchy, const Column* reference,
                    const Column* weights, const Roles* roles);

static inline int64_t child_size(const Joins* joins, int64_t merge, int side) {
    return joins->node_size[joins->hierarchy->merges[merge].child[side]];
}

/* Asks for the sizes and the first join of a merge that comes soon after this one, and returns it.
 */
SPECIALISED int64_t prefetch_after(const Joins* joins, int64_t merge) {
    int64_t later = MIN(merge + PREFETCH_AHEAD, joins->hierarchy->n - 2);
    for (int side = 0; side < 2; side++)
        PREFETCH(&joins->node_size[joins->hierarchy->merges[later].child[side]]);
    PREFETCH(&joins->joins[MAX(joins->first_join[later], 0)]);
    return later;
}

static inline int64_t joined_size(const Join* join) { return join->size[0] + join->size[1]; }

#endif
