/* Python objects as integers. */
#include "python/extension.h"

static PyObject* new_vector(Py_ssize_t n, int type) {
    return PyArray_SimpleNew(1, (npy_intp[]){n}, type);
}

static bool number_by_dict(PyObject* objects, PyObject* known, int32_t* codes, int64_t* first) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(objects); i++) {
        PyObject* object = PyTuple_GetItem(objects, i);
        PyObject* code = PyDict_GetItemWithError(known, object);
        if (PyErr_Occurred() || PyErr_CheckSignals() < 0) return false;
        if (code) {
            codes[i] = (int32_t)PyLong_AsLong(code);
            continue;
        }
        codes[i] = (int32_t)PyDict_Size(known);
        first[codes[i]] = i;
        code = PyLong_FromLong(codes[i]);
        bool is_added = code && PyDict_SetItem(known, object, code) == 0;
        Py_XDECREF(code);
        if (!is_added) return false;
    }
    return true;
}

static PyObject* encode_objects(PyObject* module, PyObject* values) {
    (void)module;
    PyObject* objects = PySequence_Tuple(values);
    PyObject* known = objects ? PyDict_New() : NULL;
    PyObject* codes = known ? new_vector(PyTuple_Size(objects), NPY_INT32) : NULL;
    PyObject* first = codes ? new_vector(PyTuple_Size(objects), NPY_INT64) : NULL;
    PyObject* both = NULL;
    if (first && number_by_dict(objects, known, PyArray_DATA((PyArrayObject*)codes),
                                PyArray_DATA((PyArrayObject*)first)))
        both = Py_BuildValue("ON", codes, PySequence_GetSlice(first, 0, PyDict_Size(known)));
    Py_XDECREF(first);
    Py_XDECREF(codes);
    Py_XDECREF(known);
    Py_XDECREF(objects);
    return both;
}

/* Runs no Python code. False, with no exception, for anything but a plain integer that fits. */
static bool read_integer(PyObject* object, int64_t* value) {
    if (!PyLong_CheckExact(object) && !(PyArray_IsScalar(object, Integer) &&
                                        !(PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_HEAPTYPE) &&
                                        !PyArray_IsScalar(object, Timedelta)))
        return false;
    int overflow;
    *value = PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow;
}

static PyObject* pack_integers(PyObject* module, PyObject* values) {
    (void)module;
    bool is_list = PyList_Check(values);
    PyObject* (*item)(PyObject*, Py_ssize_t) = is_list ? PyList_GetItem : PyTuple_GetItem;
    Py_ssize_t n = is_list ? PyList_Size(values) : PyTuple_Size(values);
    PyObject* packed = n < 0 ? NULL : new_vector(n, NPY_INT64);
    if (!packed) return NULL;
    int64_t* integers = PyArray_DATA((PyArrayObject*)packed);
    Py_ssize_t read = 0;
    for (; read < n; read++) {
        PyObject* object = item(values, read);
        if (!object || !read_integer(object, &integers[read])) break;
    }
    if (read == n && !PyErr_Occurred()) return packed;
    Py_DECREF(packed);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

PyMethodDef nm_object_functions[] = {
    {"encode_objects", encode_objects, METH_O, NULL},
    {"pack_integers", pack_integers, METH_O, NULL},
    {0},
};
