/* The paired jackknife: each item is left out of both comparisons at once. */
#include "compare/compare.h"
#include "count/count.h"
#include "count/encode.h"

/* The items that have the same three labels. */
typedef struct {
    int64_t reference, predicted[2], count;
} Group;

/* Counts the reference against the two predictions joined into one label. */
static Group* group_items(Job* job, Scratch* scratch, const Rows* rows, const Column* other,
                          const Roles* roles, int64_t* count) {
    Encoding a = nm_encode_sorted(job, &rows->side[COL], rows->n);
    Encoding b = nm_encode_sorted(job, other, rows->n);
    int64_t* joined = nm_allocate(job, rows->n, sizeof *joined);
    for (int64_t i = 0; joined && i < rows->n; i++) joined[i] = a.codes[i] * b.count + b.codes[i];
    Rows triples = *rows;
    triples.side[COL] = column_of(joined, N4M_DTYPE_I64, "");
    Table* table = nm_count(job, &triples);

    Group* groups = table ? nm_scratch(job, scratch, table->cell_count, sizeof *groups) : NULL;
    for (int64_t k = 0; groups && k < table->cell_count && !should_stop_at(job, k); k++) {
        Cell cell = table->cells[k];
        int64_t both = axis_label(&table->axis[COL], cell.at[COL]);
        Group group = {axis_label(&table->axis[ROW], cell.at[ROW]),
                       {a.values[both / b.count], b.values[both % b.count]},
                       cell.count};
        if (nm_role_of(roles, ROW, group.reference) != ROLE_DROPPED &&
            nm_role_of(roles, COL, group.predicted[0]) != ROLE_DROPPED &&
            nm_role_of(roles, COL, group.predicted[1]) != ROLE_DROPPED)
            groups[(*count)++] = group;
    }
    nm_table_release(table);
    nm_free(joined);
    nm_free(a.codes);
    nm_free(a.values);
    nm_free(b.codes);
    nm_free(b.values);
    return groups;
}

static Column field(const int64_t* first) {
    return (Column){(const char*)first, sizeof(Group), N4M_DTYPE_I64, ""};
}

/* Adds `sign` times one prediction's changes to the omissions, and returns its score. */
static double add_changes(Job* job, const Group* groups, int64_t count, int which, double sign,
                          const Options* options, const Measure* measure, Omission* omissions) {
    Rows rows = {count,
                 {field(&groups->reference), field(&groups->predicted[which])},
                 field(&groups->count)};
    Table* raw = nm_count(job, &rows);
    Scoring scoring = scoring_open(job, raw, options);
    double estimate = nm_jackknife_estimate(&scoring, measure);
    for (int64_t k = 0, row_start = 0; k < count && !job->status && !should_stop_at(job, k); k++) {
        const Table* table = scoring.table;
        int64_t row = nm_axis_find(&table->axis[ROW], groups[k].reference);
        int64_t col = nm_axis_find(&table->axis[COL], groups[k].predicted[which]);
        /* The entries of noise labels are empty; their items are singletons. */
        int64_t row_size = table->axis[ROW].size[row], col_size = table->axis[COL].size[col],
                cell = 1;
        if (row_size && col_size) {
            /* The groups are in order of row. */
            row_start = nm_table_seek(table, row_start, row, 0);
            cell = table->cells[nm_table_seek(table, row_start, row, col)].count;
        }
        double without =
            nm_score_without(&scoring, measure, cell, MAX(row_size, 1), MAX(col_size, 1));
        omissions[k].change += sign * (without - estimate);
        omissions[k].items = groups[k].count;
    }
    scoring_close(&scoring);
    nm_table_release(raw);
    return estimate;
}

Interval nm_difference(Job* job, const Rows* rows, const Column* other, const Options* options,
                       const Measure* measure, double level) {
    nm_check_interval_request(job, measure, level);
    Scratch scratch = {0};
    int64_t count = 0;
    Group* groups = group_items(job, &scratch, rows, other, &options->roles, &count);
    Omission* omissions = nm_scratch_zeroed(job, &scratch, count, sizeof *omissions);
    double difference = 0;
    if (omissions) {
        difference = add_changes(job, groups, count, 0, 1, options, measure, omissions);
        difference -= add_changes(job, groups, count, 1, -1, options, measure, omissions);
    }
    Interval interval = nm_jackknife(job, difference, omissions, count, level);
    nm_scratch_free(&scratch);
    return interval;
}
