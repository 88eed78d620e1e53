/* Which views are valid, and how they are filled. */
#include "support/check.h"

static int64_t data[6];

static void check_view(const n4m_matrix_view_t* view, int64_t row_stride, int64_t col_stride) {
    CHECK(view->data == data && view->rows == 2 && view->cols == 3);
    CHECK(view->row_stride == row_stride && view->col_stride == col_stride);
    CHECK(view->dtype == N4M_DTYPE_F32 && view->reserved0 == 0);
}

static void test_filling(void) {
    n4m_matrix_view_t view = {.reserved0 = 1};
    OK(n4m_matrix_view_init_rowmajor(&view, data, 2, 3, N4M_DTYPE_F32));
    check_view(&view, 3, 1);
    OK(n4m_matrix_view_init_colmajor(&view, data, 2, 3, N4M_DTYPE_F32));
    check_view(&view, 1, 2);
    OK(n4m_matrix_view_init_strided(&view, data, 2, 3, 6, 2, N4M_DTYPE_F32));
    INVALID(n4m_matrix_view_init_rowmajor(&view, data, INT64_MAX, 2, N4M_DTYPE_U8));
    INVALID(n4m_matrix_view_init_colmajor(&view, data, 2, INT64_MIN, N4M_DTYPE_U8));
    check_view(&view, 6, 2);
    OK(n4m_matrix_view_init_rowmajor(&view, NULL, 5, 0, N4M_DTYPE_I64));
    OK(n4m_matrix_view_init_colmajor(&view, NULL, 0, 5, N4M_DTYPE_I64));

    NULL_REFUSED(n4m_matrix_view_validate(NULL));
    NULL_REFUSED(n4m_matrix_view_init_rowmajor(NULL, data, 2, 3, N4M_DTYPE_F32));
    NULL_REFUSED(n4m_matrix_view_init_colmajor(NULL, data, 2, 3, N4M_DTYPE_F32));
    NULL_REFUSED(n4m_matrix_view_init_strided(NULL, data, 2, 3, 3, 1, N4M_DTYPE_F32));
}

static void test_validity(void) {
    static const struct {
        n4m_status_t status;
        n4m_matrix_view_t view;
    } cases[] = {
        {N4M_OK, {NULL, 0, 1, 1, 1, N4M_DTYPE_I64, 0}},
        {N4M_OK, {data, 1, 1, 0, 0, N4M_DTYPE_I64, 0}},
        {N4M_OK, {data, 1, 6, INT64_MAX, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_NULL_POINTER, {NULL, 1, 1, 1, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_INVALID_ARGUMENT, {data, -1, 1, 1, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_INVALID_ARGUMENT, {data, 1, -1, 1, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_INVALID_ARGUMENT, {data, 1, 1, 1, 1, N4M_DTYPE_UNKNOWN, 0}},
        {N4M_ERR_INVALID_ARGUMENT, {data, 1, 1, 1, 1, (n4m_dtype_t)71, 0}},
        {N4M_ERR_INVALID_ARGUMENT, {data, INT64_C(1) << 61, 1, 1, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_INVALID_ARGUMENT, {data, 1, 5, 1, INT64_C(1) << 62, N4M_DTYPE_U8, 0}},
        {N4M_ERR_INVALID_ARGUMENT,
         {data, INT64_C(1) << 32, INT64_C(1) << 32, 1, 1, N4M_DTYPE_U8, 0}},
        {N4M_ERR_STRIDE_INVALID, {data, 1, 1, -1, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_STRIDE_INVALID, {data, 1, 1, 1, -1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_STRIDE_INVALID, {data, 2, 1, 0, 1, N4M_DTYPE_I64, 0}},
        {N4M_ERR_STRIDE_INVALID, {data, 1, 2, 1, 0, N4M_DTYPE_I64, 0}},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        describe("case %d", i);
        n4m_matrix_view_t v = cases[i].view, filled = {0};
        EQUAL(cases[i].status, n4m_matrix_view_validate(&v));
        EQUAL(cases[i].status, n4m_matrix_view_init_strided(&filled, v.data, v.rows, v.cols,
                                                            v.row_stride, v.col_stride, v.dtype));
        EQUAL(cases[i].status == N4M_OK ? v.dtype : N4M_DTYPE_UNKNOWN, filled.dtype);
    }
}

static void test_dtype_sizes(void) {
    static const size_t sizes[100] = {
        [N4M_DTYPE_F64] = 8, 4, 4, 8, [N4M_DTYPE_I8] = 1, 2, 1, 2, 4, 8, 1};
    for (int number = 0; number < LENGTH_OF(sizes); number++)
        EQUAL(sizes[number], n4m_dtype_size((n4m_dtype_t)number));
    EQUAL(0, n4m_dtype_size((n4m_dtype_t)-1));
}

int main(void) {
    test_filling();
    test_validity();
    test_dtype_sizes();
    return 0;
}
