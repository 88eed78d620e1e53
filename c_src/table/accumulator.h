/* A growing sum of tables.
 *
 * It keeps a stack in which each table has over twice the cells of the next, and merges only
 * tables of like size. So adding a small batch does not cost a pass over the total.
 */
#ifndef NM_ACCUMULATOR_H
#define NM_ACCUMULATOR_H

#include "table/table.h"

typedef struct {
    int depth;
    Table* levels[64];
} Accumulator;

/* On failure the sum stays as it was. The caller still owns `table`. */
void nm_accumulator_add(Job* job, Accumulator* sum, Table* table);

/* The whole sum as one table, which the caller releases. */
Table* nm_accumulator_total(Job* job, const Accumulator* sum);

/* Replaces the stack with its total. */
void nm_accumulator_freeze(Job* job, Accumulator* sum);

void nm_accumulator_clear(Accumulator* sum);

#endif
