/* The contingency table. Once sealed it never changes, so threads and handles may share it. */
#ifndef NM_TABLE_H
#define NM_TABLE_H

#include "support/job.h"

#define MAX_ITEMS ((int64_t)1 << 53)
#define MAX_CLUSTERS INT32_MAX

/* The two sides, with the values of n4m_side_t. */
enum { ROW = 0, COL = 1 };

typedef struct {
    uint32_t at[2]; /* row and column */
    int64_t count;
} Cell;

/* The rows or the columns, in order of label. Some may be empty. */
typedef struct {
    int64_t length;
    int64_t base; /* without `labels`, entry i has the label base + i */
    int64_t* labels;
    int64_t* size;
    int64_t clusters; /* how many hold an item */
    bool is_unsigned; /* negative labels stand for 2^63 and up */

    /* Entries from `named` on are noise: each stands for repeat[i - named] singletons. */
    int64_t named;
    int64_t* repeat;
} Axis;

typedef struct {
    int64_t n;
    int64_t cell_count;
    Cell* cells; /* nonzero, sorted by row and then by column */
    Axis axis[2];
    uint64_t
        pairs_in_cells; /* pairs of items that share a cell; 0 unless known from the counting */
    atomic_int owners;
} Table;

static inline int64_t axis_label(const Axis* axis, int64_t i) {
    return axis->labels ? axis->labels[i] : axis->base + i;
}

static inline int64_t axis_repeat(const Axis* axis, int64_t i) {
    return i < axis->named ? 1 : axis->repeat[i - axis->named];
}

/* How many of the side's items are noise. */
static inline int64_t axis_noise(const Axis* axis) {
    int64_t items = 0;
    for (int64_t i = axis->named; i < axis->length; i++) items += axis_repeat(axis, i);
    return items;
}

static inline bool table_has_noise(const Table* table) {
    return table->axis[ROW].repeat || table->axis[COL].repeat;
}

static inline bool cell_is_noise(const Table* table, Cell cell) {
    return cell.at[ROW] >= table->axis[ROW].named || cell.at[COL] >= table->axis[COL].named;
}

/* How many cells this one stands for. */
static inline int64_t cell_repeat(const Table* table, Cell cell) {
    int64_t rows = axis_repeat(&table->axis[ROW], cell.at[ROW]);
    int64_t cols = axis_repeat(&table->axis[COL], cell.at[COL]);
    return MAX(rows, cols);
}

/* The size of the cell's row or column. */
static inline int64_t cell_margin(const Table* table, Cell cell, int side) {
    return table->axis[side].size[cell.at[side]];
}

/* A table with room for `capacity` cells. The caller fills them in, and seals it. */
Table* nm_table_create(Job* job, int64_t rows, int64_t cols, int64_t capacity);

/* Adds up the margins. Returns the table, or releases it and returns NULL if the job has failed. */
Table* nm_table_seal(Job* job, Table* table, int64_t cell_count, int64_t capacity);
/* The same, given the sizes of the rows and of the columns. */
Table* nm_table_seal_with(Job* job, Table* table, int64_t cell_count, int64_t capacity,
                          const int64_t* sizes[2]);

Table* nm_table_retain(Table* table);
void nm_table_release(Table* table);

/* The entry with this label, or -1. */
int64_t nm_axis_find(const Axis* axis, int64_t label);

/* The first cell from `start` on that does not come before this place; quick if it is near. */
int64_t nm_table_seek(const Table* table, int64_t start, int64_t row, int64_t col);

/* Fails the job if one table's negative labels are the other's unsigned ones. */
void nm_check_signs(Job* job, const Table* first, const Table* second);

/* The sum of two tables that have no noise and pass nm_check_signs. */
Table* nm_table_merge(Job* job, const Table* first, const Table* second);

void nm_fail_too_many_items(Job* job);

#endif
