/* Passes over a sequence that look only at each object's type, and at integers' values. */
#include "python/objects.h"

/* Runs no Python code. False, with no exception, for anything but a plain integer that fits. */
static bool read_integer(PyObject* object, int64_t* value) {
    if (!PyLong_CheckExact(object)) {
        bool is_subclass = PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_HEAPTYPE;
        if (is_subclass || !PyArray_IsScalar(object, Integer) ||
            PyArray_IsScalar(object, Timedelta))
            return false;
    }
    int overflow;
    *value = PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow;
}

static PyObject* pack_integers(PyObject* module, PyObject* source) {
    (void)module;
    Objects objects;
    PyObject* packed = open_objects(&objects, source) ? new_vector(objects.n, NPY_INT64) : NULL;
    if (!packed) return NULL;
    int64_t* integers = PyArray_DATA((PyArrayObject*)packed);
    Py_ssize_t read = 0;
    for (; read < objects.n; read++) {
        PyObject* object = objects.item(source, read);
        if (!object || !read_integer(object, &integers[read])) break;
    }
    if (read == objects.n && !PyErr_Occurred()) return packed;
    Py_DECREF(packed);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject* pack_strings(PyObject* module, PyObject* source) {
    (void)module;
    Objects objects;
    PyObject* packed = open_objects(&objects, source) ? new_vector(objects.n, NPY_OBJECT) : NULL;
    if (!packed) return NULL;
    PyObject** strings = (PyObject**)PyArray_DATA((PyArrayObject*)packed); /* they start as NULL */
    for (Py_ssize_t i = 0; i < objects.n; i++) {
        PyObject* object = objects.item(source, i);
        if (!object || !PyUnicode_CheckExact(object)) {
            Py_DECREF(packed);
            return object ? Py_NewRef(Py_None) : NULL;
        }
        strings[i] = Py_NewRef(object);
    }
    return packed;
}

static PyObject* types_of(PyObject* module, PyObject* source) {
    (void)module;
    Objects objects;
    PyObject* types = open_objects(&objects, source) ? PySet_New(NULL) : NULL;
    const PyTypeObject* latest[2] = {NULL, NULL}; /* two, as labels often alternate with None */
    for (Py_ssize_t i = 0; types && i < objects.n; i++) {
        PyObject* object = objects.item(source, i);
        if (object && (Py_TYPE(object) == latest[0] || Py_TYPE(object) == latest[1])) continue;
        latest[1] = latest[0];
        latest[0] = object ? Py_TYPE(object) : NULL;
        if (!object || PySet_Add(types, (PyObject*)Py_TYPE(object)) < 0) Py_CLEAR(types);
    }
    return types;
}

PyMethodDef nm_packing_functions[] = {
    {"pack_integers", pack_integers, METH_O, NULL},
    {"pack_strings", pack_strings, METH_O, NULL},
    {"types_of", types_of, METH_O, NULL},
    {0},
};
