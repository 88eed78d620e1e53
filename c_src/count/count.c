/* From rows to a table: survey them, make a plan, and run it on one part after another. Strategies
 * that cannot finish the job alone leave rows that are easier, and those are counted in turn. */
#include "count/count.h"

#include "count/condense.h"
#include "count/encode.h"
#include "count/pass.h"
#include "count/survey.h"
#include "support/parallel.h"

/* Numbering this many labels takes about as long as a thread does to start and end. */
enum { ENCODED_PER_WORKER = 1 << 14 };

/* On a Zen 3, ranks are twice as quick as places at 1,000 labels a side and 1.3 times at 30,000.
 * They are even at 100,000, and places take half the memory. */
enum { MANY_LABELS = 1 << 16 };

/* The sum of two tables, either of which may be NULL for none. It releases both. */
static Table* merge_and_release(Job* job, Table* first, Table* second) {
    if (!job->status && (!first || !second)) return first ? first : second;
    Table* sum = job->status ? NULL : nm_table_merge(job, first, second);
    nm_table_release(first);
    nm_table_release(second);
    return sum;
}

/* The table takes over the pass's labels. The strays are left in the pass. */
static Table* run_pass(Job* job, Pass* pass, Strategy strategy) {
    Table* table = NULL;
    if (!job->status)
        table = strategy == STRATEGY_DENSE ? nm_count_dense(job, pass) : nm_count_sparse(job, pass);
    for (int side = ROW; side <= COL; side++) {
        if (table) {
            table->axis[side].base = pass_window(pass, side).base;
            table->axis[side].labels = pass->labels[side];
        } else {
            nm_free(pass->labels[side]);
        }
    }
    return table;
}

static Table* count_in_windows(Job* job, const Rows* rows, const Window window[2],
                               int64_t* const labels[2], Sums* sums) {
    Survey survey = survey_of(rows, window);
    Pass pass = {rows, &survey, {labels[ROW], labels[COL]}, .sums = sums};
    bool is_dense = nm_suits_dense(&survey) && rows->n <= INT32_MAX;
    Table* table = run_pass(job, &pass, is_dense ? STRATEGY_DENSE : STRATEGY_SPARSE);
    if (!atomic_load(&pass.strays)) return table;
    nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "the labels changed while they were being counted");
    return merge_and_release(job, table, nm_take_strays(job, &pass));
}

Table* nm_count_within(Job* job, const Rows* rows, const Window window[2]) {
    return count_in_windows(job, rows, window, (int64_t* const[]){NULL, NULL}, NULL);
}

typedef struct {
    Rows rows;
    Window window[2];
    int32_t* codes[2];
    int64_t* labels[2];
} Compaction;

static void compact_side(Job* job, void* shared, int worker, int64_t side) {
    (void)worker;
    Compaction* compaction = shared;
    Column* column = &compaction->rows.side[side];
    int64_t n = compaction->rows.n;
    compaction->window[side] = nm_exact_window(job, column, n);
    if (nm_is_compact(compaction->window[side], n, n)) return;
    Encoding encoding = nm_encode_sorted(job, column, n);
    compaction->codes[side] = encoding.codes;
    compaction->labels[side] = encoding.values;
    *column = column_of(encoding.codes, N4M_DTYPE_I32, column->name);
    compaction->window[side] = (Window){0, (uint64_t)encoding.count - 1};
}

/* Takes any labels: a side whose labels are scattered is counted by their ranks. */
static Table* count_encoded(Job* job, const Rows* rows, Sums* sums) {
    Compaction compaction = {.rows = *rows};
    nm_parallel(job, nm_workers(job, rows->n, ENCODED_PER_WORKER), 2, compact_side, &compaction);
    Table* table =
        count_in_windows(job, &compaction.rows, compaction.window, compaction.labels, sums);
    for (int side = ROW; side <= COL; side++) nm_free(compaction.codes[side]);
    return table;
}

Table* nm_count_triples(Job* job, const Triple* triples, int64_t count) {
    Rows rows = {.n = count};
    for (int side = ROW; side <= COL; side++)
        rows.side[side] =
            (Column){(const char*)&triples->label[side], sizeof(Triple), N4M_DTYPE_I64, ""};
    rows.counts = (Column){(const char*)&triples->count, sizeof(Triple), N4M_DTYPE_I64, ""};
    return count_encoded(job, &rows, NULL);
}

/* Judged from the first rows, so that it costs a small share of the count. */
static bool has_many_labels(Job* job, const Rows* rows) {
    int64_t first = MIN(rows->n / 4, (int64_t)4 * MANY_LABELS);
    if (first <= MANY_LABELS) return false;
    return nm_guess_distinct(job, &rows->side[ROW], first) > MANY_LABELS ||
           nm_guess_distinct(job, &rows->side[COL], first) > MANY_LABELS;
}

/* Sums need no ranks, so scattered labels take places as they are read, which spares a code for
 * each row. False if that left the sums wrong, since the labels outgrew their estimate or changed.
 */
static bool sum_by_places(Job* job, const Rows* rows, Survey survey, Sums* sums) {
    Places places[2] = {{0}, {0}};
    Pass pass = {rows, &survey, .sums = sums};
    for (int side = ROW; side <= COL; side++) {
        Window window = survey.span[side].window;
        if (nm_is_compact(window, rows->n, rows->n))
            window = nm_exact_window(job, &rows->side[side], rows->n);
        if (!nm_is_compact(window, rows->n, rows->n)) {
            pass.places[side] = &places[side];
            nm_places_open(job, &places[side], nm_guess_distinct(job, &rows->side[side], rows->n));
            window = places[side].window;
        }
        survey.span[side] = span_of(window);
    }
    run_pass(job, &pass, STRATEGY_SPARSE);
    bool is_right = !pass.strays && !places[ROW].overflowed && !places[COL].overflowed;
    for (int side = ROW; side <= COL; side++) nm_free((void*)places[side].hashes);
    nm_table_release(nm_take_strays(job, &pass));
    return is_right;
}

static Table* count_condensed(Job* job, const Rows* rows, const Survey* survey, bool has_runs,
                              Sums* sums) {
    int64_t count = 0;
    Triple* triples = nm_condense(job, rows, has_runs, &count);
    if (!triples) {
        bool is_summed =
            sums && has_many_labels(job, rows) && sum_by_places(job, rows, *survey, sums);
        return is_summed || job->status ? NULL : count_encoded(job, rows, sums);
    }
    Table* table = nm_count_triples(job, triples, count);
    nm_free(triples);
    return table;
}

/* NULL if the window's own labels will do. */
static int64_t* labels_of(Job* job, const Span* span) {
    if (!has_far_label(span)) return NULL;
    int64_t length = window_length(span->window);
    int64_t* labels = nm_allocate(job, length, sizeof *labels);
    if (!labels) return NULL;
    for (int64_t i = 0; i < length; i++) labels[i] = span->window.base + i;
    labels[0] = span->ends[0];
    labels[length - 1] = span->ends[1];
    return labels;
}

static Table* count_part(Job* job, const Rows* rows, const Survey* survey, Strategy strategy,
                         Sums* sums) {
    if (strategy == STRATEGY_ENCODED) return count_encoded(job, rows, sums);
    if (strategy == STRATEGY_RUNS || strategy == STRATEGY_HASHED)
        return count_condensed(job, rows, survey, strategy == STRATEGY_RUNS, sums);
    Pass pass = {rows, survey, .sums = sums, .takes_strays = true};
    for (int side = ROW; side <= COL; side++)
        pass.labels[side] = labels_of(job, &survey->span[side]);
    Table* table = run_pass(job, &pass, strategy);
    return merge_and_release(job, table, nm_take_strays(job, &pass));
}

Table* nm_count_or_sum(Job* job, const Rows* rows, Sums* sums) {
    if (rows->n > MAX_ITEMS) nm_fail_too_many_items(job);
    Table* total = NULL;
    for (int64_t done = 0; !job->status;) {
        Rows part = {rows->n - done,
                     {column_from(rows->side[ROW], done), column_from(rows->side[COL], done)},
                     column_from(rows->counts, done)};
        Survey survey = nm_survey(job, &part);
        if (total) survey.cells = MAX(survey.cells, total->cell_count);
        Plan plan = nm_plan(&survey);
        part.n = plan.rows;
        /* Sums are kept in 32 bits, and those of parts do not add. */
        if (part.n < rows->n || rows->counts.data) sums = NULL;
        Table* table = job->status ? NULL : count_part(job, &part, &survey, plan.strategy, sums);
        total = merge_and_release(job, total, table);
        done += part.n;
        if (done == rows->n) break;
    }
    for (int side = ROW; total && side <= COL; side++)
        total->axis[side].is_unsigned = rows->side[side].dtype == N4M_DTYPE_U64;
    return total;
}

Table* nm_count(Job* job, const Rows* rows) { return nm_count_or_sum(job, rows, NULL); }
