/* Strings between Python and the library. */
#include "python/extension.h"

n4m_method_result_t* nm_encode_strings(const n4m_string_t* strings, Py_ssize_t n) {
    n4m_text_chunk_t chunk = {.layout = N4M_TEXT_STRINGS, .n = n, .items = strings};
    n4m_method_result_t* result = NULL;
    Call call;
    if (!nm_begin_call(&call, false)) return NULL;
    n4m_status_t status = n4m_encode_text(call.context, &chunk, 1, &result);
    return nm_end_call(&call, status) ? result : NULL;
}

/* Missing strings are absent. */
static bool find_strings(PyArrayObject* array, npy_string_allocator* allocator,
                         n4m_string_t* strings) {
    const char* packed = PyArray_DATA(array);
    for (npy_intp i = 0; i < PyArray_DIM(array, 0); i++, packed += PyArray_STRIDE(array, 0)) {
        npy_static_string string = {0, NULL};
        int is_missing =
            NpyString_load(allocator, (const npy_packed_static_string*)packed, &string);
        if (is_missing < 0) {
            PyErr_SetString(PyExc_MemoryError, "NumPy could not load a string");
            return false;
        }
        strings[i] = is_missing ? (n4m_string_t){NULL, 0}
                                : (n4m_string_t){string.buf ? string.buf : "", string.size};
    }
    return true;
}

static PyObject* encode_string_array(PyObject* module, PyObject* object) {
    (void)module;
    PyArrayObject* array = (PyArrayObject*)object;
    if (!PyArray_Check(object) || PyArray_TYPE(array) != NPY_VSTRING || PyArray_NDIM(array) != 1)
        return PyErr_Format(PyExc_TypeError, "expected a StringDType vector, not %R", object);
    n4m_string_t* strings = PyMem_New(n4m_string_t, (size_t)PyArray_DIM(array, 0));
    if (!strings) return PyErr_NoMemory();
    npy_string_allocator* allocator =
        NpyString_acquire_allocator((PyArray_StringDTypeObject*)PyArray_DESCR(array));
    n4m_method_result_t* result = NULL;
    if (find_strings(array, allocator, strings))
        result = nm_encode_strings(strings, PyArray_DIM(array, 0));
    NpyString_release_allocator(allocator);
    PyMem_Free(strings);
    return nm_take_encoding(result);
}

static PyObject* to_python(n4m_string_t string, bool is_utf8) {
    if (!string.bytes) return Py_NewRef(Py_None);
    Py_ssize_t size = (Py_ssize_t)string.size;
    return is_utf8 ? PyUnicode_DecodeUTF8(string.bytes, size, NULL)
                   : PyBytes_FromStringAndSize(string.bytes, size);
}

static PyObject* list_strings(PyObject* module, PyObject* arguments) {
    (void)module;
    unsigned long long address;
    Py_ssize_t n;
    int is_utf8;
    if (!PyArg_ParseTuple(arguments, "Knp", &address, &n, &is_utf8)) return NULL;
    const n4m_string_t* strings = (const n4m_string_t*)(uintptr_t)address;
    PyObject* list = PyList_New(n);
    for (Py_ssize_t i = 0; list && i < n; i++) {
        PyObject* string = to_python(strings[i], is_utf8);
        if (!string || PyList_SetItem(list, i, string) < 0) Py_CLEAR(list);
    }
    return list;
}

PyMethodDef nm_string_functions[] = {
    {"encode_string_array", encode_string_array, METH_O, NULL},
    {"list_strings", list_strings, METH_VARARGS, NULL},
    {0},
};
