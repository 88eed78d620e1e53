/* Holding a test to the instruction set that its one argument names; by default the baseline. */
#ifndef TEST_ISA_H
#define TEST_ISA_H

#include "support/handles.h"

/* Ends the program as skipped if this CPU or build lacks that set. */
static inline void use_instruction_set(int argc, char** argv) {
    const char* name = argc > 1 ? argv[1] : "baseline";
    CHECK(!strcmp(name, "baseline") || !strcmp(name, "avx2") || !strcmp(name, "avx512"));
    EQUAL(0, setenv("N4M_METRICS_ISA", name, 1));
    if (strstr(n4m_get_build_info(), name)) return;
    CHECK(argc > 1);
    exit(SKIPPED);
}

#endif
