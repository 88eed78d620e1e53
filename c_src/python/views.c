/* NumPy arrays as the library's views. */
#include "python/extension.h"

n4m_dtype_t nm_dtype_of(PyArrayObject* array) {
    static const n4m_dtype_t signed_types[] = {
        [1] = N4M_DTYPE_I8, [2] = N4M_DTYPE_I16, [4] = N4M_DTYPE_I32, [8] = N4M_DTYPE_I64};
    static const n4m_dtype_t unsigned_types[] = {
        [1] = N4M_DTYPE_U8, [2] = N4M_DTYPE_U16, [4] = N4M_DTYPE_U32, [8] = N4M_DTYPE_U64};
    if (PyArray_ISBYTESWAPPED(array)) return N4M_DTYPE_UNKNOWN;
    if (PyArray_ISSIGNED(array)) return signed_types[PyArray_ITEMSIZE(array)];
    if (PyArray_ISUNSIGNED(array)) return unsigned_types[PyArray_ITEMSIZE(array)];
    switch (PyArray_TYPE(array)) {
    case NPY_BOOL: return N4M_DTYPE_BOOL;
    case NPY_FLOAT32: return N4M_DTYPE_F32;
    case NPY_FLOAT64: return N4M_DTYPE_F64;
    default: return N4M_DTYPE_UNKNOWN;
    }
}

/* In elements; 0 or less if a view cannot express it. */
static int64_t stride_of(PyArrayObject* array, int axis) {
    if (axis >= PyArray_NDIM(array) || PyArray_DIM(array, axis) <= 1) return 1;
    npy_intp bytes = PyArray_STRIDE(array, axis), width = PyArray_ITEMSIZE(array);
    if (bytes == width || PyArray_SIZE(array) == 0) return 1;
    return bytes % width ? 0 : bytes / width;
}

PyObject* nm_aim_view(n4m_matrix_view_t* view, PyObject* object) {
    PyArrayObject* array = (PyArrayObject*)object;
    int ndim = PyArray_Check(object) ? PyArray_NDIM(array) : 0;
    n4m_dtype_t dtype = ndim == 1 || ndim == 2 ? nm_dtype_of(array) : N4M_DTYPE_UNKNOWN;
    if (dtype == N4M_DTYPE_UNKNOWN)
        return PyErr_Format(PyExc_TypeError,
                            "expected a vector or matrix of native numbers, not %R", object);
    *view = (n4m_matrix_view_t){.data = PyArray_DATA(array),
                                .rows = PyArray_DIM(array, 0),
                                .cols = ndim == 2 ? PyArray_DIM(array, 1) : 1,
                                .row_stride = stride_of(array, 0),
                                .col_stride = stride_of(array, 1),
                                .dtype = dtype};
    if (view->row_stride > 0 && view->col_stride > 0) return Py_NewRef(object);
    PyObject* copy = PyArray_NewCopy(array, NPY_CORDER);
    PyObject* kept = copy ? nm_aim_view(view, copy) : NULL;
    Py_XDECREF(copy);
    return kept;
}

static PyObject* pack_views(PyObject* module, PyObject* arrays) {
    (void)module;
    PyObject* kept = PySequence_List(arrays);
    if (!kept) return NULL;
    Py_ssize_t count = PyList_Size(kept);
    PyObject* packed =
        PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(n4m_matrix_view_t));
    for (Py_ssize_t i = 0; packed && i < count; i++) {
        n4m_matrix_view_t* views = (n4m_matrix_view_t*)PyBytes_AsString(packed);
        PyObject* array = nm_aim_view(&views[i], PyList_GetItem(kept, i));
        if (!array || PyList_SetItem(kept, i, array) < 0) Py_CLEAR(packed);
    }
    PyObject* both = packed ? PyTuple_Pack(2, packed, kept) : NULL;
    Py_XDECREF(packed);
    Py_DECREF(kept);
    return both;
}

PyMethodDef nm_view_functions[] = {{"pack_views", pack_views, METH_O, NULL}, {0}};
