/* Invariants, checked only in a build with N4M_METRICS_DEVELOPMENT. Elsewhere they are compiled
 * and never run. None may depend on the caller's labels staying as they are during a call. */
#ifndef NM_ASSERT_H
#define NM_ASSERT_H

#if defined(N4M_METRICS_DEVELOPMENT)
#include <assert.h>
enum { DEVELOPMENT = 1 };
#define ASSERT(condition) assert(condition)
#else
enum { DEVELOPMENT = 0 };
#define ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
