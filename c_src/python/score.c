/* The calls behind the commonest scores. They bypass cffi, through which a call takes 4 µs. */
#include "python/extension.h"

/* Fewer unweighted items take microseconds, while a busy thread that is given the GIL keeps it
 * for 5 ms. */
enum { FEWEST_TO_RELEASE_GIL = 1 << 14 };

enum { REFERENCE, PREDICTED, WEIGHTS };

/* What a Handle of _native/calls.py owns. */
static void* handle_of(PyObject* owner) {
    static PyObject* attribute;
    if (!attribute) attribute = PyUnicode_InternFromString("capsule");
    PyObject* capsule = attribute ? PyObject_GetAttr(owner, attribute) : NULL;
    void* handle = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    Py_XDECREF(capsule);
    return handle;
}

/* The reference, the prediction and any weights. */
typedef struct {
    n4m_matrix_view_t views[3];
    PyObject* kept[3];
    const n4m_matrix_view_t* weights;
    Call call;
} Rows;

static void release_rows(Rows* rows) {
    for (int i = REFERENCE; i <= WEIGHTS; i++) Py_XDECREF(rows->kept[i]);
}

static bool begin_rows(Rows* rows, PyObject* reference, PyObject* predicted, PyObject* weights) {
    PyObject* const arrays[] = {reference, predicted, weights};
    *rows = (Rows){.weights = weights == Py_None ? NULL : &rows->views[WEIGHTS]};
    bool is_ready = true;
    for (int i = REFERENCE; is_ready && i <= (rows->weights ? WEIGHTS : PREDICTED); i++) {
        rows->kept[i] = nm_aim_view(&rows->views[i], arrays[i]);
        is_ready = rows->kept[i] != NULL;
    }
    bool is_long = rows->weights || rows->views[REFERENCE].rows >= FEWEST_TO_RELEASE_GIL;
    if (is_ready && nm_begin_call(&rows->call, is_long)) return true;
    release_rows(rows);
    return false;
}

static bool end_rows(Rows* rows, n4m_status_t status) {
    bool is_ok = nm_end_call(&rows->call, status);
    release_rows(rows);
    return is_ok;
}

static PyObject* score_rows(PyObject* config, PyObject* measure, PyObject* reference,
                            PyObject* predicted, PyObject* weights) {
    const char* name = PyBytes_AsString(measure);
    const n4m_config_t* handle = name ? handle_of(config) : NULL;
    Rows rows;
    if (!handle || !begin_rows(&rows, reference, predicted, weights)) return NULL;
    double value;
    n4m_status_t status =
        n4m_preflight_score(rows.call.context, handle, name, &rows.views[REFERENCE],
                            &rows.views[PREDICTED], rows.weights, &value);
    return end_rows(&rows, status) ? PyFloat_FromDouble(value) : NULL;
}

static PyObject* score(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
    (void)module;
    if (!has_arguments(count, 5)) return NULL;
    return score_rows(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
}

static PyObject* update_table(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
    (void)module;
    n4m_contingency_t* table = has_arguments(count, 4) ? handle_of(arguments[0]) : NULL;
    Rows rows;
    if (!table || !begin_rows(&rows, arguments[1], arguments[2], arguments[3])) return NULL;
    n4m_status_t status = n4m_contingency_update(rows.call.context, table, &rows.views[REFERENCE],
                                                 &rows.views[PREDICTED], rows.weights);
    return end_rows(&rows, status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject* score_table(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
    (void)module;
    const n4m_config_t* config = has_arguments(count, 2) ? handle_of(arguments[0]) : NULL;
    const n4m_contingency_t* table = config ? handle_of(arguments[1]) : NULL;
    Call call;
    if (!table || !nm_begin_call(&call, true)) return NULL;
    n4m_method_result_t* result = NULL;
    n4m_status_t status = n4m_preflight_compare(call.context, config, table, &result);
    return nm_end_call(&call, status) ? nm_take_entries(result) : NULL;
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
    return score_rows(arguments[3], arguments[0], arrays[REFERENCE], arrays[PREDICTED], Py_None);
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
    FASTCALL(update_table),
    FASTCALL(score_table),
    {"label_range", label_range, METH_O, NULL},
    {0},
};
