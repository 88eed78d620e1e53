/* Included once per instruction set, with NAME(x) and TARGET defined. The compiler vectorises. */

#define INTEGER_KERNELS(name, Type, Unsigned, Signed, READ)                                        \
    TARGET static bool NAME(fold_##name)(const void* data, int count, Window window,               \
                                         uint32_t multiplier, uint32_t* restrict out) {            \
        const Type* restrict labels = data;                                                        \
        Unsigned base = (Unsigned)window.base, last = (Unsigned)window.last, outside = 0;          \
        for (int i = 0; i < count; i++) {                                                          \
            Unsigned offset = (Unsigned)READ(labels[i]) - base;                                    \
            outside |= offset | (last - offset); /* sets the top bit */                            \
            out[i] = out[i] * multiplier + MIN((uint32_t)offset, (uint32_t)last);                  \
        }                                                                                          \
        return !(outside >> (8 * sizeof outside - 1));                                             \
    }                                                                                              \
    TARGET static void NAME(widen_##name)(const void* data, int count, int64_t* restrict out) {    \
        const Type* restrict labels = data;                                                        \
        for (int i = 0; i < count; i++) out[i] = (int64_t)READ(labels[i]);                         \
    }                                                                                              \
    TARGET static void NAME(stretch_##name)(const void* data, int count, int64_t range[2]) {       \
        const Type* labels = data;                                                                 \
        Signed lowest = (Signed)READ(labels[0]), highest = lowest;                                 \
        for (int i = 0; i < count; i++) {                                                          \
            Signed label = (Signed)READ(labels[i]);                                                \
            lowest = MIN(lowest, label);                                                           \
            highest = MAX(highest, label);                                                         \
        }                                                                                          \
        range[0] = MIN(range[0], lowest);                                                          \
        range[1] = MAX(range[1], highest);                                                         \
    }

#define AS_IS(x) (x)
#define AS_BOOL(x) ((x) != 0)
INTEGER_KERNELS(i64, int64_t, uint64_t, int64_t, AS_IS)
INTEGER_KERNELS(i32, int32_t, uint32_t, int32_t, AS_IS)
INTEGER_KERNELS(i16, int16_t, uint32_t, int16_t, AS_IS)
INTEGER_KERNELS(i8, int8_t, uint32_t, int16_t, AS_IS)
INTEGER_KERNELS(u32, uint32_t, uint32_t, uint32_t, AS_IS)
INTEGER_KERNELS(u16, uint16_t, uint32_t, uint16_t, AS_IS)
INTEGER_KERNELS(u8, uint8_t, uint32_t, uint8_t, AS_IS)
INTEGER_KERNELS(flag, uint8_t, uint32_t, uint8_t, AS_BOOL)

#define FLOAT_KERNEL(name, Type)                                                                   \
    TARGET static bool NAME(from_##name)(const void* data, int count, int64_t* restrict out) {     \
        const Type* restrict values = data;                                                        \
        int64_t inexact = 0;                                                                       \
        for (int i = 0; i < count; i++) {                                                          \
            double value = values[i];                                                              \
            out[i] = (int64_t)(((value >= -0x1p63) & (value < 0x1p63)) ? value : 0);               \
            inexact |= (double)out[i] != value;                                                    \
        }                                                                                          \
        return !inexact;                                                                           \
    }

FLOAT_KERNEL(f64, double)
FLOAT_KERNEL(f32, float)

TARGET static int NAME(shorten_runs)(int64_t* restrict a, int64_t* restrict b, int count,
                                     int64_t* restrict lengths) {
    uint8_t ends[BLOCK + 64];
    for (int i = 0; i < count - 1; i++) ends[i] = ((a[i] ^ a[i + 1]) | (b[i] ^ b[i + 1])) != 0;
    memset(ends + count, 0, 64);
    ends[count - 1] = 1;

    int runs = 0, previous = -1;
    for (int start = 0; start < count; start += 64)
        for (uint64_t bits = bits_of_flags(ends + start); bits; bits &= bits - 1, runs++) {
            int end = start + lowest_bit(bits);
            a[runs] = a[end];
            b[runs] = b[end];
            lengths[runs] = end - previous;
            previous = end;
        }
    return runs;
}

TARGET static void NAME(hash_pairs)(const int64_t* restrict a, const int64_t* restrict b, int count,
                                    uint64_t seed, int bits, uint32_t* restrict out) {
    for (int i = 0; i < count; i++) out[i] = (uint32_t)(hash_pair(a[i], b[i], seed) >> (64 - bits));
}

#define INTEGER_ENTRY(name, lowest, highest)                                                       \
    {NAME(fold_##name), NAME(widen_##name), NAME(stretch_##name), lowest, highest}

static const Kernels NAME(kernels) = {
    .integers =
        {
            [INT_I64] = INTEGER_ENTRY(i64, INT64_MIN, INT64_MAX),
            [INT_I32] = INTEGER_ENTRY(i32, INT32_MIN, INT32_MAX),
            [INT_I16] = INTEGER_ENTRY(i16, INT16_MIN, INT16_MAX),
            [INT_I8] = INTEGER_ENTRY(i8, INT8_MIN, INT8_MAX),
            [INT_U32] = INTEGER_ENTRY(u32, 0, UINT32_MAX),
            [INT_U16] = INTEGER_ENTRY(u16, 0, UINT16_MAX),
            [INT_U8] = INTEGER_ENTRY(u8, 0, UINT8_MAX),
            [INT_BOOL] = INTEGER_ENTRY(flag, 0, 1),
        },
    .from_f64 = NAME(from_f64),
    .from_f32 = NAME(from_f32),
    .shorten_runs = NAME(shorten_runs),
    .hash_pairs = NAME(hash_pairs),
};

#undef NAME
#undef TARGET
