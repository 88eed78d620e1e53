/* n4m-metrics: status codes, versions, contexts, views, options and results.
 * The comparisons are in <n4m/metrics.h>.
 *
 * Rules that hold for every function:
 *  - Nothing aborts, exits or prints. A NULL that is not expressly allowed gives
 *    N4M_ERR_NULL_POINTER.
 *  - A failed call leaves its handles and outputs as they were, except that a handle it
 *    would have created is set to NULL. If it took a context, the context says why.
 *  - Inputs are only read, and not kept after the call. Every _destroy accepts NULL.
 *  - A context serves one thread at a time. Any number of threads may pass another handle
 *    as const at once, while none changes it.
 */
#ifndef N4M_N4M_H
#define N4M_N4M_H

#include <stddef.h>
#include <stdint.h>

#if defined(N4M_STATIC)
#define N4M_API
#elif defined(_WIN32) && defined(N4M_BUILDING)
#define N4M_API __declspec(dllexport)
#elif defined(_WIN32)
#define N4M_API __declspec(dllimport)
#else
#define N4M_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---- */

typedef enum n4m_status_t {
    N4M_OK = 0,
    N4M_ERR_INVALID_ARGUMENT = 1,
    N4M_ERR_NULL_POINTER = 2,
    N4M_ERR_SHAPE_MISMATCH = 3,
    N4M_ERR_DTYPE_MISMATCH = 4,
    N4M_ERR_STRIDE_INVALID = 5,
    N4M_ERR_NOT_FITTED = 6,
    N4M_ERR_NUMERICAL_FAILURE = 7,
    N4M_ERR_CONVERGENCE_FAILED = 8,
    N4M_ERR_OUT_OF_MEMORY = 9,
    N4M_ERR_UNSUPPORTED = 10,
    N4M_ERR_NOT_IMPLEMENTED = 11,
    N4M_ERR_ABI_MISMATCH = 12,
    N4M_ERR_IO = 13,
    N4M_ERR_CORRUPT_BUFFER = 14,
    N4M_ERR_VERSION_INCOMPATIBLE = 15,
    N4M_ERR_BACKEND_UNAVAILABLE = 16,
    N4M_ERR_CANCELLED = 17,
    N4M_ERR_INTERNAL = 255
} n4m_status_t;

/* A static string for any value. */
N4M_API const char* n4m_status_to_string(n4m_status_t status);

/* ---- Version ---- */

enum { N4M_ABI_VERSION_MAJOR = 2, N4M_ABI_VERSION_MINOR = 20, N4M_ABI_VERSION_PATCH = 0 };

N4M_API uint32_t n4m_get_abi_version_major(void);
N4M_API uint32_t n4m_get_abi_version_minor(void);
N4M_API uint32_t n4m_get_abi_version_patch(void);
/* major * 10000 + minor * 100 + patch. */
N4M_API uint32_t n4m_get_abi_version_int(void);
/* "<library version>+abi.<ABI version>", static. */
N4M_API const char* n4m_get_version_string(void);
/* Static free text that names the instruction set in use. */
N4M_API const char* n4m_get_build_info(void);
/* Pass the header's version. ABI_MISMATCH for another major, VERSION_INCOMPATIBLE for a
 * minor newer than the library's. */
N4M_API n4m_status_t n4m_check_abi_compatibility(uint32_t major, uint32_t minor);

/* ---- Context: how calls run, and why the last one failed ---- */

typedef struct n4m_context_s n4m_context_t;

/* Every backend gives the same bits. Only the first three are available. */
typedef enum n4m_backend_t {
    N4M_BACKEND_AUTO = 0,
    N4M_BACKEND_REFERENCE_CPU = 1, /* the baseline kernels */
    N4M_BACKEND_NATIVE_CPU = 2,    /* the widest vector kernels that the CPU runs */
    N4M_BACKEND_BLAS = 3,
    N4M_BACKEND_OPENMP = 4,
    N4M_BACKEND_CUDA = 5,
    N4M_BACKEND_OPENCL = 6,
    N4M_BACKEND_METAL = 7
} n4m_backend_t;

N4M_API int n4m_backend_is_available(n4m_backend_t backend);
N4M_API const char* n4m_backend_to_string(n4m_backend_t backend);

N4M_API n4m_status_t n4m_context_create(n4m_context_t** ctx);
N4M_API void n4m_context_destroy(n4m_context_t* ctx);

/* The message of the last failure, owned by the context and under 4096 bytes. It is "" at
 * first and for a NULL context. A later success leaves it as it is. */
N4M_API const char* n4m_context_last_error(const n4m_context_t* ctx);
N4M_API void n4m_context_clear_error(n4m_context_t* ctx);

/* The most threads that a call may use. 0 (the default) or less means the CPUs this process
 * may run on, capped by OMP_NUM_THREADS and by a container's CPU quota, which each context reads
 * once. Threads start and end within a call. */
N4M_API n4m_status_t n4m_context_set_num_threads(n4m_context_t* ctx, int32_t threads);
N4M_API n4m_status_t n4m_context_get_num_threads(const n4m_context_t* ctx, int32_t* threads);

/* Default 0. No result depends on it. */
N4M_API n4m_status_t n4m_context_set_seed(n4m_context_t* ctx, uint64_t seed);
N4M_API n4m_status_t n4m_context_get_seed(const n4m_context_t* ctx, uint64_t* seed);

/* A pointer that the library keeps and never reads. NULL at first and for a NULL context. */
N4M_API n4m_status_t n4m_context_set_user_data(n4m_context_t* ctx, void* data);
N4M_API void* n4m_context_get_user_data(const n4m_context_t* ctx);

/* BACKEND_UNAVAILABLE for one that this library lacks, INVALID_ARGUMENT for an unknown one. */
N4M_API n4m_status_t n4m_context_set_backend(n4m_context_t* ctx, n4m_backend_t backend);
N4M_API n4m_status_t n4m_context_get_backend(const n4m_context_t* ctx, n4m_backend_t* backend);

/* A long call runs this on the calling thread about every 20 ms. A nonzero return ends the
 * call with N4M_ERR_CANCELLED. It must return normally, and not use the call's handles. */
typedef int32_t (*n4m_progress_fn)(void* data);
/* NULL removes the callback. */
N4M_API n4m_status_t n4m_context_set_progress(n4m_context_t* ctx, n4m_progress_fn progress,
                                              void* data);

/* ---- Views: arrays that the caller owns ---- */

typedef enum n4m_dtype_t {
    N4M_DTYPE_UNKNOWN = 0,
    N4M_DTYPE_F64 = 1,
    N4M_DTYPE_F32 = 2,
    N4M_DTYPE_I32 = 3,
    N4M_DTYPE_I64 = 4,
    N4M_DTYPE_I8 = 64,
    N4M_DTYPE_I16 = 65,
    N4M_DTYPE_U8 = 66,
    N4M_DTYPE_U16 = 67,
    N4M_DTYPE_U32 = 68,
    N4M_DTYPE_U64 = 69,
    N4M_DTYPE_BOOL = 70 /* one byte; any nonzero value reads as 1 */
} n4m_dtype_t;

/* In bytes; 0 for an unknown type. */
N4M_API size_t n4m_dtype_size(n4m_dtype_t dtype);
N4M_API const char* n4m_dtype_to_string(n4m_dtype_t dtype);

/* Strides count elements. The data need not be aligned, and may be NULL in an empty view. */
typedef struct n4m_matrix_view_t {
    void* data;
    int64_t rows;
    int64_t cols;
    int64_t row_stride;
    int64_t col_stride;
    n4m_dtype_t dtype;
    int32_t reserved0;
} n4m_matrix_view_t;

/* INVALID_ARGUMENT for a negative size, an unknown type or an extent that overflows.
 * STRIDE_INVALID for a negative stride, or a zero one on a dimension above 1. */
N4M_API n4m_status_t n4m_matrix_view_validate(const n4m_matrix_view_t* view);
/* These fill the view if it would pass n4m_matrix_view_validate. */
N4M_API n4m_status_t n4m_matrix_view_init_rowmajor(n4m_matrix_view_t* view, void* data,
                                                   int64_t rows, int64_t cols, n4m_dtype_t dtype);
N4M_API n4m_status_t n4m_matrix_view_init_colmajor(n4m_matrix_view_t* view, void* data,
                                                   int64_t rows, int64_t cols, n4m_dtype_t dtype);
N4M_API n4m_status_t n4m_matrix_view_init_strided(n4m_matrix_view_t* view, void* data, int64_t rows,
                                                  int64_t cols, int64_t row_stride,
                                                  int64_t col_stride, n4m_dtype_t dtype);

/* ---- Config: what to score, and how ----
 * A setter gives INVALID_ARGUMENT for a value outside the stated range. An array that a
 * getter returns lasts until the config changes. Calls that copy labels may give OUT_OF_MEMORY. */

typedef struct n4m_config_s n4m_config_t;

typedef enum n4m_side_t { N4M_SIDE_REFERENCE = 0, N4M_SIDE_PREDICTED = 1 } n4m_side_t;

typedef enum n4m_average_t {
    N4M_AVERAGE_GEOMETRIC = 0,
    N4M_AVERAGE_ARITHMETIC = 1,
    N4M_AVERAGE_MIN = 2,
    N4M_AVERAGE_MAX = 3
} n4m_average_t;

enum { N4M_MAX_SPECIAL_LABELS = 65536 };

N4M_API n4m_status_t n4m_config_create(n4m_config_t** cfg);
N4M_API n4m_status_t n4m_config_clone(const n4m_config_t* cfg, n4m_config_t** copy);
N4M_API void n4m_config_destroy(n4m_config_t* cfg);

/* The measures that n4m_preflight_compare computes; by default all. Repeats count once.
 * n4m_measure_find explains a refused name. */
N4M_API n4m_status_t n4m_config_set_measures(n4m_config_t* cfg, const char* const* names,
                                             int32_t count);
N4M_API n4m_status_t n4m_config_get_measures(const n4m_config_t* cfg, const char* const** names,
                                             int32_t* count);

/* The mean of the two entropies that divides NMI and AMI. Default: geometric. */
N4M_API n4m_status_t n4m_config_set_average(n4m_config_t* cfg, n4m_average_t average);
N4M_API n4m_status_t n4m_config_get_average(const n4m_config_t* cfg, n4m_average_t* average);

/* The base of logarithms, finite and above 1. Default: e, which gives nats. */
N4M_API n4m_status_t n4m_config_set_base(n4m_config_t* cfg, double base);
N4M_API n4m_status_t n4m_config_get_base(const n4m_config_t* cfg, double* base);

/* The weight of completeness in v_measure, finite and 0 or more. Default: 1. */
N4M_API n4m_status_t n4m_config_set_beta(n4m_config_t* cfg, double beta);
N4M_API n4m_status_t n4m_config_get_beta(const n4m_config_t* cfg, double* beta);

/* Up to N4M_MAX_SPECIAL_LABELS labels of one side that mean "in no cluster": each such item
 * counts as a cluster of its own. Default: none. Cast an unsigned 64-bit label to int64_t. */
N4M_API n4m_status_t n4m_config_set_noise(n4m_config_t* cfg, n4m_side_t side, const int64_t* labels,
                                          int32_t count);
N4M_API n4m_status_t n4m_config_get_noise(const n4m_config_t* cfg, n4m_side_t side,
                                          const int64_t** labels, int32_t* count);

/* Likewise, labels whose items are left out. Scoring with a label that is both noise and
 * dropped on one side gives INVALID_ARGUMENT. */
N4M_API n4m_status_t n4m_config_set_drop(n4m_config_t* cfg, n4m_side_t side, const int64_t* labels,
                                         int32_t count);
N4M_API n4m_status_t n4m_config_get_drop(const n4m_config_t* cfg, n4m_side_t side,
                                         const int64_t** labels, int32_t* count);

/* ---- Results: named entries, sorted by name ----
 * Pointers last until the result is destroyed. An unknown name or index, or an entry of
 * another kind, gives INVALID_ARGUMENT. */

typedef struct n4m_method_result_s n4m_method_result_t;

enum {
    N4M_RESULT_DOUBLE_MATRIX = 0,
    N4M_RESULT_INT_VECTOR = 1,
    N4M_RESULT_INT64_VECTOR = 2,
    N4M_RESULT_SCALAR = 3
};

N4M_API void n4m_method_result_destroy(n4m_method_result_t* result);
N4M_API n4m_status_t n4m_method_result_entry_count(const n4m_method_result_t* result,
                                                   int32_t* count);
N4M_API n4m_status_t n4m_method_result_entry(const n4m_method_result_t* result, int32_t index,
                                             const char** name, int32_t* kind);
/* Row-major. */
N4M_API n4m_status_t n4m_method_result_get_double_matrix(const n4m_method_result_t* result,
                                                         const char* name, const double** data,
                                                         int64_t* rows, int64_t* cols);
N4M_API n4m_status_t n4m_method_result_get_int_vector(const n4m_method_result_t* result,
                                                      const char* name, const int32_t** data,
                                                      int32_t* size);
N4M_API n4m_status_t n4m_method_result_get_int64_vector(const n4m_method_result_t* result,
                                                        const char* name, const int64_t** data,
                                                        int64_t* size);
N4M_API n4m_status_t n4m_method_result_get_scalar(const n4m_method_result_t* result,
                                                  const char* name, double* value);

#ifdef __cplusplus
}
#endif

#endif
