/* Labels stored in any dtype and layout, beside pages that fault when touched. */
#ifndef TEST_VECTOR_H
#define TEST_VECTOR_H

#include "support/check.h"

typedef struct {
    n4m_dtype_t dtype;
    int64_t lowest, highest; /* every label in between is stored exactly */
} Type;

enum { TYPE_COUNT = 11 };
extern const Type TYPES[TYPE_COUNT];

/* Flags. A plain vector is a contiguous column that ends at a guard page. */
enum { PLAIN = 0, AFTER_GUARD = 1, STRIDED = 2, MISALIGNED = 4, AS_ROW = 8, LAYOUT_COUNT = 16 };

typedef struct {
    n4m_matrix_view_t view;
    char* mapping;
    size_t mapped;
} Vector;

/* The data is read-only. */
Vector vector_create(const int64_t* labels, int64_t n, n4m_dtype_t dtype, int layout);
void vector_destroy(Vector* vector);

static inline n4m_matrix_view_t view_of(const void* data, int64_t n, n4m_dtype_t dtype) {
    return (n4m_matrix_view_t){(void*)data, n, 1, 1, 1, dtype, 0};
}

#endif
