/* Scoring samples whose items lie side by side. Each is counted on its own, and its table is gone
 * before the next is made. Short ones are counted many at a time, as groups. */
#include "compare/groups.h"
#include "count/count.h"
#include "support/parallel.h"

enum {
    /* With few labels, samples of 300 items took a third longer alone than as groups, and those of
     * 1,000 no longer. */
    SHORT_SAMPLE = 512,
    ITEMS_PER_TASK = 1 << 14, /* their labels and counters stay in the second cache */
};

static void score_sample(Job* job, const Rows* rows, const ScoreSheet* sheet, int64_t row) {
    Table* table = nm_count(job, rows);
    nm_score_row(job, table, sheet, row, NULL);
    nm_table_release(table);
}

typedef struct {
    const Rows* samples;
    const ScoreSheet* sheet;
} ListScoring;

static void score_listed_sample(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const ListScoring* list = shared;
    score_sample(job, &list->samples[task], list->sheet, task);
}

void nm_score_samples(Job* job, const Rows* samples, int64_t count, const ScoreSheet* sheet) {
    int64_t items = 0;
    for (int64_t i = 0; i < count && items < MAX_ITEMS; i++) items += MIN(samples[i].n, MAX_ITEMS);
    nm_parallel(job, nm_workers_for_groups(job, sheet, count, items), count, score_listed_sample,
                &(ListScoring){samples, sheet});
}

typedef struct {
    const Batch* batch;
    const ScoreSheet* sheet;
    int64_t samples_per_task;
    const int32_t* sample_of_item; /* within a task */
} BatchScoring;

static Column matrix_row(const Matrix* matrix, int64_t row) {
    Column column = matrix->first_row;
    if (column.data) column.data += row * matrix->row_step;
    return column;
}

/* More than one sample needs matrices without gaps. */
static Rows rows_of(const Batch* batch, int64_t first, int64_t samples) {
    return (Rows){samples * batch->side[ROW].cols,
                  {matrix_row(&batch->side[ROW], first), matrix_row(&batch->side[COL], first)},
                  matrix_row(&batch->counts, first)};
}

static bool has_no_gaps(const Matrix* matrix) {
    return matrix->row_step == matrix->cols * matrix->first_row.step;
}

static void score_one_sample(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const BatchScoring* all = shared;
    Rows rows = rows_of(all->batch, task, 1);
    score_sample(job, &rows, all->sheet, task);
}

static void score_short_samples(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const BatchScoring* all = shared;
    int64_t first = task * all->samples_per_task;
    Rows rows =
        rows_of(all->batch, first, MIN(all->samples_per_task, all->batch->side[ROW].rows - first));
    Column samples = column_of(all->sample_of_item, N4M_DTYPE_I32, "samples");
    Grouped grouped;
    nm_count_grouped(job, &rows, &samples, &grouped);
    nm_score_groups(job, &grouped, all->sheet, first);
    nm_grouped_free(&grouped);
}

void nm_score_batch(Job* job, const Batch* batch, const ScoreSheet* sheet) {
    int64_t samples = batch->side[ROW].rows, length = batch->side[ROW].cols;
    int workers = nm_workers_for_groups(job, sheet, samples, samples * length);
    BatchScoring all = {batch, sheet, 1, NULL};
    bool is_one_run = has_no_gaps(&batch->side[ROW]) && has_no_gaps(&batch->side[COL]) &&
                      has_no_gaps(&batch->counts);
    if (!is_one_run || length == 0 || length > SHORT_SAMPLE) {
        nm_parallel(job, workers, samples, score_one_sample, &all);
        return;
    }
    all.samples_per_task = MIN(ITEMS_PER_TASK / length, samples);
    int32_t* sample_of_item = nm_allocate(job, all.samples_per_task * length, sizeof(int32_t));
    if (!sample_of_item) return;
    for (int32_t sample = 0; sample < all.samples_per_task; sample++)
        for (int64_t i = 0; i < length; i++) sample_of_item[sample * length + i] = sample;
    all.sample_of_item = sample_of_item;
    nm_parallel(job, workers, divide_up(samples, all.samples_per_task), score_short_samples, &all);
    nm_free(sample_of_item);
}
