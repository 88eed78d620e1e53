/* Contexts that are held to one instruction set. */
#ifndef TEST_ISA_H
#define TEST_ISA_H

#include "support/handles.h"

enum { ISA_COUNT = 3 };

/* A set that the CPU lacks gives the widest that it has. */
static inline n4m_context_t* new_context_for_isa(int isa, int32_t threads) {
    static const char* const names[ISA_COUNT] = {"baseline", "avx2", NULL};
    EQUAL(0, names[isa] ? setenv("N4M_METRICS_ISA", names[isa], 1) : unsetenv("N4M_METRICS_ISA"));
    if (isa == 0) CHECK(strstr(n4m_get_build_info(), "baseline"));
    if (isa == 1) CHECK(!strstr(n4m_get_build_info(), "avx512"));
    return new_context(threads);
}

#endif
