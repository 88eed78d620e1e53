/* Contexts that notice signals, and statuses as exceptions. */
#include "python/extension.h"

#include <stdatomic.h>

static _Atomic int32_t thread_limit;

/* What a signal handler raised during the call that is now ending. It cannot stay set while cffi
 * returns the status. */
static _Thread_local struct {
    PyObject *type, *value, *traceback;
} interruption;

static int32_t run_signal_handlers(void* unused) {
    (void)unused;
    PyGILState_STATE gil = PyGILState_Ensure();
    bool has_raised = PyErr_CheckSignals() < 0;
    if (has_raised) PyErr_Fetch(&interruption.type, &interruption.value, &interruption.traceback);
    PyGILState_Release(gil);
    return has_raised;
}

bool nm_check(n4m_status_t status, const char* message) {
    if (status == N4M_OK) return true;
    if (interruption.type) { /* even if one of the library's threads failed first */
        PyErr_Restore(interruption.type, interruption.value, interruption.traceback);
        interruption.type = NULL;
    } else {
        /* Unlike PyErr_SetString, this accepts a message that was cut inside a character. */
        PyErr_Format(status == N4M_ERR_OUT_OF_MEMORY ? PyExc_MemoryError : PyExc_ValueError, "%s",
                     message && *message ? message : n4m_status_to_string(status));
    }
    return false;
}

n4m_context_t* nm_new_context(void) {
    n4m_context_t* context = NULL;
    if (n4m_context_create(&context) || n4m_context_set_num_threads(context, thread_limit) ||
        n4m_context_set_progress(context, run_signal_handlers, NULL)) {
        n4m_context_destroy(context);
        return NULL;
    }
    return context;
}

/* One context is kept between calls, under the GIL, since a small score takes under a µs. */
static n4m_context_t* spare;

bool nm_begin_call(Call* call, bool releases_gil) {
    n4m_context_t* context = spare ? spare : nm_new_context();
    spare = NULL;
    /* These fail only for a context that could not be made. */
    if (n4m_context_set_num_threads(context, thread_limit) ||
        n4m_context_set_progress(context, releases_gil ? run_signal_handlers : NULL, NULL)) {
        PyErr_NoMemory();
        return false;
    }
    *call = (Call){context, releases_gil ? PyEval_SaveThread() : NULL};
    return true;
}

bool nm_end_call(const Call* call, n4m_status_t status) {
    if (call->released) PyEval_RestoreThread(call->released);
    bool is_ok = status == N4M_OK || nm_check(status, n4m_context_last_error(call->context));
    if (spare) n4m_context_destroy(spare);
    spare = call->context;
    return is_ok;
}

static PyObject* check(PyObject* module, PyObject* arguments) {
    (void)module;
    int status;
    const char* message = NULL;
    if (!PyArg_ParseTuple(arguments, "i|s", &status, &message)) return NULL;
    return nm_check((n4m_status_t)status, message) ? Py_NewRef(Py_None) : NULL;
}

static PyObject* set_num_threads(PyObject* module, PyObject* argument) {
    (void)module;
    int threads;
    if (!PyArg_Parse(argument, "i", &threads)) return NULL;
    thread_limit = threads;
    return Py_NewRef(Py_None);
}

PyMethodDef nm_context_functions[] = {
    {"check", check, METH_VARARGS, NULL},
    {"set_num_threads", set_num_threads, METH_O, NULL},
    {0},
};
