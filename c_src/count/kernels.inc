/* Included once per instruction set, with NAME(x), TARGET and DIFFERENCES defined, and BY_HAND
 * where avx2.h applies. The compiler vectorises the rest. */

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
            out[i] = (multiplier ? out[i] * multiplier : 0) + MIN((uint32_t)offset, last);         \
        }                                                                                          \
        return (uint32_t)bits == bits && highest <= last;                                          \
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

/* 64-bit labels, the most common: eight at a time by hand, and the rest as above. */
TARGET static bool NAME(fold_wide)(const void* data, int count, Window window, uint32_t multiplier,
                                   uint32_t* out) {
    int done = 0;
    bool inside = true;
#if BY_HAND
    done = count - count % 8;
    inside = fold_by_hand(data, done, window, multiplier, out);
    if (done == count) return inside;
#endif
    const int64_t* rest = (const int64_t*)data + done;
    return NAME(fold_i64)(rest, count - done, window, multiplier, out + done) && inside;
}

TARGET static void NAME(stretch_wide)(const void* data, int count, int64_t range[2]) {
    const int64_t* labels = data;
    int done = 0;
#if BY_HAND
    bool may_fit = labels[0] >= INT32_MIN && labels[0] <= INT32_MAX;
    if (count >= 8 && may_fit && stretch_by_hand(labels, count - count % 8, range))
        done = count - count % 8;
#endif
    if (done < count) NAME(stretch_i64)(labels + done, count - done, range);
}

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

TARGET static void NAME(swap)(int64_t* labels, int count, int64_t a, int64_t b) {
    for (int i = 0; i < count; i++)
        labels[i] ^= (a ^ b) & -(int64_t)((labels[i] == a) | (labels[i] == b));
}

/* Words of marks come from 65 labels, so the last word is made from the block's last 65. */
TARGET SPECIALISED void NAME(mark)(const char* labels, int count, size_t size, uint64_t* marks) {
    int start = 0;
    for (; start + 64 < count; start += 64, labels += 64 * size)
        marks[start / 64] |= DIFFERENCES(labels, labels + size, size);
    int rest = count - 1 - start;
    if (start > 0 && rest > 0) {
        labels -= (size_t)(64 - rest) * size;
        marks[start / 64] |= DIFFERENCES(labels, labels + size, size) >> (64 - rest);
    } else {
        for (int i = 0; i < rest; i++, labels += size)
            marks[0] |= (uint64_t)(read_item(labels, size) != read_item(labels + size, size)) << i;
    }
}

TARGET static int NAME(mark_changes)(const void* labels, size_t size, int count, uint64_t* marks) {
    switch (size) {
    case 1: NAME(mark)(labels, count, 1, marks); break;
    case 2: NAME(mark)(labels, count, 2, marks); break;
    case 4: NAME(mark)(labels, count, 4, marks); break;
    default: NAME(mark)(labels, count, 8, marks);
    }
    int set = 0;
    for (int word = 0; word < MARK_WORDS; word++) set += count_bits(marks[word]);
    return set;
}

TARGET static void NAME(hash_pairs)(const int64_t* restrict a, const int64_t* restrict b, int count,
                                    uint64_t seed, int bits, uint32_t* restrict out) {
    for (int i = 0; i < count; i++) out[i] = (uint32_t)(hash_pair(a[i], b[i], seed) >> (64 - bits));
}

TARGET static void NAME(add_u8)(const uint8_t* restrict counts, int count,
                                uint32_t* restrict sums) {
    for (int i = 0; i < count; i++) sums[i] += counts[i];
}

TARGET static void NAME(add_u32)(const uint32_t* restrict counts, int count,
                                 uint32_t* restrict sums) {
    for (int i = 0; i < count; i++) sums[i] += counts[i];
}

TARGET static void NAME(add_margins)(const uint32_t* restrict counts, Stripe stripe,
                                     uint32_t* restrict rows, uint32_t* restrict cols) {
    for (int64_t left = stripe.count, column = stripe.column; left > 0; column = 0) {
        int64_t length = MIN(left, stripe.width - column);
        uint32_t total = 0;
        for (int64_t i = 0; i < length; i++) {
            total += counts[i];
            cols[column + i] += counts[i];
        }
        *rows++ += total;
        counts += length;
        left -= length;
    }
}

TARGET static uint64_t NAME(ordered_pairs)(const uint32_t* sizes, int count) {
    uint64_t pairs = 0;
    int done = 0;
#if BY_HAND
    done = count - count % 8;
    pairs = ordered_pairs_by_hand(sizes, done);
#endif
    for (int i = done; i < count; i++) pairs += (uint64_t)sizes[i] * (uint32_t)(sizes[i] - 1);
    return pairs;
}

TARGET static int NAME(mark_filled)(const void* counts, size_t size, int count, uint64_t* marks) {
    static const int64_t zeros[64] = {0};
    int filled = 0;
    for (size_t at = 0; count > 0; count -= 64, at += 64 * size) {
        const char* next = (const char*)counts + at;
        uint64_t bits = 0;
        if (count >= 64)
            bits = size == 4 ? DIFFERENCES(next, zeros, 4) : DIFFERENCES(next, zeros, 8);
        for (int i = 0; count < 64 && i < count; i++)
            bits |= (uint64_t)(read_item(next + (size_t)i * size, size) != 0) << i;
        *marks++ = bits;
        filled += count_bits(bits);
    }
    return filled;
}

#if BY_HAND
TARGET static int NAME(count_directly)(const DirectCount* direct, int count) {
    if (direct->size[0] == 8)
        return direct->size[1] == 8 ? count_by_hand(direct, count, 8, 8)
                                    : count_by_hand(direct, count, 8, 4);
    return direct->size[1] == 8 ? count_by_hand(direct, count, 4, 8)
                                : count_by_hand(direct, count, 4, 4);
}
#endif

#define INTEGER_ENTRY(name, scanning, lowest, highest)                                             \
    {NAME(fold_##scanning), NAME(widen_##name), NAME(stretch_##scanning), lowest, highest}

static const Kernels NAME(kernels) = {
    .integers =
        {
            [INT_I64] = INTEGER_ENTRY(i64, wide, INT64_MIN, INT64_MAX),
            [INT_I32] = INTEGER_ENTRY(i32, i32, INT32_MIN, INT32_MAX),
            [INT_I16] = INTEGER_ENTRY(i16, i16, INT16_MIN, INT16_MAX),
            [INT_I8] = INTEGER_ENTRY(i8, i8, INT8_MIN, INT8_MAX),
            [INT_U32] = INTEGER_ENTRY(u32, u32, 0, UINT32_MAX),
            [INT_U16] = INTEGER_ENTRY(u16, u16, 0, UINT16_MAX),
            [INT_U8] = INTEGER_ENTRY(u8, u8, 0, UINT8_MAX),
            [INT_BOOL] = INTEGER_ENTRY(flag, flag, 0, 1),
        },
    .from_f64 = NAME(from_f64),
    .from_f32 = NAME(from_f32),
    .swap = NAME(swap),
    .mark_changes = NAME(mark_changes),
    .hash_pairs = NAME(hash_pairs),
#if BY_HAND
    .count_directly = NAME(count_directly),
#endif
    .add_u8 = NAME(add_u8),
    .add_u32 = NAME(add_u32),
    .add_margins = NAME(add_margins),
    .ordered_pairs = NAME(ordered_pairs),
    .mark_filled = NAME(mark_filled),
};

#undef NAME
#undef TARGET
#undef DIFFERENCES
#undef BY_HAND
