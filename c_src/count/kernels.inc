/* Included once per instruction set, with NAME(x) and TARGET defined. The compiler vectorises. */

#define INTEGER_KERNELS(name, Type, Unsigned, Signed, READ)                                        \
    TARGET static bool NAME(fold_##name)(const void* data, int count, Window window,               \
                                         uint32_t multiplier, uint32_t* restrict out) {            \
        const Type* restrict labels = data;                                                        \
        Unsigned base = (Unsigned)window.base, bits = 0;                                           \
        uint32_t last = (uint32_t)window.last, highest = 0;                                        \
        for (int i = 0; i < count; i++) {                                                          \
            Unsigned offset = (Unsigned)READ(labels[i]) - base;                                    \
            bits |= offset;                                                                        \
            highest = MAX(highest, (uint32_t)offset);                                              \
            out[i] = out[i] * multiplier + MIN((uint32_t)offset, last);                            \
        }                                                                                          \
        return (uint32_t)bits == bits && highest <= last;                                          \
    }                                                                                              \
    TARGET static void NAME(mark_##name)(const void* data, int count, uint8_t* restrict ends) {    \
        const Type* restrict labels = data;                                                        \
        if (count < BLOCK) {                                                                       \
            for (int i = 0; i < count - 1; i++) ends[i] |= labels[i] != labels[i + 1];             \
            return;                                                                                \
        }                                                                                          \
        /* Two overlapping loops leave no odd remainder for scalar code. */                        \
        for (int i = 0; i < BLOCK - 64; i++) ends[i] |= labels[i] != labels[i + 1];                \
        for (int i = BLOCK - 65; i < BLOCK - 1; i++) ends[i] |= labels[i] != labels[i + 1];        \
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
        uint64_t wrong = FLT_EVAL_METHOD == 2; /* x87 would not round */                           \
        for (int i = 0; i < count; i++) wrong |= convert_small(values[i], &out[i]);                \
        if (!wrong) return true;                                                                   \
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

TARGET static int NAME(list_marks)(const uint8_t* restrict ends, int64_t* restrict positions) {
    int count = 0;
    for (int start = 0; start < BLOCK; start += 64)
        for (uint64_t bits = bits_of_flags(ends + start); bits; bits &= bits - 1)
            positions[count++] = start + lowest_bit(bits);
    return count;
}

TARGET static void NAME(hash_pairs)(const int64_t* restrict a, const int64_t* restrict b, int count,
                                    uint64_t seed, int bits, uint32_t* restrict out) {
    for (int i = 0; i < count; i++) out[i] = (uint32_t)(hash_pair(a[i], b[i], seed) >> (64 - bits));
}

#define INTEGER_ENTRY(name, lowest, highest)                                                       \
    {NAME(fold_##name),                                                                            \
     NAME(widen_##name),                                                                           \
     NAME(stretch_##name),                                                                         \
     NAME(mark_##name),                                                                            \
     lowest,                                                                                       \
     highest}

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
    .list_marks = NAME(list_marks),
    .hash_pairs = NAME(hash_pairs),
};

#undef NAME
#undef TARGET
