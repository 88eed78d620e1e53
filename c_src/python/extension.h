/* The Python extension: cffi's wrappers of the library, and helpers that handle Python objects.
 *
 * The helpers use only the library's public interface, Python's limited API and NumPy's C API.
 * A function that returns NULL or false has set an exception, unless it says otherwise.
 */
#ifndef NM_PYTHON_EXTENSION_H
#define NM_PYTHON_EXTENSION_H

#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL nm_numpy_api
#ifndef NM_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include <n4m/text.h>
#include <stdbool.h>
#include <string.h>

#include "python/context.h"

/* The functions that each file gives to Python. _extension.pyi describes them. */
extern PyMethodDef nm_context_functions[], nm_handle_functions[], nm_view_functions[],
    nm_result_functions[], nm_score_functions[], nm_object_functions[], nm_packing_functions[],
    nm_string_functions[], nm_arrow_functions[];

#define FASTCALL(name) {#name, (PyCFunction)(void (*)(void))(name), METH_FASTCALL, NULL}

static inline bool has_arguments(Py_ssize_t given, Py_ssize_t wanted) {
    if (given != wanted)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", wanted, given);
    return given == wanted;
}

typedef struct {
    n4m_context_t* context;
    PyThreadState* released;
} Call;

/* These stand before and after a call to the library; the second raises its failure. If the GIL is
 * kept, no signal handler runs either, so no Python code can free what the call reads. */
bool nm_begin_call(Call* call, bool releases_gil);
bool nm_end_call(const Call* call, n4m_status_t status);

/* Turns a failure into an exception. Without a message, the status's name serves. */
bool nm_check(n4m_status_t status, const char* message);

/* N4M_DTYPE_UNKNOWN, and no exception, if the library cannot read the array's elements. */
n4m_dtype_t nm_dtype_of(PyArrayObject* array);

/* Aims the view at a vector or matrix. Returns the array to keep while the view is in use, which
 * is a copy if a view cannot express the strides. */
PyObject* nm_aim_view(n4m_matrix_view_t* view, PyObject* array);

/* An array over memory that `owner` keeps alive. */
PyObject* nm_array_over(PyObject* owner, const void* data, int type, int ndim,
                        const npy_intp* shape);

/* A result's entries as a dict. It takes the result over, also on failure. */
PyObject* nm_take_entries(n4m_method_result_t* result);

/* An encoder's result as the tuple (codes, first). It takes the result over, and passes NULL on. */
PyObject* nm_take_encoding(n4m_method_result_t* result);

/* Encodes strings that Python objects hold, so it keeps the GIL. */
n4m_method_result_t* nm_encode_strings(const n4m_string_t* strings, Py_ssize_t n);

#endif
