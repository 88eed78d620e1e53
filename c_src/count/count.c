/* Choosing how to count.
 *
 *   few possible pairs               dense
 *   labels close together            partitioned
 *   long runs, or scattered labels   condense, then count the triples
 *   scattered and mostly distinct    encode, which brings the labels close together
 */
#include "count/count.h"

#include "count/encode.h"
#include "count/sample.h"
#include "count/strategy.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SCANNED_ROWS = 1 << 13, /* up to here, finding the exact windows costs less than guessing */
    SHORT_INPUT = 1 << 15,  /* too short to gain by condensing */
    MAX_DENSE_BYTES = 1 << 24,
    CACHED_SLOTS = 1 << 18,
    SHORT_WINDOW = 1 << 16,
    /* The sparse strategies need memory for each row, so they take the rows in parts. */
    MIN_PART = 1 << 22,
    PART_ROWS_PER_CELL = 32,
    MAX_PART = 1 << 30,
    ENCODED_PER_WORKER = 1 << 14,
};

static const double RUN_CHANGE_RATE = 0.25;

static bool suits_dense(const Window window[2], const Rows* rows) {
    double slots = ((double)window[ROW].last + 1) * ((double)window[COL].last + 1);
    int64_t n = MIN(rows->n, MAX_PART);
    return slots <= (double)(rows->counts.data ? MIN(MAX_DENSE_BYTES / 8, 3 * n + 256)
                                               : MIN(MAX_DENSE_BYTES, 6 * n + 256));
}

/* Whether an axis can afford an entry for each label in the window. */
static bool is_compact(Window window, int64_t n, int64_t cells) {
    int64_t longest = MIN(4 * n + 1024, MAX(SHORT_WINDOW, 64 * cells));
    return window.last < (uint64_t)MIN(longest, MAX_CLUSTERS);
}

static void fail_if_gave_up(Job* job, const Pass* pass) {
    if (atomic_load(&pass->gave_up))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "the labels changed while they were being counted");
}

Table* nm_count_within(Job* job, const Rows* rows, const Window window[2]) {
    Pass pass = {*rows, .window = {window[ROW], window[COL]}};
    bool dense = suits_dense(window, rows) && rows->n <= INT32_MAX;
    Table* table = dense ? nm_count_dense(job, &pass) : nm_count_partitioned(job, &pass);
    fail_if_gave_up(job, &pass);
    return table;
}

typedef struct {
    Rows rows;
    Window window[2];
    Encoding encoding[2];
} Compaction;

static void compact_side(Job* job, void* shared, int worker, int64_t side) {
    (void)worker;
    Compaction* compaction = shared;
    Column* column = &compaction->rows.side[side];
    int64_t n = compaction->rows.n;
    compaction->window[side] = nm_exact_window(job, column, n);
    if (is_compact(compaction->window[side], n, n)) return;
    Encoding encoding = compaction->encoding[side] = nm_encode_sorted(job, column, n);
    *column = column_of(encoding.codes, N4M_DTYPE_I32, column->name);
    compaction->window[side] = (Window){0, (uint64_t)encoding.count - 1};
}

static Table* count_encoded(Job* job, const Rows* rows) {
    Compaction compaction = {.rows = *rows};
    nm_parallel(job, nm_workers(job, rows->n, ENCODED_PER_WORKER), 2, compact_side, &compaction);
    Table* table = job->status ? NULL : nm_count_within(job, &compaction.rows, compaction.window);
    for (int side = ROW; side <= COL; side++) {
        nm_free(compaction.encoding[side].codes);
        if (table)
            table->axis[side].labels = compaction.encoding[side].values;
        else
            nm_free(compaction.encoding[side].values);
    }
    return table;
}

static Table* count_condensed(Job* job, const Rows* rows, bool has_runs) {
    if (rows->n <= SHORT_INPUT && !has_runs) return count_encoded(job, rows);
    Pass pass = {.rows = *rows};
    Rows condensed = {0};
    Triple* triples = nm_condense(job, &pass, has_runs, &condensed.n);
    if (!triples) return job->status ? NULL : count_encoded(job, rows);
    for (int side = ROW; side <= COL; side++)
        condensed.side[side] =
            (Column){(char*)&triples->label[side], sizeof(Triple), N4M_DTYPE_I64, ""};
    condensed.counts = (Column){(char*)&triples->count, sizeof(Triple), N4M_DTYPE_I64, ""};
    Table* table = count_encoded(job, &condensed);
    nm_free(triples);
    return table;
}

/* Counts the first of the rows, and lowers pass->rows.n to how many those are. */
static Table* try_windows(Job* job, Pass* pass, int64_t cells_so_far) {
    Rows* rows = &pass->rows;
    const Window* window = pass->window;
    bool dense = suits_dense(window, rows);
    bool cached = dense && window_length(window[ROW]) * window_length(window[COL]) <= CACHED_SLOTS;
    bool has_runs = !cached && nm_guess_change_rate(job, rows) < RUN_CHANGE_RATE;
    rows->n = MIN(rows->n, MAX_PART);
    if (dense && !has_runs) return nm_count_dense(job, pass);

    int64_t cells = nm_guess_cells(job, rows);
    cells = MAX(cells, cells_so_far);
    int64_t part = MAX(MIN_PART, PART_ROWS_PER_CELL * cells), n = MIN(rows->n, part);
    bool partitioned =
        !has_runs && is_compact(window[ROW], n, cells) && is_compact(window[COL], n, cells);
    if (!partitioned) part *= 4; /* condensing keeps only some of the rows */
    if (rows->n > part + part / 2) rows->n = part;
    return partitioned ? nm_count_partitioned(job, pass) : count_condensed(job, rows, has_runs);
}

static Table* count_part(Job* job, Rows* rows, int64_t cells_so_far) {
    for (bool exact = rows->n <= SCANNED_ROWS;; exact = true) {
        Pass pass = {.rows = *rows};
        if (exact)
            for (int side = ROW; side <= COL; side++)
                pass.window[side] = nm_exact_window(job, &rows->side[side], rows->n);
        else
            nm_guess_windows(job, rows, pass.window);
        Table* table = job->status ? NULL : try_windows(job, &pass, cells_so_far);
        rows->n = pass.rows.n;
        if (exact) fail_if_gave_up(job, &pass);
        if (table || job->status) return table;
    }
}

static Column skip(Column column, int64_t rows) {
    if (column.data) column.data += rows * column.step;
    return column;
}

Table* nm_count(Job* job, const Rows* rows) {
    if (rows->n > MAX_ITEMS) nm_fail_too_many_items(job);
    if (job->status) return NULL;
    Table* total = NULL;
    int64_t done = 0;
    do {
        Rows part = {rows->n - done,
                     {skip(rows->side[ROW], done), skip(rows->side[COL], done)},
                     skip(rows->counts, done)};
        Table* table = count_part(job, &part, total ? total->cell_count : 0);
        Table* sum = table && total ? nm_table_merge(job, total, table) : table;
        if (sum != table) nm_table_release(table);
        nm_table_release(total);
        total = sum;
        done += part.n;
    } while (total && done < rows->n);
    for (int side = ROW; total && side <= COL; side++)
        total->axis[side].is_unsigned = rows->side[side].dtype == N4M_DTYPE_U64;
    return total;
}
