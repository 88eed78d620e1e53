/* The steps that compilers vectorise poorly, by hand: narrowing 64-bit labels, turning comparisons
 * into bits, and widening products. Only count_by_hand has no portable form beside it. */
#ifndef NM_AVX2_H
#define NM_AVX2_H

#include <immintrin.h>

#include "count/kernels.h"

#define AVX2 SPECIALISED __attribute__((target("avx2")))

AVX2 __m256i load_vector(const void* data, size_t offset) {
    return _mm256_loadu_si256((const __m256i*)((const char*)data + offset));
}

/* Bit i is set where item i of `a` and of `b` are equal, for one vector's worth or, of 2-byte
 * items, two. */
AVX2 uint32_t equal_items(const char* a, const char* b, size_t size) {
    __m256i x = load_vector(a, 0), y = load_vector(b, 0);
    if (size == 8)
        return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(x, y)));
    if (size == 4)
        return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(x, y)));
    if (size == 1) return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(x, y));
    __m256i second = _mm256_cmpeq_epi16(load_vector(a, 32), load_vector(b, 32));
    __m256i bytes = _mm256_packs_epi16(_mm256_cmpeq_epi16(x, y), second);
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, _MM_SHUFFLE(3, 1, 2, 0)));
}

AVX2 uint64_t differences_by_hand(const void* a, const void* b, size_t size) {
    size_t step = size <= 2 ? 32 : 32 / size;
    uint64_t equal = 0;
    for (size_t i = 0; i < 64; i += step)
        equal |= (uint64_t)equal_items((const char*)a + i * size, (const char*)b + i * size, size)
                 << i;
    return ~equal;
}

/* The low halves of eight 64-bit numbers, in the order 0 1 4 5 2 3 6 7. */
AVX2 __m256i low_halves(__m256i first, __m256i second) {
    return _mm256_castps_si256(_mm256_shuffle_ps(
        _mm256_castsi256_ps(first), _mm256_castsi256_ps(second), _MM_SHUFFLE(2, 0, 2, 0)));
}

AVX2 bool high_halves_are_zero(__m256i numbers) {
    return _mm256_testz_si256(numbers, _mm256_set1_epi64x(~(int64_t)UINT32_MAX));
}

/* AVX2 has no 64-bit minimum, so this takes labels that fit 32 bits, and returns false for others.
 * Moved up by 2^31, those have high halves of 0, which the maximum of all halves shows. */
AVX2 bool stretch_by_hand(const int64_t* labels, int count, int64_t range[2]) {
    __m256i origin = _mm256_set1_epi64x(INT32_MIN);
    __m256i lowest = _mm256_set1_epi32(-1), highest = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 8) {
        __m256i first = _mm256_sub_epi64(load_vector(labels + i, 0), origin);
        __m256i second = _mm256_sub_epi64(load_vector(labels + i, 32), origin);
        lowest = _mm256_min_epu32(lowest, _mm256_min_epu32(first, second));
        highest = _mm256_max_epu32(highest, _mm256_max_epu32(first, second));
    }
    if (!high_halves_are_zero(highest)) return false;
    uint32_t low[8], high[8];
    _mm256_storeu_si256((__m256i*)low, lowest);
    _mm256_storeu_si256((__m256i*)high, highest);
    for (int half = 0; half < 8; half += 2) {
        range[0] = MIN(range[0], (int64_t)low[half] + INT32_MIN);
        range[1] = MAX(range[1], (int64_t)high[half] + INT32_MIN);
    }
    return true;
}

/* What has been seen of the offsets of one side. */
typedef struct {
    __m256i base, highest, bits;
} Side;

/* Eight labels of 4 or 8 bytes. Offsets need be in order only if the two sides' sizes differ. */
AVX2 __m256i offsets_of(const char* labels, size_t size, bool in_order, Side* side) {
    __m256i offsets;
    if (size == 4) {
        offsets = _mm256_sub_epi32(load_vector(labels, 0), side->base);
    } else {
        __m256i first = _mm256_sub_epi64(load_vector(labels, 0), side->base);
        __m256i second = _mm256_sub_epi64(load_vector(labels, 32), side->base);
        side->bits = _mm256_or_si256(side->bits, _mm256_or_si256(first, second));
        offsets = low_halves(first, second);
        if (in_order) offsets = _mm256_permute4x64_epi64(offsets, _MM_SHUFFLE(3, 1, 2, 0));
    }
    side->highest = _mm256_max_epu32(side->highest, offsets);
    return offsets;
}

AVX2 Side side_of(Window window, size_t size) {
    return (Side){size == 4 ? _mm256_set1_epi32((int)window.base) : _mm256_set1_epi64x(window.base),
                  _mm256_set1_epi32((int)window.last), _mm256_setzero_si256()};
}

AVX2 bool stayed_inside(Side side, Window window) {
    __m256i excess = _mm256_xor_si256(side.highest, _mm256_set1_epi32((int)window.last));
    return high_halves_are_zero(side.bits) && _mm256_testz_si256(excess, excess);
}

AVX2 bool fold_by_hand(const int64_t* labels, int count, Window window, uint32_t multiplier,
                       uint32_t* out) {
    Side side = side_of(window, 8);
    __m256i last = side.highest, times = _mm256_set1_epi32((int)multiplier);
    for (int i = 0; i < count; i += 8) {
        __m256i offsets =
            _mm256_min_epu32(offsets_of((const char*)(labels + i), 8, true, &side), last);
        if (multiplier)
            offsets = _mm256_add_epi32(offsets, _mm256_mullo_epi32(load_vector(out + i, 0), times));
        _mm256_storeu_si256((__m256i*)(out + i), offsets);
    }
    return stayed_inside(side, window);
}

AVX2 void increment_eight(uint32_t* const copies[COPIES], const uint32_t* slots) {
    for (int k = 0; k < 8; k++) copies[k % COPIES][slots[k]]++;
}

/* The slots of one group are made while those of the group before, by now checked, are incremented.
 * On a Zen 3 that takes 0.5 ns a row, where one after the other takes 0.75. */
AVX2 int count_by_hand(const DirectCount* direct, int count, size_t row_size, size_t col_size) {
    enum { GROUP = 64, PREFETCHED_BYTES = 2048 };
    const DirectCount own = *direct; /* a copy, which stores to the counters cannot alias */
    const char *row_labels = own.labels[0], *col_labels = own.labels[1];
    Side rows = side_of(own.window[0], row_size), cols = side_of(own.window[1], col_size);
    __m256i width = _mm256_set1_epi32((int)window_length(own.window[1]));
    _Alignas(32) uint32_t slots[2][GROUP];
    uint32_t *made = slots[0], *checked = NULL;
    int done = 0;
    for (; done + GROUP <= count; done += GROUP) {
        for (int i = 0; i < GROUP; i += 8, row_labels += 8 * row_size, col_labels += 8 * col_size) {
            PREFETCH((uintptr_t)row_labels + PREFETCHED_BYTES);
            PREFETCH((uintptr_t)col_labels + PREFETCHED_BYTES);
            __m256i row = offsets_of(row_labels, row_size, row_size != col_size, &rows);
            __m256i col = offsets_of(col_labels, col_size, row_size != col_size, &cols);
            _mm256_store_si256((__m256i*)(made + i),
                               _mm256_add_epi32(_mm256_mullo_epi32(row, width), col));
            if (checked) increment_eight(own.copies, checked + i);
        }
        if (!stayed_inside(rows, own.window[0]) || !stayed_inside(cols, own.window[1])) return done;
        checked = made;
        made = made == slots[0] ? slots[1] : slots[0];
    }
    for (int i = 0; checked && i < GROUP; i += 8) increment_eight(own.copies, checked + i);
    return done;
}

AVX2 uint64_t ordered_pairs_by_hand(const uint32_t* sizes, int count) {
    __m256i pairs = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 8) {
        __m256i size = load_vector(sizes + i, 0),
                less = _mm256_sub_epi32(size, _mm256_set1_epi32(1));
        __m256i even = _mm256_mul_epu32(size, less);
        __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(size, 32), _mm256_srli_epi64(less, 32));
        pairs = _mm256_add_epi64(pairs, _mm256_add_epi64(even, odd));
    }
    uint64_t lanes[4];
    _mm256_storeu_si256((__m256i*)lanes, pairs);
    return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

#endif
