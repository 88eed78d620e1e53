#include "support/vector.h"

#include <sys/mman.h>
#include <unistd.h>

const Type TYPES[TYPE_COUNT] = {
    {N4M_DTYPE_I64, INT64_MIN, INT64_MAX},
    {N4M_DTYPE_I32, INT32_MIN, INT32_MAX},
    {N4M_DTYPE_I16, INT16_MIN, INT16_MAX},
    {N4M_DTYPE_I8, INT8_MIN, INT8_MAX},
    {N4M_DTYPE_U64, INT64_MIN, INT64_MAX},
    {N4M_DTYPE_U32, 0, UINT32_MAX},
    {N4M_DTYPE_U16, 0, UINT16_MAX},
    {N4M_DTYPE_U8, 0, UINT8_MAX},
    {N4M_DTYPE_BOOL, 0, 1},
    {N4M_DTYPE_F64, -(INT64_C(1) << 53), INT64_C(1) << 53},
    {N4M_DTYPE_F32, -(1 << 24), 1 << 24},
};

static void store(char* to, n4m_dtype_t dtype, size_t size, int64_t label, int64_t row) {
#define STORE(type, value) memcpy(to, &(type){(type)(value)}, sizeof(type))
    if (dtype == N4M_DTYPE_F64)
        STORE(double, label);
    else if (dtype == N4M_DTYPE_F32)
        STORE(float, label);
    else if (dtype == N4M_DTYPE_BOOL)
        STORE(uint8_t, label * (1 + row % 255));
    else if (size == 1)
        STORE(uint8_t, label);
    else if (size == 2)
        STORE(uint16_t, label);
    else if (size == 4)
        STORE(uint32_t, label);
    else
        STORE(int64_t, label);
}

Vector vector_create(const int64_t* labels, int64_t n, n4m_dtype_t dtype, int layout) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = n4m_dtype_size(dtype);
    size_t stride = layout & STRIDED ? 3 : 1, slack = layout & MISALIGNED ? 1 : 0;
    size_t bytes = n ? ((size_t)(n - 1) * stride + 1) * size : 0;
    size_t inner = ((bytes + slack) / page + 1) * page;
    Vector vector = {.mapped = inner + 2 * page};
    vector.mapping = mmap(NULL, vector.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(vector.mapping != MAP_FAILED);

    char* start = vector.mapping + page;
    char* data = layout & AFTER_GUARD ? start + slack : start + inner - bytes - slack;
    EQUAL(0, mprotect(start, inner, PROT_READ | PROT_WRITE));
    memset(start, 0xFF, inner);
    for (int64_t i = 0; i < n; i++)
        store(data + (size_t)i * stride * size, dtype, size, labels[i], i);
    EQUAL(0, mprotect(start, inner, PROT_READ));

    if (layout & AS_ROW)
        OK(n4m_matrix_view_init_strided(&vector.view, data, 1, n, 0, (int64_t)stride, dtype));
    else
        OK(n4m_matrix_view_init_strided(&vector.view, data, n, 1, (int64_t)stride, 0, dtype));
    return vector;
}

void vector_destroy(Vector* vector) { EQUAL(0, munmap(vector->mapping, vector->mapped)); }
