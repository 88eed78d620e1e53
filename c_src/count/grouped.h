/* The tables of many groups as one table, in which each group is a run of rows. */
#ifndef NM_GROUPED_H
#define NM_GROUPED_H

#include "count/column.h"
#include "table/table.h"

/* Labels as the numbers from 0 to below `length`, in the same order. */
typedef struct {
    int64_t length;
    int64_t base; /* without `labels`, number i means base + i */
    int64_t* labels;
} Numbering;

typedef struct {
    /* A row's label is its group's number * references.length + its reference label's number. */
    Table* table;
    Numbering groups, references;
    /* Each group that has an item, if only with a count of 0: its number, and its first row in the
     * table. `first_row` has one more element, the end of the last group. */
    int64_t group_count, *group_number, *first_row;
} Grouped;

static inline int64_t label_numbered(const Numbering* numbering, int64_t number) {
    return numbering->labels ? numbering->labels[number] : numbering->base + number;
}

/* The column, or none, without its first rows. */
static inline Column column_from(Column column, int64_t row) {
    if (column.data) column.data += row * column.step;
    return column;
}

/* Free the result also after a failure. */
Grouped nm_count_grouped(Job* job, const Rows* rows, const Column* groups);
void nm_grouped_free(Grouped* grouped);

#endif
