/* Scoring the groups of a Grouped table. Each worker copies one group's cells at a time into a
 * small table that it reuses, and the ordinary measures read that. The copy keeps the order of the
 * labels, which is all that a score can depend on. */
#include "compare/groups.h"

#include <string.h>

#include "support/parallel.h"

enum {
    /* Work is reckoned in items counted, about a nanosecond each. */
    WORK_PER_WORKER = 1 << 17,
    WORK_PER_SCORE = 100,
    TASKS_PER_WORKER = 16, /* evens out groups of unequal size */
    MAX_GROUPS_PER_TASK = 256,
    POLLED_CELLS = 64, /* smaller groups are scored too quickly to repay a look at the clock */
    /* Clearing and reading an empty column costs about this many times less than sorting a cell. */
    COLUMNS_PER_CELL = 4,
    FEW_COLUMNS = 16,
};

void nm_score_row(Job* job, Table* raw, const ScoreSheet* sheet, int64_t row) {
    Scoring scoring = scoring_open(job, raw, sheet->options);
    if (!job->status) {
        sheet->n[row] = scoring.n;
        for (int side = ROW; side <= COL; side++)
            sheet->clusters[side][row] =
                scoring.clusters[side] - axis_noise(&scoring.table->axis[side]);
        for (int i = 0; i < sheet->measure_count; i++)
            sheet->scores[i][row] = nm_score(&scoring, sheet->measures[i]);
    }
    scoring_close(&scoring);
}

int nm_workers_for_groups(const Job* job, const ScoreSheet* sheet, int64_t groups, int64_t size) {
    double work = (double)size + (double)groups * sheet->measure_count * WORK_PER_SCORE;
    int workers = nm_workers(job, (int64_t)MIN(work, 0x1p60), WORK_PER_WORKER);
    return groups < workers ? 1 : workers;
}

/* One group's table, in memory that lasts from group to group. */
typedef struct {
    Table table;
    Scratch memory;
    int64_t capacity; /* in cells */
    int64_t* column_labels;
    Entry* by_column;
} Slice;

static int64_t most_columns(int64_t cells) { return COLUMNS_PER_CELL * cells + FEW_COLUMNS; }

static void make_room(Job* job, Slice* slice, int64_t cells, int64_t all_columns) {
    if (slice->memory.newest && cells <= slice->capacity) return;
    int64_t capacity = slice->capacity = MAX(cells, 2 * slice->capacity);
    int64_t columns = MIN(most_columns(capacity), all_columns);
    Scratch* memory = &slice->memory;
    nm_scratch_free(memory);
    Axis* axis = slice->table.axis;
    slice->table.cells = nm_scratch(job, memory, capacity, sizeof(Cell));
    axis[ROW].labels = nm_scratch(job, memory, capacity, sizeof(int64_t));
    axis[ROW].size = nm_scratch(job, memory, capacity, sizeof(int64_t));
    axis[COL].size = nm_scratch(job, memory, columns, sizeof(int64_t));
    /* Only a group with few cells for all those columns renumbers them. */
    int64_t renumbered = MIN(capacity, all_columns / COLUMNS_PER_CELL);
    slice->column_labels = nm_scratch(job, memory, renumbered, sizeof(int64_t));
    slice->by_column = nm_scratch(job, memory, 2 * renumbered, sizeof(Entry));
}

/* Copies the cells, with their rows numbered from 0 and under the reference's own labels. */
static void take_rows(const Grouped* grouped, int64_t group, const Cell* cells, Table* table) {
    const Axis* keys = &grouped->table->axis[ROW];
    Axis* rows = &table->axis[ROW];
    int64_t count = 0, previous = -1, n = 0;
    for (int64_t k = 0; k < table->cell_count; k++) {
        Cell cell = cells[k];
        count += cell.at[ROW] != previous; /* no branch: a new row cannot be predicted */
        previous = rows->labels[count - 1] = cell.at[ROW];
        table->cells[k] = (Cell){{(uint32_t)(count - 1), cell.at[COL]}, cell.count};
        n += cell.count;
    }
    const Numbering* references = &grouped->references;
    int64_t first_key = grouped->group_number[group] * references->length;
    for (int64_t i = 0; i < count; i++) {
        int64_t row = rows->labels[i], number = axis_label(keys, row) - first_key;
        rows->size[i] = keys->size[row];
        rows->labels[i] = label_numbered(references, MIN(number, references->length - 1));
    }
    rows->length = rows->named = rows->clusters = count;
    table->n = n;
}

/* Keeps only the columns that the group uses. */
static void renumber_columns(Job* job, const Axis* all, Slice* slice) {
    Table* table = &slice->table;
    Entry* sorted = slice->by_column;
    for (int64_t k = 0; k < table->cell_count; k++) sorted[k] = (Entry){table->cells[k].at[COL], k};
    nm_sort(job, sorted, sorted + table->cell_count, table->cell_count);
    int64_t count = 0;
    for (int64_t k = 0; k < table->cell_count; k++) {
        count += k == 0 || sorted[k].key != sorted[k - 1].key;
        slice->column_labels[count - 1] = axis_label(all, (int64_t)sorted[k].key);
        table->cells[sorted[k].value].at[COL] = (uint32_t)(count - 1);
    }
    table->axis[COL].length = count;
    table->axis[COL].labels = slice->column_labels;
}

static void take_columns(Job* job, const Axis* all, Slice* slice) {
    Table* table = &slice->table;
    Axis* columns = &table->axis[COL];
    if (all->length > most_columns(table->cell_count)) {
        renumber_columns(job, all, slice);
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

typedef struct {
    const Grouped* grouped;
    const ScoreSheet* sheet;
    int64_t first_row, groups_per_task;
    Slice* slices[MAX_WORKERS]; /* allocated apart, so that workers share no cache line */
} GroupScoring;

static void score_some_groups(Job* job, void* shared, int worker, int64_t task) {
    GroupScoring* all = shared;
    const Grouped* grouped = all->grouped;
    const Table* whole = grouped->table;
    if (!all->slices[worker]) all->slices[worker] = nm_allocate_zeroed(job, 1, sizeof(Slice));
    Slice* slice = all->slices[worker];
    if (!slice) return;
    atomic_init(&slice->table.owners, 1);

    int64_t group = task * all->groups_per_task;
    int64_t end_group = MIN(group + all->groups_per_task, grouped->group_count);
    for (int64_t start = nm_table_seek(whole, 0, grouped->first_row[group], 0); group < end_group;
         group++) {
        int64_t cells = 0, end_row = grouped->first_row[group + 1];
        while (start + cells < whole->cell_count && whole->cells[start + cells].at[ROW] < end_row)
            cells++;
        make_room(job, slice, cells, whole->axis[COL].length);
        if (job->status || (cells >= POLLED_CELLS && nm_should_stop(job))) return;
        slice->table.cell_count = cells;
        take_rows(grouped, group, whole->cells + start, &slice->table);
        take_columns(job, &whole->axis[COL], slice);
        nm_score_row(job, &slice->table, all->sheet, all->first_row + group);
        start += cells;
    }
}

void nm_score_groups(Job* job, const Grouped* grouped, const ScoreSheet* sheet, int64_t first_row) {
    if (job->status) return;
    int64_t groups = grouped->group_count;
    int workers = nm_workers_for_groups(job, sheet, groups, grouped->table->cell_count);
    int64_t per_task = MIN(groups / workers / TASKS_PER_WORKER + 1, MAX_GROUPS_PER_TASK);
    GroupScoring all = {grouped, sheet, first_row, per_task, {NULL}};
    nm_parallel(job, workers, divide_up(groups, per_task), score_some_groups, &all);
    for (int worker = 0; worker < workers; worker++) {
        if (all.slices[worker]) nm_scratch_free(&all.slices[worker]->memory);
        nm_free(all.slices[worker]);
    }
}
