/* What the library says about itself: versions, and the names of its status codes. */
#include "api/api.h"

const char* n4m_status_to_string(n4m_status_t status) {
    static const char* const names[] = {
        "ok",
        "invalid argument",
        "null pointer",
        "shape mismatch",
        "dtype mismatch",
        "stride invalid",
        "model not fitted",
        "numerical failure",
        "convergence failed",
        "out of memory",
        "unsupported operation",
        "not implemented",
        "abi mismatch",
        "io error",
        "corrupt buffer",
        "version incompatible",
        "backend unavailable",
        "cancelled",
    };
    if ((unsigned)status < LENGTH_OF(names)) return names[status];
    return status == N4M_ERR_INTERNAL ? "internal error" : "unknown status";
}

uint32_t n4m_get_abi_version_major(void) { return N4M_ABI_VERSION_MAJOR; }

uint32_t n4m_get_abi_version_minor(void) { return N4M_ABI_VERSION_MINOR; }

uint32_t n4m_get_abi_version_patch(void) { return N4M_ABI_VERSION_PATCH; }

uint32_t n4m_get_abi_version_int(void) {
    return N4M_ABI_VERSION_MAJOR * 10000 + N4M_ABI_VERSION_MINOR * 100 + N4M_ABI_VERSION_PATCH;
}

#define VERSION "0.2.0" /* the builds and the Python package read it from here */

const char* n4m_get_version_string(void) { return VERSION "+abi.2.20.0"; }

const char* n4m_get_build_info(void) {
    static const char* const texts[] = {
        [ISA_BASELINE] = "n4m-metrics " VERSION ", instruction set: baseline",
        [ISA_AVX2] = "n4m-metrics " VERSION ", instruction set: avx2",
        [ISA_AVX512] = "n4m-metrics " VERSION ", instruction set: avx512",
    };
    return texts[nm_best_isa()];
}

n4m_status_t n4m_check_abi_compatibility(uint32_t major, uint32_t minor) {
    if (major != N4M_ABI_VERSION_MAJOR) return N4M_ERR_ABI_MISMATCH;
    return minor > N4M_ABI_VERSION_MINOR ? N4M_ERR_VERSION_INCOMPATIBLE : N4M_OK;
}
