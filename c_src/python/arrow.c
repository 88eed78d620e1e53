/* The lifetimes of Arrow's structs. Each lives in a capsule that releases it, as in Arrow's own
 * protocol for Python. _native/arrow.py reads their fields. */
#include "python/extension.h"

#include "python/arrow_abi.h"

static void release_schema(PyObject* capsule) {
    struct ArrowSchema* schema = PyCapsule_GetPointer(capsule, "arrow_schema");
    if (schema->release) schema->release(schema);
    PyMem_Free(schema);
}

static void release_array(PyObject* capsule) {
    struct ArrowArray* array = PyCapsule_GetPointer(capsule, "arrow_array");
    if (array->release) array->release(array);
    PyMem_Free(array);
}

/* The stream's schema or its next array; None after the last array. */
static PyObject* fetch(PyObject* stream_capsule, bool is_schema) {
    struct ArrowArrayStream* stream = PyCapsule_GetPointer(stream_capsule, "arrow_array_stream");
    if (!stream) return NULL;
    if (!stream->release)
        return PyErr_Format(PyExc_ValueError, "the Arrow stream was already read");
    void* out = PyMem_Calloc(1, is_schema ? sizeof(struct ArrowSchema) : sizeof(struct ArrowArray));
    if (!out) return PyErr_NoMemory();
    PyObject* capsule = is_schema ? PyCapsule_New(out, "arrow_schema", release_schema)
                                  : PyCapsule_New(out, "arrow_array", release_array);
    if (!capsule) {
        PyMem_Free(out);
        return NULL;
    }
    /* The producer may run a query, on threads that need the GIL. */
    PyThreadState* released = PyEval_SaveThread();
    int error = is_schema ? stream->get_schema(stream, out) : stream->get_next(stream, out);
    PyEval_RestoreThread(released);
    if (!error && (is_schema || ((struct ArrowArray*)out)->release)) return capsule;
    Py_DECREF(capsule);
    if (!error) return Py_NewRef(Py_None);
    const char* reason = stream->get_last_error(stream);
    return PyErr_Format(PyExc_ValueError, "the Arrow stream failed: %s",
                        reason ? reason : strerror(error));
}

static PyObject* fetch_arrow_schema(PyObject* module, PyObject* stream) {
    (void)module;
    return fetch(stream, true);
}

static PyObject* fetch_arrow_array(PyObject* module, PyObject* stream) {
    (void)module;
    return fetch(stream, false);
}

static PyObject* borrow_bytes(PyObject* module, PyObject* arguments) {
    (void)module;
    PyObject* owner;
    unsigned long long address;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "OKn", &owner, &address, &size)) return NULL;
    if (!address && size > 0) return PyErr_Format(PyExc_ValueError, "an Arrow buffer is NULL");
    const void* data = address ? (const void*)(uintptr_t)address : "";
    PyObject* bytes = nm_array_over(owner, data, NPY_UINT8, 1, (npy_intp[]){size});
    if (bytes) PyArray_CLEARFLAGS((PyArrayObject*)bytes, NPY_ARRAY_WRITEABLE);
    return bytes;
}

PyMethodDef nm_arrow_functions[] = {
    {"fetch_arrow_schema", fetch_arrow_schema, METH_O, NULL},
    {"fetch_arrow_array", fetch_arrow_array, METH_O, NULL},
    {"borrow_bytes", borrow_bytes, METH_VARARGS, NULL},
    {0},
};
