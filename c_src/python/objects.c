/* Python objects as integers.
 *
 * A dict decides which objects are equal, but takes 30 ns or more for each. So the library first
 * numbers what it can: objects by address, if they repeat, and strings by their bytes. The dict
 * then sees one object of each number, and none if all are strings.
 *
 * Hashing an object may run code that changes the list. So each item is fetched afresh with a
 * check of its index, and borrowed pointers are kept only while no Python code can run.
 */
#include "python/extension.h"

enum {
    ABSENT = -1,
    SAMPLE = 1024,
    SAMPLE_SLOTS = 4 * SAMPLE + 1,
    ITEMS_PER_SIGNAL_CHECK = 1 << 12,
};

/* A list, a tuple or a vector of objects. */
typedef struct {
    PyObject* source;
    PyObject* (*item)(PyObject* source, Py_ssize_t index); /* borrowed */
    Py_ssize_t n;
} Objects;

static PyObject* array_item(PyObject* source, Py_ssize_t index) {
    PyArrayObject* array = (PyArrayObject*)source;
    if (PyArray_NDIM(array) != 1 || index >= PyArray_DIM(array, 0))
        return PyErr_Format(PyExc_IndexError, "the array changed its shape while it was read");
    PyObject* object;
    memcpy((void*)&object, PyArray_GETPTR1(array, index), sizeof(PyObject*));
    return object ? object : Py_None;
}

static bool open_objects(Objects* objects, PyObject* source) {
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

static PyObject* new_vector(Py_ssize_t n, int type) {
    return PyArray_SimpleNew(1, (npy_intp[]){n}, type);
}

/* The parts of a tuple (codes, first). */

static int32_t* codes_of(PyObject* encoding) {
    return PyArray_DATA((PyArrayObject*)PyTuple_GetItem(encoding, 0));
}

static int64_t* first_of(PyObject* encoding) {
    return PyArray_DATA((PyArrayObject*)PyTuple_GetItem(encoding, 1));
}

static Py_ssize_t count_of(PyObject* encoding) {
    return PyArray_DIM((PyArrayObject*)PyTuple_GetItem(encoding, 1), 0);
}

/* ---- By dict ---- */

typedef struct {
    PyObject* known; /* from object to code */
    int32_t count;
    int64_t* first;
} Numbering;

static bool number_object(Numbering* numbering, const Objects* objects, Py_ssize_t i,
                          int32_t* code) {
    PyObject* object = Py_XNewRef(objects->item(objects->source, i));
    if (!object) return false;
    PyObject* found = PyDict_GetItemWithError(numbering->known, object);
    bool is_numbered = found != NULL;
    if (found) {
        *code = (int32_t)PyLong_AsLong(found);
    } else if (!PyErr_Occurred()) {
        *code = numbering->count++;
        numbering->first[*code] = i;
        PyObject* value = PyLong_FromLong(*code);
        is_numbered = value && PyDict_SetItem(numbering->known, object, value) == 0;
        Py_XDECREF(value);
    }
    Py_DECREF(object);
    return is_numbered;
}

/* A string that has come before takes the code that its first item now has. */
static bool renumber(Numbering* numbering, const Objects* objects, PyObject* strings) {
    int32_t* codes = codes_of(strings);
    const int64_t* first = first_of(strings);
    for (Py_ssize_t i = 0; i < objects->n; i++) {
        if (i % ITEMS_PER_SIGNAL_CHECK == 0 && PyErr_CheckSignals() < 0) return false;
        if (codes[i] != ABSENT && first[codes[i]] < i)
            codes[i] = codes[first[codes[i]]];
        else if (!number_object(numbering, objects, i, &codes[i]))
            return false;
    }
    return true;
}

/* Completes an encoding of the strings, in which other objects are absent. One of those, such as
 * a numpy.str_, may still equal a string. */
static PyObject* encode_by_dict(const Objects* objects, PyObject* strings) {
    PyObject* first = new_vector(objects->n, NPY_INT64);
    if (!first) return NULL;
    Numbering numbering = {PyDict_New(), 0, PyArray_DATA((PyArrayObject*)first)};
    PyObject* encoding = NULL;
    if (numbering.known && renumber(&numbering, objects, strings))
        encoding = Py_BuildValue("ON", PyTuple_GetItem(strings, 0),
                                 PySequence_GetSlice(first, 0, numbering.count));
    Py_XDECREF(numbering.known);
    Py_DECREF(first);
    return encoding;
}

/* ---- By text ---- */

/* Finds each str's UTF-8, and leaves other objects absent. Returns how many it found, or -1. */
static Py_ssize_t find_strings(const Objects* objects, n4m_string_t* strings) {
    const Objects own = *objects;
    Py_ssize_t found = 0;
    for (Py_ssize_t i = 0; i < own.n; i++) {
        PyObject* object = own.item(own.source, i);
        if (!object) return -1;
        Py_ssize_t size = 0;
        const char* bytes = NULL;
        if (PyUnicode_CheckExact(object)) {
            bytes = PyUnicode_AsUTF8AndSize(object, &size);
            if (!bytes) return -1;
            found++;
        }
        strings[i] = (n4m_string_t){bytes, (size_t)size};
    }
    return found;
}

static PyObject* encode_by_value(const Objects* objects) {
    n4m_string_t* strings = PyMem_New(n4m_string_t, (size_t)objects->n);
    if (!strings) return PyErr_NoMemory();
    Py_ssize_t found = find_strings(objects, strings);
    if (found < 0 && PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) {
        PyErr_Clear(); /* a lone surrogate has no UTF-8, so the dict takes everything */
        memset(strings, 0, (size_t)objects->n * sizeof *strings);
        found = 0;
    }
    PyObject* of_strings =
        found < 0 ? NULL : nm_take_encoding(nm_encode_strings(strings, objects->n));
    PyMem_Free(strings);
    if (!of_strings || found == objects->n) return of_strings;
    PyObject* encoding = encode_by_dict(objects, of_strings);
    Py_DECREF(of_strings);
    return encoding;
}

/* ---- By address ---- */

/* Whether a quarter of a sample repeats. Addresses take 1 ns each, and values 5 or more. */
static bool has_shared_objects(const Objects* objects) {
    if (objects->n < SAMPLE / 8) return false;
    const void* seen[SAMPLE_SLOTS] = {0};
    int sampled = 0, repeats = 0;
    for (Py_ssize_t i = 0; i < objects->n; i += (objects->n / SAMPLE) | 1, sampled++) {
        const void* object = objects->item(objects->source, i);
        const void** slot = &seen[(uintptr_t)object % SAMPLE_SLOTS];
        repeats += *slot == object;
        *slot = object;
    }
    return 4 * repeats > sampled;
}

static PyObject* encode_addresses(const Objects* objects) {
    n4m_matrix_view_t view = {.rows = objects->n,
                              .cols = 1,
                              .row_stride = 1,
                              .col_stride = 1,
                              .dtype = sizeof(void*) == 8 ? N4M_DTYPE_I64 : N4M_DTYPE_I32};
    PyArrayObject* array = (PyArrayObject*)objects->source;
    void** copy = NULL;
    if (PyArray_Check(objects->source) && PyArray_IS_C_CONTIGUOUS(array)) {
        view.data = PyArray_DATA(array);
    } else {
        view.data = (void*)(copy = PyMem_New(void*, (size_t)objects->n));
        if (!copy) return PyErr_NoMemory();
        for (Py_ssize_t i = 0; i < objects->n; i++) copy[i] = objects->item(objects->source, i);
    }
    n4m_method_result_t* result = NULL;
    Call call;
    if (nm_begin_call(&call, false))
        nm_end_call(&call, n4m_encode_integers(call.context, &view, &result));
    PyMem_Free((void*)copy);
    return nm_take_encoding(result);
}

static PyObject* first_objects(const Objects* objects, PyObject* encoding) {
    const int64_t* first = first_of(encoding);
    Py_ssize_t count = count_of(encoding);
    PyObject* chosen = PyTuple_New(count);
    for (Py_ssize_t code = 0; chosen && code < count; code++) {
        PyObject* object = Py_XNewRef(objects->item(objects->source, (Py_ssize_t)first[code]));
        if (!object || PyTuple_SetItem(chosen, code, object) < 0) Py_CLEAR(chosen);
    }
    return chosen;
}

/* `inner` numbers the codes of `outer`. Both are changed. */
static PyObject* compose(PyObject* outer, PyObject* inner, Py_ssize_t n) {
    if (count_of(inner) == count_of(outer)) return Py_NewRef(outer);
    int32_t *codes = codes_of(outer), *merged = codes_of(inner);
    int64_t *first = first_of(inner), *items = first_of(outer);
    for (Py_ssize_t i = 0; i < n; i++) codes[i] = merged[codes[i]];
    for (Py_ssize_t code = count_of(inner); code-- > 0;) first[code] = items[first[code]];
    return PyTuple_Pack(2, PyTuple_GetItem(outer, 0), PyTuple_GetItem(inner, 1));
}

static PyObject* encode_by_address(const Objects* objects) {
    PyObject* outer = encode_addresses(objects);
    PyObject* chosen = outer ? first_objects(objects, outer) : NULL;
    Objects distinct;
    PyObject* inner = chosen && open_objects(&distinct, chosen) ? encode_by_value(&distinct) : NULL;
    PyObject* encoding = inner ? compose(outer, inner, objects->n) : NULL;
    Py_XDECREF(inner);
    Py_XDECREF(chosen);
    Py_XDECREF(outer);
    return encoding;
}

static PyObject* encode_objects(PyObject* module, PyObject* source) {
    (void)module;
    Objects objects;
    if (!open_objects(&objects, source)) return NULL;
    return has_shared_objects(&objects) ? encode_by_address(&objects) : encode_by_value(&objects);
}

/* ---- Integers ---- */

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

PyMethodDef nm_object_functions[] = {
    {"encode_objects", encode_objects, METH_O, NULL},
    {"pack_integers", pack_integers, METH_O, NULL},
    {0},
};
