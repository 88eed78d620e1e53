/* The helper that Python calls through cffi, which reads this file too. */
#ifndef NM_PYTHON_CONTEXT_H
#define NM_PYTHON_CONTEXT_H

#include <n4m/n4m.h>

/* A context with the package's thread limit, which stops a call when a signal handler raises.
 * NULL if there is no memory. It needs no GIL. */
n4m_context_t* nm_new_context(void);

#endif
