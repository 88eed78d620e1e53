/* The library's results as dicts. Their arrays share the result's memory, and keep it alive. */
#include "python/extension.h"

PyObject* nm_array_over(PyObject* owner, const void* data, int type, int ndim,
                        const npy_intp* shape) {
    PyObject* array = PyArray_SimpleNewFromData(ndim, shape, type, (void*)data);
    if (array && PyArray_SetBaseObject((PyArrayObject*)array, Py_NewRef(owner)) < 0)
        Py_CLEAR(array);
    return array;
}

static PyObject* read_entry(PyObject* owner, const n4m_method_result_t* result, const char* name,
                            int32_t kind) {
    if (kind == N4M_RESULT_SCALAR) {
        double value;
        if (!nm_check(n4m_method_result_get_scalar(result, name, &value), NULL)) return NULL;
        return PyFloat_FromDouble(value);
    }
    if (kind == N4M_RESULT_INT_VECTOR) {
        const int32_t* data;
        int32_t n;
        if (!nm_check(n4m_method_result_get_int_vector(result, name, &data, &n), NULL)) return NULL;
        return nm_array_over(owner, data, NPY_INT32, 1, (npy_intp[]){n});
    }
    int64_t rows, cols;
    if (kind == N4M_RESULT_INT64_VECTOR) {
        const int64_t* data;
        if (!nm_check(n4m_method_result_get_int64_vector(result, name, &data, &rows), NULL))
            return NULL;
        return nm_array_over(owner, data, NPY_INT64, 1, (npy_intp[]){(npy_intp)rows});
    }
    const double* data;
    if (!nm_check(n4m_method_result_get_double_matrix(result, name, &data, &rows, &cols), NULL))
        return NULL;
    return nm_array_over(owner, data, NPY_FLOAT64, 2, (npy_intp[]){(npy_intp)rows, (npy_intp)cols});
}

static bool add_entry(PyObject* entries, PyObject* owner, const n4m_method_result_t* result,
                      int32_t index) {
    const char* name;
    int32_t kind;
    if (!nm_check(n4m_method_result_entry(result, index, &name, &kind), NULL)) return false;
    PyObject* value = read_entry(owner, result, name, kind);
    bool is_added = value && PyDict_SetItemString(entries, name, value) == 0;
    Py_XDECREF(value);
    return is_added;
}

static void destroy_result(PyObject* owner) {
    n4m_method_result_destroy(PyCapsule_GetPointer(owner, NULL));
}

PyObject* nm_take_entries(n4m_method_result_t* result) {
    PyObject* owner = PyCapsule_New(result, NULL, destroy_result);
    if (!owner) {
        n4m_method_result_destroy(result);
        return NULL;
    }
    int32_t count = 0;
    bool is_counted = nm_check(n4m_method_result_entry_count(result, &count), NULL);
    PyObject* entries = is_counted ? PyDict_New() : NULL;
    for (int32_t i = 0; entries && i < count; i++)
        if (!add_entry(entries, owner, result, i)) Py_CLEAR(entries);
    Py_DECREF(owner);
    return entries;
}

PyObject* nm_take_encoding(n4m_method_result_t* result) {
    PyObject* entries = result ? nm_take_entries(result) : NULL;
    if (!entries) return NULL;
    PyObject* encoding = Py_BuildValue("NN", PyMapping_GetItemString(entries, "codes"),
                                       PyMapping_GetItemString(entries, "first"));
    Py_DECREF(entries);
    return encoding;
}

static PyObject* take_result(PyObject* module, PyObject* address) {
    (void)module;
    n4m_method_result_t* result = PyLong_AsVoidPtr(address);
    if (result) return nm_take_entries(result);
    return PyErr_Occurred() ? NULL : PyDict_New();
}

PyMethodDef nm_result_functions[] = {{"take_result", take_result, METH_O, NULL}, {0}};
