#include "table/accumulator.h"

/* Adds the levels below `from`, down to `depth`, to `top`, which it takes over. */
static Table* merge_down(Job* job, const Accumulator* sum, int from, int depth, Table* top) {
    for (int level = from - 1; level >= depth && top; level--) {
        Table* merged = nm_table_merge(job, sum->levels[level], top);
        nm_table_release(top);
        top = merged;
    }
    return top;
}

static void replace_from(Accumulator* sum, int depth, Table* top) {
    while (sum->depth > depth) nm_table_release(sum->levels[--sum->depth]);
    if (top) sum->levels[sum->depth++] = top;
}

void nm_accumulator_add(Job* job, Accumulator* sum, Table* table) {
    if (job->status || table->n == 0) return;
    /* Merges are put off, but their refusals must not be. */
    int64_t n = table->n;
    for (int level = 0; level < sum->depth; level++) {
        n += sum->levels[level]->n;
        nm_check_signs(job, sum->levels[level], table);
    }
    if (n > MAX_ITEMS) nm_fail_too_many_items(job);
    if (job->status) return;

    int depth = sum->depth;
    for (int64_t cells = table->cell_count;
         depth > 0 && sum->levels[depth - 1]->cell_count <= 2 * cells; depth--)
        cells += sum->levels[depth - 1]->cell_count;
    Table* top = merge_down(job, sum, sum->depth, depth, nm_table_retain(table));
    if (top) replace_from(sum, depth, top);
}

Table* nm_accumulator_total(Job* job, const Accumulator* sum) {
    if (job->status) return NULL;
    if (sum->depth == 0) return nm_table_seal(job, nm_table_create(job, 0, 0, 0), 0, 0);
    return merge_down(job, sum, sum->depth - 1, 0, nm_table_retain(sum->levels[sum->depth - 1]));
}

void nm_accumulator_freeze(Job* job, Accumulator* sum) {
    Table* total = sum->depth > 1 ? nm_accumulator_total(job, sum) : NULL;
    if (total) replace_from(sum, 0, total);
}

void nm_accumulator_clear(Accumulator* sum) { replace_from(sum, 0, NULL); }
