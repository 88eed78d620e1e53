/* Items that merge, two clusters at a time, until one is left; and the two ways to describe that.
 */
#ifndef NM_HIERARCHY_H
#define NM_HIERARCHY_H

#include <string.h>

#include "count/counters.h"

#define MAX_HIERARCHY_ITEMS INT32_MAX

/* Successive links and merges touch unrelated items, so a pass over them asks for its memory this
 * many steps early. */
enum { PREFETCH_AHEAD = 16 };

/* Nodes are numbered as in SciPy: the n items come first, and merge k forms node n + k. */
typedef struct {
    uint32_t child[2];
} Merge;

/* There are always n - 1 merges. The caller's `given` come first, and any clusters that those
 * leave are then merged in a chain, so that the sweep has one tree to deal with. */
typedef struct {
    int64_t n, given;
    Merge* merges;
} Hierarchy;

/* A float or double of a column that has passed nm_require_reals. */
static inline double real_at(const Column* column, int64_t i) {
    const char* element = column->data + i * column->step;
    double wide_value;
    float narrow_value;
    if (column->dtype == N4M_DTYPE_F64) {
        memcpy(&wide_value, element, sizeof wide_value);
        return wide_value;
    }
    memcpy(&narrow_value, element, sizeof narrow_value);
    return narrow_value;
}

void nm_require_reals(Job* job, const Column* column);

/* A hierarchy with room for its merges. The caller frees them, also after a failure. */
Hierarchy nm_hierarchy_create(Job* job, int64_t n);

/* Adds the merges that follow the given ones. */
void nm_hierarchy_complete(Job* job, Hierarchy* hierarchy);

/* From a matrix with the four columns of a SciPy linkage, or with only its first two. */
Hierarchy nm_hierarchy_of_linkage(Job* job, int64_t n, const Matrix* linkage);

#endif
