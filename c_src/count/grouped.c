/* Counting every group at once.
 *
 * An item's group and reference label are joined into one key, which sorts by group first. The keys
 * are then counted against the predicted labels like any other labeling, so every counting strategy
 * serves groups too, and the sorted table holds each group's cells side by side.
 */
#include "count/grouped.h"

#include "count/count.h"
#include "count/encode.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SHORT_WINDOW = 1 << 16, /* so short that gaps in it cost less than encoding would */
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    /* Keys exist for one part of the rows at a time, so that memory follows the cells. A part has
     * many rows for each cell found so far, which makes adding its table cheap beside counting. */
    MIN_PART = 1 << 22,
    PART_ROWS_PER_CELL = 32,
};

/* A column whose labels, less the window's base, are their numbers. */
typedef struct {
    Column column;
    Window window;
    int32_t* codes; /* what `column` views, if the labels had to be encoded */
} Numbered;

static Numbered number_labels(Job* job, const Column* column, int64_t n, Numbering* numbering) {
    Window window = nm_exact_window(job, column, n);
    if (window.last < (uint64_t)MIN(MAX(n, SHORT_WINDOW), MAX_CLUSTERS)) {
        *numbering = (Numbering){.length = (int64_t)window.last + 1, .base = window.base};
        return (Numbered){.column = *column, .window = window};
    }
    Encoding encoding = nm_encode_sorted(job, column, n);
    *numbering = (Numbering){.length = encoding.count, .labels = encoding.values};
    return (Numbered){column_of(encoding.codes, N4M_DTYPE_I32, column->name),
                      {0, (uint64_t)encoding.count - 1},
                      encoding.codes};
}

typedef struct {
    Numbered group, reference;
    int64_t first, n; /* the part of the rows */
    bool is_wide;     /* the keys are int64_t, not uint32_t */
    void* keys;
} Joining;

static bool fold(Job* job, const Numbered* labels, int64_t start, int count, uint32_t multiplier,
                 uint32_t* out) {
    return nm_fold_labels(job, &labels->column, start, count, labels->window, multiplier, out);
}

static void join_slice(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const Joining* joining = shared;
    uint32_t references = (uint32_t)joining->reference.window.last + 1;
    uint32_t group[BLOCK] = {0}, reference[BLOCK] = {0};
    int64_t end = MIN((task + 1) * SLICE, joining->n);
    for (int64_t start = task * SLICE; start < end && !job->status; start += BLOCK) {
        int count = block_size(start, end);
        int64_t row = joining->first + start;
        bool fits = fold(job, &joining->group, row, count, 0, group);
        if (joining->is_wide) {
            fits &= fold(job, &joining->reference, row, count, 0, reference);
            int64_t* keys = (int64_t*)joining->keys + start;
            for (int i = 0; i < count; i++) keys[i] = (int64_t)group[i] * references + reference[i];
        } else {
            fits &= fold(job, &joining->reference, row, count, references, group);
            uint32_t* keys = (uint32_t*)joining->keys + start;
            for (int i = 0; i < count; i++) keys[i] = group[i];
        }
        if (!fits)
            nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                    "the labels changed while they were being counted");
    }
}

static Table* count_part(Job* job, Joining* joining, const Rows* rows) {
    n4m_dtype_t dtype = joining->is_wide ? N4M_DTYPE_I64 : N4M_DTYPE_U32;
    joining->keys = nm_allocate(job, joining->n, (size_t)dtype_size(dtype));
    nm_parallel(job, nm_workers(job, joining->n, ROWS_PER_WORKER), divide_up(joining->n, SLICE),
                join_slice, joining);
    Rows part = {
        joining->n,
        {column_of(joining->keys, dtype, "keys"), column_from(rows->side[COL], joining->first)},
        column_from(rows->counts, joining->first)};
    Table* table = nm_count(job, &part);
    nm_free(joining->keys);
    return table;
}

static Table* count_parts(Job* job, Joining* joining, const Rows* rows) {
    Table* total = NULL;
    do {
        int64_t longest = MAX(MIN_PART, total ? PART_ROWS_PER_CELL * total->cell_count : 0);
        joining->n = MIN(rows->n - joining->first, longest);
        Table* table = count_part(job, joining, rows);
        Table* sum = table && total ? nm_table_merge(job, total, table) : table;
        if (sum != table) nm_table_release(table);
        nm_table_release(total);
        total = sum;
        joining->first += joining->n;
    } while (total && joining->first < rows->n);
    return total;
}

/* Lists the groups that the axis's clusters belong to; `keys_per_group` labels make one group. */
static void list_groups(Job* job, const Axis* axis, int64_t keys_per_group, Grouped* grouped) {
    int64_t most = MIN(axis->clusters, grouped->groups.length), count = 0, next_group_key = 0;
    grouped->group_number = nm_allocate(job, most, sizeof(int64_t));
    for (int64_t i = 0; i < axis->length && !job->status && !should_stop_at(job, i); i++) {
        if (axis_label(axis, i) < next_group_key || axis->size[i] == 0) continue;
        int64_t number = axis_label(axis, i) / keys_per_group;
        grouped->group_number[count++] = number;
        next_group_key = (number + 1) * keys_per_group;
    }
    grouped->group_count = count;
}

/* A group whose counts are all 0 has left no trace in the table, so the groups are counted alone.
 */
static void list_weighted_groups(Job* job, const Numbered* group, int64_t n, Grouped* grouped) {
    static const uint8_t ZERO = 0;
    Column all_alike = {.data = (const char*)&ZERO, .step = 0, .dtype = N4M_DTYPE_U8, .name = ""};
    Rows rows = {.n = n, .side = {group->column, all_alike}};
    Table* table = nm_count(job, &rows);
    if (!table) return;
    const Axis* axis = &table->axis[ROW];
    grouped->group_number = nm_allocate(job, axis->clusters, sizeof(int64_t));
    for (int64_t i = 0; i < axis->length && !job->status && !should_stop_at(job, i); i++) {
        uint64_t number = (uint64_t)axis_label(axis, i) - (uint64_t)group->window.base;
        if (axis->size[i])
            grouped->group_number[grouped->group_count++] =
                (int64_t)MIN(number, group->window.last);
    }
    nm_table_release(table);
}

static void find_first_rows(Job* job, Grouped* grouped) {
    grouped->first_row = nm_allocate(job, grouped->group_count + 1, sizeof(int64_t));
    if (job->status) return;
    const Axis* axis = &grouped->table->axis[ROW];
    int64_t row = 0;
    for (int64_t g = 0; g < grouped->group_count && !should_stop_at(job, g); g++) {
        int64_t first_key = grouped->group_number[g] * grouped->references.length;
        while (row < axis->length && axis_label(axis, row) < first_key) row++;
        grouped->first_row[g] = row;
    }
    grouped->first_row[grouped->group_count] = axis->length;
}

Grouped nm_count_grouped(Job* job, const Rows* rows, const Column* groups) {
    Grouped grouped = {0};
    if (rows->n > MAX_ITEMS) nm_fail_too_many_items(job);
    if (job->status) return grouped;
    Joining joining = {.group = number_labels(job, groups, rows->n, &grouped.groups),
                       .reference =
                           number_labels(job, &rows->side[ROW], rows->n, &grouped.references)};
    joining.is_wide = grouped.groups.length * grouped.references.length > INT32_MAX;
    grouped.table = count_parts(job, &joining, rows);
    if (grouped.table && rows->counts.data)
        list_weighted_groups(job, &joining.group, rows->n, &grouped);
    else if (grouped.table)
        list_groups(job, &grouped.table->axis[ROW], grouped.references.length, &grouped);
    find_first_rows(job, &grouped);
    nm_free(joining.group.codes);
    nm_free(joining.reference.codes);
    return grouped;
}

void nm_grouped_free(Grouped* grouped) {
    nm_table_release(grouped->table);
    nm_free(grouped->groups.labels);
    nm_free(grouped->references.labels);
    nm_free(grouped->group_number);
    nm_free(grouped->first_row);
}
