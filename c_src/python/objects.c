/* Python objects as integers.
 *
 * A dict decides which objects are equal, but takes 30 ns or more for each. So the library first
 * numbers what it can: objects by address, if they repeat, and strings by their bytes. The dict
 * then sees one object of each number, and none if all are strings.
 */
#include "python/objects.h"

enum {
    ABSENT = -1,
    MOST_PARTS = 8,
    SAMPLE = 1024,
    SAMPLE_SLOTS = 4 * SAMPLE + 1,
    ITEMS_PER_SIGNAL_CHECK = 1 << 12,
};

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
static Py_ssize_t find_strings(const Objects* objects, n4m_string_t* strings, bool stops_at_other) {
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
        } else if (stops_at_other) {
            break;
        }
        strings[i] = (n4m_string_t){bytes, (size_t)size};
    }
    return found;
}

/* Clears the exception if it says that a string has no UTF-8. */
static bool forgive_surrogate(void) {
    bool is_surrogate = PyErr_ExceptionMatches(PyExc_UnicodeEncodeError);
    if (is_surrogate) PyErr_Clear();
    return is_surrogate;
}

static PyObject* encode_by_value(const Objects* objects) {
    n4m_string_t* strings = PyMem_New(n4m_string_t, (size_t)objects->n);
    if (!strings) return PyErr_NoMemory();
    Py_ssize_t found = find_strings(objects, strings, false);
    if (found < 0 && forgive_surrogate()) { /* the dict takes everything */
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

/* Returns false, perhaps with no exception, unless each object is a tuple with that many parts. */
static bool copy_parts(const Objects* objects, PyObject** const* fields, Py_ssize_t parts) {
    for (Py_ssize_t i = 0; i < objects->n; i++) {
        PyObject* tuple = objects->item(objects->source, i);
        if (!tuple || !PyTuple_CheckExact(tuple) || Py_SIZE(tuple) != parts) return false;
        for (Py_ssize_t k = 0; k < parts; k++) fields[k][i] = Py_NewRef(PyTuple_GetItem(tuple, k));
    }
    return true;
}

static PyObject* split_tuples(PyObject* module, PyObject* source) {
    (void)module;
    Objects objects;
    if (!open_objects(&objects, source)) return NULL;
    PyObject* first = objects.n ? objects.item(source, 0) : Py_None;
    Py_ssize_t parts = PyTuple_CheckExact(first) ? Py_SIZE(first) : 0;
    if (parts < 1 || parts > MOST_PARTS || has_shared_objects(&objects)) return Py_NewRef(Py_None);
    PyObject** fields[MOST_PARTS];
    PyObject* vectors = PyList_New(parts);
    for (Py_ssize_t k = 0; vectors && k < parts; k++) {
        PyObject* vector = new_vector(objects.n, NPY_OBJECT);
        fields[k] = vector ? (PyObject**)PyArray_DATA((PyArrayObject*)vector) : NULL;
        if (!vector || PyList_SetItem(vectors, k, vector) < 0) Py_CLEAR(vectors);
    }
    if (vectors && copy_parts(&objects, fields, parts)) return vectors;
    Py_XDECREF(vectors);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/* Several sequences as one, which spares a copy that would touch every object twice more. */
static PyObject* encode_strings(PyObject* module, PyObject* const* sources, Py_ssize_t count) {
    (void)module;
    Objects objects;
    Py_ssize_t n = 0;
    for (Py_ssize_t k = 0; k < count; k++) {
        if (!open_objects(&objects, sources[k])) return NULL;
        n += objects.n;
    }
    n4m_string_t* strings = PyMem_New(n4m_string_t, (size_t)n);
    if (!strings) return PyErr_NoMemory();
    Py_ssize_t done = 0, k = 0;
    for (; k < count && open_objects(&objects, sources[k]); k++, done += objects.n)
        if (find_strings(&objects, strings + done, true) != objects.n) break;
    PyObject* encoding = NULL;
    if (k == count)
        encoding = nm_take_encoding(nm_encode_strings(strings, n));
    else if (!PyErr_Occurred() || forgive_surrogate())
        encoding = Py_NewRef(Py_None);
    PyMem_Free(strings);
    return encoding;
}

PyMethodDef nm_object_functions[] = {
    {"encode_objects", encode_objects, METH_O, NULL},
    {"split_tuples", split_tuples, METH_O, NULL},
    FASTCALL(encode_strings),
    {0},
};
