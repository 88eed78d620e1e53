/* Adds the helpers to the module that cffi makes. */
#define NM_IMPORTS_NUMPY
#include "python/extension.h"

/* cffi's entry point, which generate_ffi.py renames. */
PyObject* nm_init_cffi(void);

PyMODINIT_FUNC PyInit__extension(void) {
    PyMethodDef* const helpers[] = {nm_context_functions, nm_handle_functions, nm_view_functions,
                                    nm_result_functions,  nm_score_functions,  nm_object_functions,
                                    nm_packing_functions, nm_string_functions, nm_arrow_functions};
    if (PyArray_ImportNumPyAPI() < 0) return NULL;
    PyObject* module = nm_init_cffi();
    for (size_t i = 0; module && i < sizeof helpers / sizeof helpers[0]; i++)
        if (PyModule_AddFunctions(module, helpers[i]) < 0) Py_CLEAR(module);
    if (module && PyModule_AddStringConstant(module, "LIBRARY_NAME", NM_LIBRARY_NAME) < 0)
        Py_CLEAR(module);
    return module;
}
