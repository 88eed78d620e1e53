/* The library's handles, in capsules that destroy them. */
#include "python/extension.h"

static void destroy_config(PyObject* capsule) {
    n4m_config_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static void destroy_table(PyObject* capsule) {
    n4m_contingency_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject* new_config(PyObject* module, PyObject* unused) {
    (void)module, (void)unused;
    n4m_config_t* config;
    if (!nm_check(n4m_config_create(&config), NULL)) return NULL;
    PyObject* capsule = PyCapsule_New(config, NULL, destroy_config);
    if (!capsule) n4m_config_destroy(config);
    return capsule;
}

static PyObject* new_table(PyObject* module, PyObject* unused) {
    (void)module, (void)unused;
    n4m_contingency_t* table;
    if (!nm_check(n4m_contingency_create(&table), NULL)) return NULL;
    PyObject* capsule = PyCapsule_New(table, NULL, destroy_table);
    if (!capsule) n4m_contingency_destroy(table);
    return capsule;
}

static PyObject* capsule_address(PyObject* module, PyObject* arguments) {
    (void)module;
    PyObject* capsule;
    const char* name = NULL;
    if (!PyArg_ParseTuple(arguments, "O|s", &capsule, &name)) return NULL;
    void* pointer = PyCapsule_GetPointer(capsule, name);
    return pointer ? PyLong_FromVoidPtr(pointer) : NULL;
}

PyMethodDef nm_handle_functions[] = {
    {"new_config", new_config, METH_NOARGS, NULL},
    {"new_table", new_table, METH_NOARGS, NULL},
    {"capsule_address", capsule_address, METH_VARARGS, NULL},
    {0},
};
