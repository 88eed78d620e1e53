/* Compiles the kernels for each instruction set, and picks one at run time. */
#include "count/kernels.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "count/hash.h"

SPECIALISED uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Few instruction sets convert vectors to int64, but an addition does it. Returns 0 only if the
 * value is a whole number between -2^51 and 2^51. */
SPECIALISED uint64_t convert_small(double value, int64_t* out) {
    const double rounder = 0x1.8p52;
    double shifted = value + rounder;
    uint64_t label = bits_of(shifted) - bits_of(rounder);
    *out = (int64_t)label;
    uint64_t too_large = (label + (UINT64_C(1) << 51)) >> 52;
    return too_large | bits_of(shifted - rounder - value) << 1;
}

/* Bit i is set where item i of `a` and of `b` differ, for 64 items of `size` bytes. */
SPECIALISED uint64_t differences(const void* a, const void* b, size_t size) {
    uint8_t flags[64];
    for (size_t i = 0; i < 64; i++)
        flags[i] = read_item((const char*)a + i * size, size) !=
                   read_item((const char*)b + i * size, size);
    uint64_t bits = 0;
    for (int start = 0; start < 64; start += 8) {
        const uint8_t* f = flags + start;
        uint64_t word = (uint64_t)f[0] | (uint64_t)f[1] << 8 | (uint64_t)f[2] << 16 |
                        (uint64_t)f[3] << 24 | (uint64_t)f[4] << 32 | (uint64_t)f[5] << 40 |
                        (uint64_t)f[6] << 48 | (uint64_t)f[7] << 56;
        bits |= (word * UINT64_C(0x0102040810204080)) >> 56 << start;
    }
    return bits;
}

#define NAME(x) x##_baseline
#define TARGET
#define DIFFERENCES differences
#define BY_HAND 0
#include "count/kernels.inc"

/* On Windows, GCC misaligns the stack slots of wide vectors. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)

#include "count/avx2.h"

#define NAME(x) x##_avx2
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define DIFFERENCES differences_by_hand
#define BY_HAND 1
#include "count/kernels.inc"

#define NAME(x) x##_avx512
#define TARGET __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,bmi,bmi2,popcnt")))
#define DIFFERENCES differences_by_hand
#define BY_HAND 1
#include "count/kernels.inc"

const Kernels* nm_kernels(Isa isa) {
    return isa == ISA_AVX512 ? &kernels_avx512
           : isa == ISA_AVX2 ? &kernels_avx2
                             : &kernels_baseline;
}

static Isa widest_isa(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return ISA_BASELINE;
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return has_avx512 ? ISA_AVX512 : ISA_AVX2;
}

#else

const Kernels* nm_kernels(Isa isa) {
    (void)isa;
    return &kernels_baseline;
}

static Isa widest_isa(void) { return ISA_BASELINE; }

#endif

Isa nm_best_isa(void) {
    const char* forced = getenv("N4M_METRICS_ISA");
    Isa widest = widest_isa();
    if (forced && strcmp(forced, "baseline") == 0) return ISA_BASELINE;
    return forced && strcmp(forced, "avx2") == 0 ? MIN(widest, ISA_AVX2) : widest;
}
