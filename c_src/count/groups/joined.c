/* All groups in one sparse table.
 *
 * An item's group and reference label are joined into one key, which sorts by group first. The keys
 * are counted against the predicted labels like any other labeling, so every counting strategy
 * serves groups too, and the sorted table holds each group's cells side by side. Reading a group
 * copies its cells into a small table. That keeps the order of the labels, which is all that a
 * score can depend on.
 */
#include <string.h>

#include "count/count.h"
#include "count/groups/ways.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    /* Keys exist for one part of the rows at a time, so that memory follows the cells. A part has
     * many rows for each cell found so far, which makes adding its table cheap beside counting. */
    MIN_PART = 1 << 22,
    PART_ROWS_PER_CELL = 32,
    /* Clearing and reading an empty column costs about this many times less than sorting a cell. */
    COLUMNS_PER_CELL = 4,
    FEW_COLUMNS = 16,
};

typedef struct {
    GroupPass* pass;
    Nesting nesting;  /* if there is one, the keys' ranks are counted in their place */
    int64_t first, n; /* the part of the rows */
    int64_t* keys;
} Joining;

static void join_slice(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const Joining* joining = shared;
    int64_t references = numbers_in(joining->pass, ROW), end = MIN((task + 1) * SLICE, joining->n);
    uint32_t group[BLOCK] = {0}, reference[BLOCK] = {0};
    for (int64_t start = task * SLICE; start < end && !job->status; start += BLOCK) {
        int count = block_size(start, end);
        int64_t* keys = joining->keys + start;
        fold_numbers(job, joining->pass, ROW, joining->first + start, count, 0, reference);
        if (joining->nesting.count) {
            for (int i = 0; i < count; i++) keys[i] = joining->nesting.rank[reference[i]];
            continue;
        }
        fold_numbers(job, joining->pass, GROUP, joining->first + start, count, 0, group);
        note_groups(joining->pass, group, count);
        for (int i = 0; i < count; i++) keys[i] = group[i] * references + reference[i];
    }
}

static Table* count_part(Job* job, Joining* part) {
    part->keys = nm_allocate(job, part->n, sizeof(int64_t));
    nm_parallel(job, nm_workers(job, part->n, ROWS_PER_WORKER), divide_up(part->n, SLICE),
                join_slice, part);
    Rows rows = {part->n,
                 {column_of(part->keys, N4M_DTYPE_I64, "keys"),
                  column_from(part->pass->labels[COL], part->first)},
                 column_from(part->pass->counts, part->first)};
    Table* table = nm_count(job, &rows);
    nm_free(part->keys);
    return table;
}

/* Empty rows may lie beyond the ranks, and take the nearest key. */
static void replace_ranks(Job* job, const Nesting* nesting, Axis* axis) {
    int64_t* keys = nm_allocate(job, axis->length, sizeof *keys);
    if (!keys) return;
    for (int64_t i = 0; i < axis->length; i++)
        keys[i] = nesting->key[MIN(MAX(axis_label(axis, i), 0), nesting->count - 1)];
    nm_free(axis->labels);
    axis->labels = keys;
}

void nm_count_joined(Job* job, GroupPass* pass, Grouped* grouped) {
    Scratch scratch = {0};
    Joining part = {.pass = pass};
    bool are_keys_scattered = numbers_in(pass, GROUP) * numbers_in(pass, ROW) > pass->n;
    if (are_keys_scattered) part.nesting = nm_find_nesting(job, &scratch, pass);
    Table* total = NULL;
    do {
        int64_t longest = MAX(MIN_PART, total ? PART_ROWS_PER_CELL * total->cell_count : 0);
        part.n = MIN(pass->n - part.first, longest);
        Table* table = count_part(job, &part);
        Table* sum = table && total ? nm_table_merge(job, total, table) : table;
        if (sum != table) nm_table_release(table);
        nm_table_release(total);
        total = sum;
        part.first += part.n;
    } while (total && part.first < pass->n);
    if (total && part.nesting.count) replace_ranks(job, &part.nesting, &total->axis[ROW]);
    nm_scratch_free(&scratch);
    grouped->joined = total;
    grouped->most_cells = total ? total->cell_count : 0;
}

static int64_t most_columns(int64_t cells) { return COLUMNS_PER_CELL * cells + FEW_COLUMNS; }

static void make_room(Job* job, GroupReader* reader, int64_t cells, int64_t all_columns) {
    if (reader->table.cells && cells <= reader->capacity) return;
    int64_t capacity = reader->capacity = MAX(cells, 2 * reader->capacity);
    int64_t columns = MIN(most_columns(capacity), all_columns);
    Scratch* memory = &reader->memory;
    nm_scratch_free(memory);
    Axis* axis = reader->table.axis;
    reader->table.cells = nm_scratch(job, memory, capacity, sizeof(Cell));
    axis[ROW].labels = nm_scratch(job, memory, capacity, sizeof(int64_t));
    axis[ROW].size = nm_scratch(job, memory, capacity, sizeof(int64_t));
    axis[COL].size = nm_scratch(job, memory, columns, sizeof(int64_t));
    /* Only a group with few cells for all those columns renumbers them. */
    int64_t renumbered = MIN(capacity, all_columns / COLUMNS_PER_CELL);
    reader->column_labels = nm_scratch(job, memory, renumbered, sizeof(int64_t));
    reader->by_column = nm_scratch(job, memory, 2 * renumbered, sizeof(Entry));
}

/* Copies the cells, with their rows numbered from 0 and under the reference's own labels. */
static void take_rows(const Grouped* grouped, int64_t group, const Cell* cells, Table* table) {
    const Axis* keys = &grouped->joined->axis[ROW];
    Axis* rows = &table->axis[ROW];
    int64_t count = 0, previous = -1, n = 0;
    for (int64_t k = 0; k < table->cell_count; k++) {
        Cell cell = cells[k];
        count += cell.at[ROW] != previous; /* no branch: a new row cannot be predicted */
        previous = rows->labels[count - 1] = cell.at[ROW];
        table->cells[k] = (Cell){{(uint32_t)(count - 1), cell.at[COL]}, cell.count};
        n += cell.count;
    }
    const Numbering* references = &grouped->numbering[ROW];
    int64_t first_key = grouped->group_number[group] * references->length;
    for (int64_t i = 0; i < count; i++) {
        int64_t row = rows->labels[i], number = axis_label(keys, row) - first_key;
        rows->size[i] = keys->size[row];
        rows->labels[i] = label_numbered(references, number);
    }
    rows->length = rows->named = rows->clusters = count;
    table->n = n;
}

/* Keeps only the columns that the group uses. */
static void renumber_columns(Job* job, const Axis* all, GroupReader* reader) {
    Table* table = &reader->table;
    Entry* sorted = reader->by_column;
    for (int64_t k = 0; k < table->cell_count; k++) sorted[k] = (Entry){table->cells[k].at[COL], k};
    nm_sort(job, sorted, sorted + table->cell_count, table->cell_count);
    int64_t count = 0;
    for (int64_t k = 0; k < table->cell_count; k++) {
        count += k == 0 || sorted[k].key != sorted[k - 1].key;
        reader->column_labels[count - 1] = axis_label(all, (int64_t)sorted[k].key);
        table->cells[sorted[k].value].at[COL] = (uint32_t)(count - 1);
    }
    table->axis[COL].length = count;
    table->axis[COL].labels = reader->column_labels;
}

static void take_columns(Job* job, const Axis* all, GroupReader* reader) {
    Table* table = &reader->table;
    Axis* columns = &table->axis[COL];
    if (all->length > most_columns(table->cell_count)) {
        renumber_columns(job, all, reader);
        if (job->status) return;
    } else {
        columns->length = all->length;
        columns->base = all->base;
        columns->labels = all->labels;
    }
    int64_t *size = columns->size, length = columns->length, clusters = 0;
    memset(size, 0, (size_t)length * sizeof *size);
    for (const Cell *cell = table->cells, *end = cell + table->cell_count; cell < end; cell++)
        size[cell->at[COL]] += cell->count;
    for (int64_t i = 0; i < length; i++) clusters += size[i] > 0;
    columns->named = length;
    columns->clusters = clusters;
}

static int64_t key_of_cell(const Table* joined, int64_t k) {
    return axis_label(&joined->axis[ROW], joined->cells[k].at[ROW]);
}

static int64_t first_cell_from(const Table* joined, int64_t key) {
    int64_t low = 0, high = joined->cell_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (key_of_cell(joined, middle) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void nm_read_joined(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader) {
    const Table* joined = grouped->joined;
    int64_t references = grouped->numbering[ROW].length;
    int64_t first_key = grouped->group_number[group] * references;
    int64_t start =
        group == reader->next_group ? reader->next_cell : first_cell_from(joined, first_key);
    int64_t end = start;
    while (end < joined->cell_count && key_of_cell(joined, end) < first_key + references) end++;
    reader->next_group = group + 1;
    reader->next_cell = end;

    make_room(job, reader, end - start, joined->axis[COL].length);
    if (job->status) return;
    reader->table.cell_count = end - start;
    take_rows(grouped, group, joined->cells + start, &reader->table);
    take_columns(job, &joined->axis[COL], reader);
}
