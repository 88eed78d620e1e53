/* Walking Python's sequences. Python code may change one, so each fetch checks its index, and a
 * borrowed item is kept only while no Python code can run. */
#ifndef NM_PYTHON_OBJECTS_H
#define NM_PYTHON_OBJECTS_H

#include "python/extension.h"
#include "support/compiler.h"

/* The objects of a vocabulary or of shuffled ids lie scattered in memory. */
enum { OBJECTS_AHEAD = 16 };

/* A list, a tuple or a vector of objects. */
typedef struct {
    PyObject* source;
    PyObject* (*item)(PyObject* source, Py_ssize_t index); /* borrowed */
    Py_ssize_t n;
} Objects;

static inline PyObject* array_item(PyObject* source, Py_ssize_t index) {
    PyArrayObject* array = (PyArrayObject*)source;
    if (PyArray_NDIM(array) != 1 || index >= PyArray_DIM(array, 0))
        return PyErr_Format(PyExc_IndexError, "the array changed its shape while it was read");
    PyObject *object, *later;
    Py_ssize_t ahead = MIN(index + OBJECTS_AHEAD, PyArray_DIM(array, 0) - 1);
    memcpy((void*)&object, PyArray_GETPTR1(array, index), sizeof(PyObject*));
    memcpy((void*)&later, PyArray_GETPTR1(array, ahead), sizeof(PyObject*));
    PREFETCH(later);
    return object ? object : Py_None;
}

static inline bool open_objects(Objects* objects, PyObject* source) {
    PyArrayObject* array = (PyArrayObject*)source;
    if (PyList_Check(source))
        *objects = (Objects){source, PyList_GetItem, PyList_Size(source)};
    else if (PyTuple_Check(source))
        *objects = (Objects){source, PyTuple_GetItem, PyTuple_Size(source)};
    else if (PyArray_Check(source) && PyArray_ISOBJECT(array) && PyArray_NDIM(array) == 1)
        *objects = (Objects){source, array_item, PyArray_DIM(array, 0)};
    else
        return PyErr_Format(PyExc_TypeError, "expected a list, tuple or vector of objects, not %R",
                            Py_TYPE(source));
    return true;
}

static inline PyObject* new_vector(Py_ssize_t n, int type) {
    return PyArray_SimpleNew(1, (npy_intp[]){n}, type);
}

#endif
