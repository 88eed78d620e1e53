/* The calls behind one score. They bypass cffi, whose call costs more than scoring 200 items. */
#include "python/extension.h"

/* Fewer unweighted items take microseconds, while a busy thread that is given the GIL keeps it
 * for 5 ms. */
enum { FEWEST_TO_RELEASE_GIL = 1 << 14 };

enum { REFERENCE, PREDICTED, WEIGHTS };

static const n4m_config_t* handle_of(PyObject* config) {
    static PyObject* attribute;
    if (!attribute) attribute = PyUnicode_InternFromString("address");
    PyObject* address = attribute ? PyObject_GetAttr(config, attribute) : NULL;
    const n4m_config_t* handle = address ? PyLong_AsVoidPtr(address) : NULL;
    Py_XDECREF(address);
    return handle;
}

static PyObject* score_views(PyObject* config, PyObject* measure, const n4m_matrix_view_t* views,
                             bool is_weighted) {
    const char* name = PyBytes_AsString(measure);
    const n4m_config_t* handle = name ? handle_of(config) : NULL;
    bool is_long = is_weighted || views[REFERENCE].rows >= FEWEST_TO_RELEASE_GIL;
    Call call;
    if (!handle || !nm_begin_call(&call, is_long)) return NULL;
    double value;
    n4m_status_t status =
        n4m_preflight_score(call.context, handle, name, &views[REFERENCE], &views[PREDICTED],
                            is_weighted ? &views[WEIGHTS] : NULL, &value);
    return nm_end_call(&call, status) ? PyFloat_FromDouble(value) : NULL;
}

static PyObject* score_arrays(PyObject* config, PyObject* measure, PyObject* const* arrays,
                              bool is_weighted) {
    n4m_matrix_view_t views[3];
    PyObject* kept[3];
    int count = is_weighted ? 3 : 2, aimed = 0;
    for (; aimed < count; aimed++) {
        kept[aimed] = nm_aim_view(&views[aimed], arrays[aimed]);
        if (!kept[aimed]) break;
    }
    PyObject* value = aimed == count ? score_views(config, measure, views, is_weighted) : NULL;
    for (int i = 0; i < aimed; i++) Py_DECREF(kept[i]);
    return value;
}

static PyObject* score(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
    (void)module;
    if (!has_arguments(count, 5)) return NULL;
    PyObject* const* arrays = arguments + 2;
    return score_arrays(arguments[0], arguments[1], arrays, arrays[WEIGHTS] != Py_None);
}

/* The length of a plain vector of bools or of integers that fit int64_t; otherwise -1. */
static npy_intp plain_length(PyObject* object) {
    PyArrayObject* array = (PyArrayObject*)object;
    bool is_plain = PyArray_CheckExact(object) && PyArray_NDIM(array) == 1 &&
                    (PyArray_ISINTEGER(array) || PyArray_ISBOOL(array)) &&
                    PyArray_ISNOTSWAPPED(array) && nm_dtype_of(array) != N4M_DTYPE_U64;
    return is_plain ? PyArray_DIM(array, 0) : -1;
}

static PyObject* score_plain(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
    (void)module;
    if (!has_arguments(count, 4)) return NULL;
    PyObject* const* arrays = arguments + 1;
    npy_intp n = plain_length(arrays[REFERENCE]);
    if (n < 0 || n != plain_length(arrays[PREDICTED])) return Py_NewRef(Py_None);
    return score_arrays(arguments[3], arguments[0], arrays, false);
}

static PyObject* label_range(PyObject* module, PyObject* labels) {
    (void)module;
    n4m_matrix_view_t view;
    PyObject* kept = nm_aim_view(&view, labels);
    PyObject* range = NULL;
    Call call;
    int64_t lowest, highest;
    if (kept && nm_begin_call(&call, view.rows >= FEWEST_TO_RELEASE_GIL) &&
        nm_end_call(&call, n4m_labels_range(call.context, &view, &lowest, &highest)))
        range = Py_BuildValue("LL", (long long)lowest, (long long)highest);
    Py_XDECREF(kept);
    return range;
}

PyMethodDef nm_score_functions[] = {
    FASTCALL(score),
    FASTCALL(score_plain),
    {"label_range", label_range, METH_O, NULL},
    {0},
};
