#include <inttypes.h>

#include "api/api.h"

size_t n4m_dtype_size(n4m_dtype_t dtype) { return (size_t)dtype_size(dtype); }

const char* n4m_dtype_to_string(n4m_dtype_t dtype) {
    static const char* const shared[] = {"unknown", "f64", "f32", "i32", "i64"};
    static const char* const ours[] = {"i8", "i16", "u8", "u16", "u32", "u64", "bool"};
    unsigned number = (unsigned)dtype;
    if (number < LENGTH_OF(shared)) return shared[number];
    return number - N4M_DTYPE_I8 < LENGTH_OF(ours) ? ours[number - N4M_DTYPE_I8] : "unknown_dtype";
}

typedef struct {
    n4m_status_t status;
    const char* reason;
} Verdict;

static bool overflows(const n4m_matrix_view_t* v) {
    U128 last = wide_add(wide_product((uint64_t)v->rows - 1, (uint64_t)v->row_stride),
                         wide_product((uint64_t)v->cols - 1, (uint64_t)v->col_stride));
    U128 most = wide((uint64_t)PTRDIFF_MAX >> lowest_bit((uint64_t)dtype_size(v->dtype)));
    return !wide_less(last, most) ||
           wide_less(most, wide_product((uint64_t)v->rows, (uint64_t)v->cols));
}

static Verdict check(const n4m_matrix_view_t* v) {
    if (!v) return (Verdict){N4M_ERR_NULL_POINTER, "is NULL"};
    if (v->rows < 0 || v->cols < 0)
        return (Verdict){N4M_ERR_INVALID_ARGUMENT, "has a negative size"};
    if (!dtype_size(v->dtype)) return (Verdict){N4M_ERR_INVALID_ARGUMENT, "has an unknown dtype"};
    if (v->row_stride < 0 || v->col_stride < 0)
        return (Verdict){N4M_ERR_STRIDE_INVALID, "has a negative stride"};
    bool is_empty = v->rows == 0 || v->cols == 0;
    if (!v->data && !is_empty) return (Verdict){N4M_ERR_NULL_POINTER, "has elements but NULL data"};
    if ((v->rows > 1 && v->row_stride == 0) || (v->cols > 1 && v->col_stride == 0))
        return (Verdict){N4M_ERR_STRIDE_INVALID, "has a stride of 0"};
    if (!is_empty && overflows(v))
        return (Verdict){N4M_ERR_INVALID_ARGUMENT, "has a size that overflows"};
    return (Verdict){N4M_OK, ""};
}

n4m_status_t n4m_matrix_view_validate(const n4m_matrix_view_t* view) { return check(view).status; }

static n4m_status_t fill(n4m_matrix_view_t* view, n4m_matrix_view_t wanted) {
    n4m_status_t status = check(view ? &wanted : NULL).status;
    if (status == N4M_OK) *view = wanted;
    return status;
}

n4m_status_t n4m_matrix_view_init_rowmajor(n4m_matrix_view_t* view, void* data, int64_t rows,
                                           int64_t cols, n4m_dtype_t dtype) {
    return fill(view, (n4m_matrix_view_t){data, rows, cols, MAX(cols, 1), 1, dtype, 0});
}

n4m_status_t n4m_matrix_view_init_colmajor(n4m_matrix_view_t* view, void* data, int64_t rows,
                                           int64_t cols, n4m_dtype_t dtype) {
    return fill(view, (n4m_matrix_view_t){data, rows, cols, 1, MAX(rows, 1), dtype, 0});
}

n4m_status_t n4m_matrix_view_init_strided(n4m_matrix_view_t* view, void* data, int64_t rows,
                                          int64_t cols, int64_t row_stride, int64_t col_stride,
                                          n4m_dtype_t dtype) {
    return fill(view, (n4m_matrix_view_t){data, rows, cols, row_stride, col_stride, dtype, 0});
}

Column nm_vector(Job* job, const n4m_matrix_view_t* view, const char* name, int64_t* n) {
    Verdict verdict = check(view);
    if (!verdict.status && view->rows > 1 && view->cols > 1)
        verdict = (Verdict){N4M_ERR_SHAPE_MISMATCH, "must have one row or one column"};
    if (verdict.status) nm_fail(job, verdict.status, "%s %s", name, verdict.reason);
    if (verdict.status || job->status) return (Column){0};

    int64_t length = view->rows * view->cols;
    if (*n < 0) *n = length;
    if (length != *n)
        nm_fail(job, N4M_ERR_SHAPE_MISMATCH, "%s has %" PRId64 " items, but reference has %" PRId64,
                name, length, *n);
    Column column = column_of(view->data, view->dtype, name);
    if (length > 1) column.step *= view->rows > 1 ? view->row_stride : view->col_stride;
    return column;
}

Matrix nm_matrix(Job* job, const n4m_matrix_view_t* view, const char* name) {
    Verdict verdict = check(view);
    if (verdict.status) nm_fail(job, verdict.status, "%s %s", name, verdict.reason);
    if (verdict.status || view->rows == 0 || view->cols == 0) return (Matrix){.rows = 0};
    Column first_row = column_of(view->data, view->dtype, name);
    int64_t row_step = view->rows > 1 ? view->row_stride * first_row.step : 0;
    if (view->cols > 1) first_row.step *= view->col_stride;
    return (Matrix){first_row, view->rows, view->cols, row_step};
}

Rows nm_rows(Job* job, const n4m_matrix_view_t* reference, const n4m_matrix_view_t* predicted,
             const n4m_matrix_view_t* counts) {
    Rows rows = {.n = -1};
    rows.side[ROW] = nm_vector(job, reference, "reference", &rows.n);
    rows.side[COL] = nm_vector(job, predicted, "predicted", &rows.n);
    if (counts) rows.counts = nm_vector(job, counts, "weights", &rows.n);
    return rows;
}
