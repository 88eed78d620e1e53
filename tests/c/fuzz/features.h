/* Steps that need no table of the model: each makes its own labels, and checks one header's calls.
 */
#ifndef FUZZ_FEATURES_H
#define FUZZ_FEATURES_H

#include "fuzz/input.h"
#include "support/handles.h"

/* `cfg` selects the one measure that they score. */
void fuzz_groups(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg, int32_t measure);
void fuzz_links(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg, int32_t measure);
void fuzz_tree(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg, int32_t measure);

void fuzz_objects(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg);

static inline n4m_matrix_view_t matrix_of(void* data, int64_t rows, int64_t cols,
                                          n4m_dtype_t dtype) {
    n4m_matrix_view_t view;
    OK(n4m_matrix_view_init_rowmajor(&view, data, rows, cols, dtype));
    return view;
}

static inline const double* column_of(const n4m_method_result_t* result, const char* name) {
    const double* values;
    int64_t rows, cols;
    OK(n4m_method_result_get_double_matrix(result, name, &values, &rows, &cols));
    return values;
}

#endif
