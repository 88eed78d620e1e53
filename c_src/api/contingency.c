/* The table handle: filling it, and reading back what it holds. */
#include "api/result.h"
#include "count/count.h"

n4m_status_t n4m_contingency_create(n4m_contingency_t** table) {
    if (!table) return N4M_ERR_NULL_POINTER;
    *table = nm_new_handle(&(n4m_contingency_t){.sum.depth = 0}, sizeof **table);
    return *table ? N4M_OK : N4M_ERR_OUT_OF_MEMORY;
}

void n4m_contingency_destroy(n4m_contingency_t* table) {
    if (table) nm_accumulator_clear(&table->sum);
    nm_free(table);
}

static void add_and_release(Job* job, n4m_contingency_t* table, Table* batch) {
    if (batch) nm_accumulator_add(job, &table->sum, batch);
    nm_table_release(batch);
}

n4m_status_t n4m_contingency_update(n4m_context_t* ctx, n4m_contingency_t* table,
                                    const n4m_matrix_view_t* reference,
                                    const n4m_matrix_view_t* predicted,
                                    const n4m_matrix_view_t* counts) {
    START(ctx);
    if (REQUIRE(table)) {
        Rows rows = nm_rows(&job, reference, predicted, counts);
        add_and_release(&job, table, nm_count(&job, &rows));
    }
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_contingency_add_table(n4m_context_t* ctx, n4m_contingency_t* table,
                                       const n4m_matrix_view_t* counts, int64_t first_reference,
                                       int64_t first_predicted) {
    START(ctx);
    Matrix matrix = nm_matrix(&job, counts, "counts");
    if (first_reference > INT64_MAX - MAX(matrix.rows - 1, 0) ||
        first_predicted > INT64_MAX - MAX(matrix.cols - 1, 0))
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "the labels of the rows or columns would overflow");
    Table* batch = REQUIRE(table) ? nm_list_matrix(&job, &matrix) : NULL;
    if (batch) {
        batch->axis[ROW].base = first_reference;
        batch->axis[COL].base = first_predicted;
    }
    add_and_release(&job, table, batch);
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_contingency_merge(n4m_context_t* ctx, n4m_contingency_t* table,
                                   const n4m_contingency_t* other) {
    START(ctx);
    if (REQUIRE(table) && REQUIRE(other))
        add_and_release(&job, table, nm_accumulator_total(&job, &other->sum));
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_contingency_freeze(n4m_context_t* ctx, n4m_contingency_t* table) {
    START(ctx);
    if (REQUIRE(table)) nm_accumulator_freeze(&job, &table->sum);
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_contingency_export(n4m_context_t* ctx, const n4m_contingency_t* table,
                                    n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    Table* raw = REQUIRE(table) ? nm_accumulator_total(&job, &table->sum) : NULL;
    if (raw) nm_result_cells(&job, built, raw, raw->cells, raw->cell_count);
    nm_table_release(raw);
    return nm_result_finish(ctx, &job, built, result);
}
