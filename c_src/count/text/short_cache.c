/* A key is one vector: 32 bytes loaded from the string's start, cleared past its end, with the size
 * in the last byte. Each key has a single slot, so a lookup has no loop and no branch, and takes
 * under half of the dictionary's time. A string too near the end of its buffer for such a load is a
 * miss, as is a faulty one, which the dictionary then refuses.
 *
 * NumPy's fixed text spends four bytes on a character. If each is below 256, they are narrowed.
 */
#include "count/text/short_cache.h"

#include "count/text/layouts.h"
#include "support/memory.h"

/* The condition under which kernels.c has vector kernels. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum {
    KEY_SIZE = 32,
    LONGEST_SHORT = KEY_SIZE - 1,
    WIDE_SIZE = 4 * KEY_SIZE,
    WIDE_MARK = 0x80, /* added to the size of narrowed text */
    SLOT_BITS = 16,   /* two of 40 labels then share a slot once in a hundred columns */
    MOST_KEYS = 1 << 13,
    BATCH = 128,
    PREFETCH_BYTES = 1024,
    MISS = -2, /* as a code */
};

typedef struct {
    _Alignas(KEY_SIZE) uint8_t bytes[KEY_SIZE];
} ShortKey;

struct ShortCache {
    ShortKey masks[KEY_SIZE], sizes[KEY_SIZE]; /* for each size */
    uint16_t slots[1 << SLOT_BITS];            /* a code plus 1, or 0 */
    ShortKey keys[MOST_KEYS];                  /* by slot value; the first matches no string */
};

ShortCache* nm_short_cache(Job* job) {
    if (job->settings.isa < ISA_AVX2) return NULL;
    ShortCache* cache = nm_allocate(job, 1, sizeof *cache);
    if (!cache) return NULL;
    memset(cache, 0, offsetof(ShortCache, keys));
    memset(&cache->keys[0], 0xFF, KEY_SIZE);
    for (int size = 0; size < KEY_SIZE; size++) {
        memset(&cache->masks[size], 0xFF, (size_t)size);
        cache->sizes[size].bytes[LONGEST_SHORT] = (uint8_t)size;
    }
    return cache;
}

AVX2 SPECIALISED __m256i load(const void* bytes) { return _mm256_loadu_si256(bytes); }

AVX2 SPECIALISED __m256i short_key(const ShortCache* cache, const void* bytes, size_t size) {
    __m256i kept = _mm256_and_si256(load(bytes), load(&cache->masks[size]));
    return _mm256_or_si256(kept, load(&cache->sizes[size]));
}

/* The slots of eight keys. Each is the sum of its key's 32-bit parts times odd constants. */
AVX2 SPECIALISED __m256i slots_of(const __m256i* keys) {
    const __m256i factors = _mm256_setr_epi32(0x6A09E667, 0x3C6EF373, 0x510E527F, 0x1F83D9AB,
                                              0x5BE0CD19, 0x428A2F99, 0x71374491, 0x3956C25B);
    __m256i pairs[4];
    for (size_t i = 0; i < 4; i++)
        pairs[i] = _mm256_hadd_epi32(_mm256_mullo_epi32(keys[2 * i], factors),
                                     _mm256_mullo_epi32(keys[2 * i + 1], factors));
    __m256i low = _mm256_hadd_epi32(pairs[0], pairs[1]),
            high = _mm256_hadd_epi32(pairs[2], pairs[3]);
    __m256i sums = _mm256_add_epi32(_mm256_permute2x128_si256(low, high, 0x20),
                                    _mm256_permute2x128_si256(low, high, 0x31));
    return _mm256_srli_epi32(sums, 32 - SLOT_BITS);
}

/* Unlike any key in the cache. */
AVX2 SPECIALISED __m256i no_key(void) { return _mm256_set1_epi8(-2); }

static bool may_be_wide(uint64_t size) {
    return size > LONGEST_SHORT && size < WIDE_SIZE && size % 4 == 0;
}

/* WIDE_SIZE bytes must be readable. Packing reorders the characters, but leaves the last in place.
 */
AVX2 SPECIALISED __m256i wide_key(const char* bytes, size_t size) {
    __m256i parts[4], all = _mm256_setzero_si256();
    for (int i = 0; i < 4; i++) {
        __m256i is_kept = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)size / 4 - 8 * i),
                                             _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        parts[i] = _mm256_and_si256(load(bytes + (size_t)i * KEY_SIZE), is_kept);
        all = _mm256_or_si256(all, parts[i]);
    }
    if (RARELY(!_mm256_testz_si256(all, _mm256_set1_epi32(~0xFF)))) return no_key();
    __m256i narrow = _mm256_packus_epi16(_mm256_packus_epi32(parts[0], parts[1]),
                                         _mm256_packus_epi32(parts[2], parts[3]));
    return _mm256_or_si256(narrow,
                           _mm256_setr_epi64x(0, 0, 0, (int64_t)((WIDE_MARK + size / 4) << 56)));
}

AVX2 SPECIALISED bool is_same_key(__m256i a, __m256i b) {
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)) == -1;
}

AVX2 bool nm_remember_short(ShortCache* cache, Text text, int32_t code) {
    if (code + 1 >= MOST_KEYS) return false;
    if (text.size > LONGEST_SHORT && !may_be_wide(text.size)) return false;
    char padded[WIDE_SIZE] = {0};
    memcpy(padded, text.bytes, text.size);
    __m256i key = text.size > LONGEST_SHORT ? wide_key(padded, text.size)
                                            : short_key(cache, padded, text.size);
    uint16_t* slot = &cache->slots[_mm256_cvtsi256_si32(slots_of((__m256i[8]){key}))];
    if (*slot || is_same_key(key, no_key())) return false;
    *slot = (uint16_t)(code + 1);
    _mm256_storeu_si256((void*)&cache->keys[*slot], key);
    return true;
}

/* A load of `width` bytes may start at any offset below this. */
static uint64_t load_limit(uint64_t size, uint64_t width) {
    return size < width ? 0 : size - width + 1;
}

AVX2 SPECIALISED void keys_by_offsets(const ShortCache* cache, Run run, size_t width,
                                      __m256i* keys) {
    const char* offsets = (const char*)run.chunk->items + (size_t)run.start * width;
    const char* bytes = run.chunk->buffers[0];
    uint64_t limit = load_limit(buffer_size(run.chunk, 0), KEY_SIZE);
    uint64_t begin = read_offset(offsets, width);
    for (int i = 0; i < run.count; i++) {
        offsets += width;
        PREFETCH((uintptr_t)offsets + PREFETCH_BYTES);
        PREFETCH((uintptr_t)bytes + begin + PREFETCH_BYTES);
        uint64_t end = read_offset(offsets, width), size = end - begin;
        bool is_miss = RARELY(size > LONGEST_SHORT || begin >= limit);
        keys[i] = is_miss ? no_key() : short_key(cache, bytes + begin, size);
        begin = end;
    }
}

AVX2 SPECIALISED void keys_by_views(const ShortCache* cache, Run run, __m256i* keys) {
    const char* at = (const char*)run.chunk->items + (size_t)run.start * sizeof(BinaryView);
    ViewReader reader = view_reader(run.chunk, KEY_SIZE);
    /* A load from inside a view reaches into the two after it. */
    int loadable = (int)MIN(run.count, run.chunk->n - run.start - 2), i = 0;
    for (; i < loadable; i++, at += sizeof(BinaryView)) {
        Text text;
        bool is_miss = RARELY(!read_view(&reader, at, &text) || text.size > LONGEST_SHORT);
        PREFETCH((uintptr_t)at + PREFETCH_BYTES);
        PREFETCH((uintptr_t)text.bytes + PREFETCH_BYTES);
        keys[i] = is_miss ? no_key() : short_key(cache, text.bytes, text.size);
    }
    for (; i < run.count; i++) keys[i] = no_key();
}

AVX2 SPECIALISED void keys_by_width(const ShortCache* cache, Run run, bool is_wide, __m256i* keys) {
    const char* bytes = run.chunk->items;
    uint64_t width = (uint64_t)run.chunk->width, begin = (uint64_t)run.start * width;
    uint64_t limit = load_limit((uint64_t)run.chunk->n * width, is_wide ? WIDE_SIZE : KEY_SIZE);
    for (int i = 0; i < run.count; i++, begin += width) {
        uintptr_t ahead = (uintptr_t)bytes + begin + PREFETCH_BYTES;
        PREFETCH(ahead);
        if (is_wide) PREFETCH(ahead + WIDE_SIZE / 2);
        if (RARELY(begin >= limit))
            keys[i] = no_key();
        else
            keys[i] =
                is_wide ? wide_key(bytes + begin, width) : short_key(cache, bytes + begin, width);
    }
}

AVX2 SPECIALISED void make_keys(const ShortCache* cache, Run run, __m256i* keys) {
    int32_t layout = run.chunk->layout;
    if (layout == N4M_TEXT_OFFSETS_32)
        keys_by_offsets(cache, run, sizeof(int32_t), keys);
    else if (layout == N4M_TEXT_OFFSETS_64)
        keys_by_offsets(cache, run, sizeof(int64_t), keys);
    else if (layout == N4M_TEXT_VIEWS)
        keys_by_views(cache, run, keys);
    else if (layout == N4M_TEXT_FIXED && run.chunk->width <= LONGEST_SHORT)
        keys_by_width(cache, run, false, keys);
    else if (layout == N4M_TEXT_FIXED && may_be_wide((uint64_t)run.chunk->width))
        keys_by_width(cache, run, true, keys);
    else
        for (int i = 0; i < run.count; i++) keys[i] = no_key();
}

/* Each step takes the whole batch. In one loop, an item's chain of dependent steps was too long for
 * the processor to overlap with the next item's. */
AVX2 static void look_up_run(const ShortCache* cache, Run run, int32_t* restrict codes) {
    __m256i keys[BATCH];
    uint32_t slots[BATCH];
    make_keys(cache, run, keys);
    for (size_t i = (size_t)run.count; i % 8; i++) keys[i] = no_key();
    for (int i = 0; i < run.count; i += 8)
        _mm256_storeu_si256((void*)&slots[i], slots_of(&keys[i]));
    for (int i = 0; i < run.count; i++) {
        size_t entry = cache->slots[slots[i]];
        codes[i] = is_same_key(keys[i], load(&cache->keys[entry])) ? (int32_t)entry - 1 : MISS;
    }
    for (int i = 0; run.chunk->validity && i < run.count; i++)
        codes[i] |= is_present(run.chunk, run.start + i) ? 0 : ABSENT;
}

AVX2 int nm_look_up_short(const ShortCache* cache, const TextColumn* column, int64_t start,
                          int count, int32_t* codes, int64_t* missed) {
    for (int done = 0; done < count;) {
        Run run = run_at(column, start + done, MIN(count - done, BATCH));
        look_up_run(cache, run, codes + done);
        done += run.count;
    }
    int32_t lowest = 0;
    for (int i = 0; i < count; i++) lowest = MIN(lowest, codes[i]);
    int misses = 0;
    for (int i = 0; lowest == MISS && i < count; i++) {
        missed[misses] = start + i;
        misses += codes[i] == MISS;
    }
    return misses;
}

#else

ShortCache* nm_short_cache(Job* job) {
    (void)job;
    return NULL;
}

bool nm_remember_short(ShortCache* cache, Text text, int32_t code) {
    (void)cache, (void)text, (void)code;
    return false;
}

int nm_look_up_short(const ShortCache* cache, const TextColumn* column, int64_t start, int count,
                     int32_t* codes, int64_t* missed) {
    (void)cache, (void)column, (void)start, (void)count, (void)codes, (void)missed;
    return 0;
}

#endif
