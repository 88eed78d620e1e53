#include "support/naive.h"

void check_codes(n4m_method_result_t* result, const int64_t* identities, int64_t n) {
    const int32_t* codes;
    int32_t size, seen = 0;
    int64_t distinct;
    OK(n4m_method_result_get_int_vector(result, "codes", &codes, &size));
    const int64_t* first = integers_of(result, "first", &distinct);
    Naive naive = {0};
    naive_add(&naive, identities, identities, NULL, n);
    EQUAL(n, size);
    EQUAL(naive.size, distinct);
    for (int64_t i = 0; i < n; i++) {
        CHECK(codes[i] >= 0 && codes[i] <= seen && codes[i] < distinct);
        if (codes[i] == seen) EQUAL(i, first[seen++]);
        EQUAL(identities[first[codes[i]]], identities[i]);
    }
    free(naive.cells);
    n4m_method_result_destroy(result);
}
