/* The numbers that compiled programs depend on. Changing one breaks the ABI. */
#include "support/check.h"

static void test_view_layout(void) {
#define FIELD(name, offset, size)                                                                  \
    EQUAL(offset, offsetof(n4m_matrix_view_t, name));                                              \
    EQUAL(size, sizeof((n4m_matrix_view_t){0}.name))
    EQUAL(48, sizeof(n4m_matrix_view_t));
    FIELD(data, 0, sizeof(void*));
    FIELD(rows, 8, 8);
    FIELD(cols, 16, 8);
    FIELD(row_stride, 24, 8);
    FIELD(col_stride, 32, 8);
    FIELD(dtype, 40, 4);
    FIELD(reserved0, 44, 4);
}

/* The enum takes four bytes, and these members count up from `first`. */
#define NUMBERED(type, first, ...)                                                                 \
    do {                                                                                           \
        const type members[] = {__VA_ARGS__};                                                      \
        EQUAL(4, sizeof(type));                                                                    \
        for (int i = 0; i < LENGTH_OF(members); i++) EQUAL((first) + i, members[i]);               \
    } while (0)

static void test_enums(void) {
    NUMBERED(n4m_status_t, 0, N4M_OK, N4M_ERR_INVALID_ARGUMENT, N4M_ERR_NULL_POINTER,
             N4M_ERR_SHAPE_MISMATCH, N4M_ERR_DTYPE_MISMATCH, N4M_ERR_STRIDE_INVALID,
             N4M_ERR_NOT_FITTED, N4M_ERR_NUMERICAL_FAILURE, N4M_ERR_CONVERGENCE_FAILED,
             N4M_ERR_OUT_OF_MEMORY, N4M_ERR_UNSUPPORTED, N4M_ERR_NOT_IMPLEMENTED,
             N4M_ERR_ABI_MISMATCH, N4M_ERR_IO, N4M_ERR_CORRUPT_BUFFER, N4M_ERR_VERSION_INCOMPATIBLE,
             N4M_ERR_BACKEND_UNAVAILABLE, N4M_ERR_CANCELLED);
    NUMBERED(n4m_status_t, 255, N4M_ERR_INTERNAL);
    NUMBERED(n4m_backend_t, 0, N4M_BACKEND_AUTO, N4M_BACKEND_REFERENCE_CPU, N4M_BACKEND_NATIVE_CPU,
             N4M_BACKEND_BLAS, N4M_BACKEND_OPENMP, N4M_BACKEND_CUDA, N4M_BACKEND_OPENCL,
             N4M_BACKEND_METAL);
    NUMBERED(n4m_dtype_t, 0, N4M_DTYPE_UNKNOWN, N4M_DTYPE_F64, N4M_DTYPE_F32, N4M_DTYPE_I32,
             N4M_DTYPE_I64);
    NUMBERED(n4m_dtype_t, 64, N4M_DTYPE_I8, N4M_DTYPE_I16, N4M_DTYPE_U8, N4M_DTYPE_U16,
             N4M_DTYPE_U32, N4M_DTYPE_U64, N4M_DTYPE_BOOL);
    NUMBERED(n4m_side_t, 0, N4M_SIDE_REFERENCE, N4M_SIDE_PREDICTED);
    NUMBERED(n4m_average_t, 0, N4M_AVERAGE_GEOMETRIC, N4M_AVERAGE_ARITHMETIC, N4M_AVERAGE_MIN,
             N4M_AVERAGE_MAX);
    NUMBERED(n4m_matching_t, 0, N4M_MATCHING_ONE_TO_ONE, N4M_MATCHING_MAJORITY);
    NUMBERED(int32_t, 0, N4M_RESULT_DOUBLE_MATRIX, N4M_RESULT_INT_VECTOR, N4M_RESULT_INT64_VECTOR,
             N4M_RESULT_SCALAR);
    EQUAL(65536, N4M_MAX_SPECIAL_LABELS);
}

static void test_version(void) {
    EQUAL(2, N4M_ABI_VERSION_MAJOR);
    EQUAL(20, N4M_ABI_VERSION_MINOR);
    EQUAL(0, N4M_ABI_VERSION_PATCH);
    EQUAL(2, n4m_get_abi_version_major());
    EQUAL(20, n4m_get_abi_version_minor());
    EQUAL(0, n4m_get_abi_version_patch());
    EQUAL(22000, n4m_get_abi_version_int());
    const char* suffix = strchr(n4m_get_version_string(), '+');
    CHECK(suffix && strcmp(suffix, "+abi.2.20.0") == 0);
    OK(n4m_check_abi_compatibility(2, 0));
    OK(n4m_check_abi_compatibility(2, 20));
    EQUAL(N4M_ERR_VERSION_INCOMPATIBLE, n4m_check_abi_compatibility(2, 21));
    EQUAL(N4M_ERR_ABI_MISMATCH, n4m_check_abi_compatibility(1, 20));
    EQUAL(N4M_ERR_ABI_MISMATCH, n4m_check_abi_compatibility(3, 21));
}

static void test_every_number_has_a_name(void) {
    for (int number = -2; number < 300; number++) {
        CHECK(*n4m_status_to_string((n4m_status_t)number));
        CHECK(*n4m_backend_to_string((n4m_backend_t)number));
        CHECK(*n4m_dtype_to_string((n4m_dtype_t)number));
    }
    for (int a = N4M_OK; a <= N4M_ERR_CANCELLED + 1; a++)
        for (int b = N4M_OK; b < a; b++)
            CHECK(strcmp(n4m_status_to_string((n4m_status_t)a),
                         n4m_status_to_string((n4m_status_t)b)) != 0);
}

int main(void) {
    test_view_layout();
    test_enums();
    test_version();
    test_every_number_has_a_name();
    return 0;
}
