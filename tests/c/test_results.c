/* Reading a result's entries, and the list of measures. */
#include "support/handles.h"
#include "support/vector.h"

static n4m_context_t* ctx;

enum { RESULT = 1, NAME = 2, DATA = 4, SIZE = 8, COLUMNS = 16, ALL = 31 };

/* Calls the getter of a kind with only the `given` pointers. A refusal must write nothing. */
static n4m_status_t get(const n4m_method_result_t* result, const char* name, int32_t kind,
                        int given) {
    struct {
        const double* reals;
        const int32_t* ints;
        const int64_t* longs;
        int64_t rows, cols;
        double value;
        int32_t size;
    } out = {0};
#define OUT(flag, field) (given & (flag) ? &out.field : NULL)
    if (!(given & RESULT)) result = NULL;
    if (!(given & NAME)) name = NULL;
    n4m_status_t status;
    switch (kind) {
    case N4M_RESULT_DOUBLE_MATRIX:
        status = n4m_method_result_get_double_matrix(result, name, OUT(DATA, reals),
                                                     OUT(SIZE, rows), OUT(COLUMNS, cols));
        break;
    case N4M_RESULT_INT_VECTOR:
        status = n4m_method_result_get_int_vector(result, name, OUT(DATA, ints), OUT(SIZE, size));
        break;
    case N4M_RESULT_INT64_VECTOR:
        status =
            n4m_method_result_get_int64_vector(result, name, OUT(DATA, longs), OUT(SIZE, rows));
        break;
    default: status = n4m_method_result_get_scalar(result, name, OUT(DATA, value));
    }
    CHECK(status == N4M_OK || !(out.reals || out.ints || out.longs || out.rows || out.cols ||
                                out.value != 0 || out.size));
    return status;
}

static void check_entries_and_destroy(n4m_method_result_t* result, int32_t expected) {
    static const int last_pointer[] = {COLUMNS, SIZE, SIZE, DATA};
    int32_t count, kind;
    const char* name;
    OK(n4m_method_result_entry_count(result, &count));
    EQUAL(expected, count);
    for (int32_t i = 0; i < count; i++) {
        OK(n4m_method_result_entry(result, i, &name, &kind));
        describe("entry %s", name);
        for (int32_t asked = 0; asked <= N4M_RESULT_SCALAR; asked++)
            EQUAL(asked == kind ? N4M_OK : N4M_ERR_INVALID_ARGUMENT, get(result, name, asked, ALL));
        INVALID(get(result, "absent", kind, ALL));
        for (int missing = RESULT; missing <= last_pointer[kind]; missing *= 2)
            NULL_REFUSED(get(result, name, kind, ALL - missing));
    }
    name = NULL;
    kind = -1;
    INVALID(n4m_method_result_entry(result, -1, &name, &kind));
    INVALID(n4m_method_result_entry(result, count, &name, &kind));
    NULL_REFUSED(n4m_method_result_entry(NULL, 0, &name, &kind));
    NULL_REFUSED(n4m_method_result_entry(result, 0, NULL, &kind));
    NULL_REFUSED(n4m_method_result_entry(result, 0, &name, NULL));
    NULL_REFUSED(n4m_method_result_entry_count(NULL, &kind));
    NULL_REFUSED(n4m_method_result_entry_count(result, NULL));
    CHECK(!name && kind == -1);
    digest_and_destroy(result);
}

static void test_measure_list(const n4m_method_result_t* scores) {
    for (int32_t i = 0, index; i < n4m_measure_count(); i++) {
        OK(n4m_measure_find(ctx, n4m_measure_name(i), &index));
        EQUAL(i, index);
        n4m_measure_info_t info;
        OK(n4m_measure_info(i, &info));
        double perfect = scalar_of(scores, n4m_measure_name(i));
        CHECK(info.lowest <= perfect && perfect <= info.highest);
        if (info.direction == N4M_DIRECTION_LOWER) CHECK(perfect == info.lowest);
        if (info.highest == 1) CHECK(perfect == 1 && info.direction == N4M_DIRECTION_HIGHER);
    }
    n4m_measure_info_t unused;
    INVALID(n4m_measure_info(-1, &unused));
    INVALID(n4m_measure_info(n4m_measure_count(), &unused));
    NULL_REFUSED(n4m_measure_info(0, NULL));
    CHECK(!n4m_measure_name(-1) && !n4m_measure_name(n4m_measure_count()));
}

int main(void) {
    ctx = new_context(1);
    n4m_matrix_view_t labels = view_of((int64_t[]){4, 4, 9}, 3, N4M_DTYPE_I64);
    n4m_contingency_t* table = new_table();
    n4m_method_result_t *scores, *clusters, *codes;
    OK(n4m_contingency_update(ctx, table, &labels, &labels, NULL));
    OK(n4m_preflight_compare(ctx, NULL, table, &scores));
    OK(n4m_preflight_clusters(ctx, NULL, table, N4M_SIDE_REFERENCE, &clusters));
    OK(n4m_encode_integers(ctx, &labels, &codes));
    test_measure_list(scores);
    n4m_method_result_t* margin;
    INVALID(n4m_contingency_margin(ctx, table, (n4m_side_t)2, &margin));
    NULL_REFUSED(n4m_contingency_margin(ctx, NULL, N4M_SIDE_REFERENCE, &margin));

    /* A result outlives what made it. */
    n4m_contingency_destroy(table);
    n4m_context_destroy(ctx);
    check_entries_and_destroy(scores, n4m_measure_count());
    check_entries_and_destroy(clusters, 17);
    check_entries_and_destroy(codes, 2);
    n4m_method_result_destroy(NULL);
    return 0;
}
