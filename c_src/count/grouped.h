/* Counting every group of items at once, and reading each group's table. */
#ifndef NM_GROUPED_H
#define NM_GROUPED_H

#include "count/column.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/sort.h"
#include "table/roles.h"

/* The third kind of label, after ROW and COL. */
enum { GROUP = 2 };

/* Labels as the numbers from 0 to below `length`, in the same order. */
typedef struct {
    int64_t length;
    int64_t base; /* without `labels`, number i means base + i */
    int64_t* labels;
} Numbering;

/* One worker's counter for each possible group, reference label and predicted label. */
typedef struct {
    int64_t* wide;   /* either these, */
    uint8_t* narrow; /* or these with a list of the slots that wrapped, and by how much */
    Entry* carries;
    int64_t carry_count;
} Cube;

typedef struct {
    Numbering numbering[3];
    /* The numbers of the groups that have an item, if only with a count of 0. */
    int64_t group_count, *group_number;
    int64_t most_cells;

    /* The counts are either the sum of these, */
    Cube cubes[MAX_WORKERS];
    int cube_count;
    /* or this, whose row labels are a group's number * references + a reference label's number. */
    Table* joined;
} Grouped;

static inline int64_t label_numbered(const Numbering* numbering, int64_t number) {
    return numbering->labels ? numbering->labels[number] : numbering->base + number;
}

/* Free it also after a failure. */
void nm_count_grouped(Job* job, const Rows* rows, const Column* groups, Grouped* grouped);
void nm_grouped_free(Grouped* grouped);

/* Holds one group's table at a time, in memory that lasts from group to group. It starts zeroed but
 * for `roles`, whose dropped items it leaves out where that is cheaper than dropping them later. */
typedef struct {
    const Roles* roles;
    Table table;
    Scratch memory;
    int64_t capacity;                        /* in cells */
    int64_t *sums, first_summed, end_summed; /* some slots of the cubes */
    int64_t* is_kept[2]; /* for each row and column of the cubes: all bits set, or none */
    int64_t* column_labels;
    Entry* by_column;
    int64_t next_group, next_cell; /* in the joined table */
} GroupReader;

/* The table of the group at this place in `group_number`, or NULL if the job fails. It lasts
 * until the next read, which is quickest for the next group. */
Table* nm_read_group(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader);

/* All that the pair measures need of a group, without its dropped items. Noise is not applied. */
typedef struct {
    int64_t n, clusters[2];
    uint64_t together, within[2]; /* pairs of items in one cell, and in one cluster of each side */
} GroupPairs;

/* Quicker than listing the cells. False where it cannot be done, or if the job fails. */
bool nm_read_group_pairs(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader,
                         GroupPairs* pairs);

#endif
