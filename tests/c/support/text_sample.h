/* One column of text in chunks of every layout, with some strings absent. */
#ifndef TEST_TEXT_SAMPLE_H
#define TEST_TEXT_SAMPLE_H

#include <n4m/text.h>
#include <stdio.h>

#include "support/check.h"
#include "support/random.h"
#include "support/text_view.h"

enum { TEXT_CHUNKS = 6, LONGEST_TEXT = 48, NO_TEXT = -1 };

typedef struct {
    int64_t n;
    int64_t* identities; /* NO_TEXT for an absent string */
    char* bytes;
    int64_t n_bytes;
    const void* buffer;
    int32_t* narrow_offsets;
    int64_t* offsets;
    TextView* views;
    n4m_string_t* strings;
    uint8_t* validity;
    n4m_text_chunk_t chunks[TEXT_CHUNKS];
} TextSample;

/* Label k is its number, padded with zeros to a width that depends on it. */
static inline void write_text(TextSample* s, int64_t i, int64_t label) {
    char* text = s->bytes + s->n_bytes;
    int size = snprintf(text, LONGEST_TEXT, "%0*d", (int)(label % (LONGEST_TEXT - 1)), (int)label);
    bool is_present = s->identities[i] != NO_TEXT;
    s->views[i] = is_present ? text_view(s->bytes, 0, s->n_bytes, size) : (TextView){99, 0, 7, -1};
    s->strings[i] = (n4m_string_t){is_present ? text : NULL, (size_t)size};
    s->validity[i / 8] |= (uint8_t)(is_present << i % 8);
    s->offsets[i + 1] = s->n_bytes += size;
    s->narrow_offsets[i + 1] = (int32_t)s->n_bytes;
}

static inline n4m_text_chunk_t cut_text(TextSample* s, int32_t layout, int64_t start, int64_t end) {
    const void* items[] = {[N4M_TEXT_STRINGS] = s->strings + start,
                           [N4M_TEXT_OFFSETS_32] = s->narrow_offsets + start,
                           [N4M_TEXT_OFFSETS_64] = s->offsets + start,
                           [N4M_TEXT_VIEWS] = s->views + start};
    n4m_text_chunk_t chunk = {.layout = layout, .n = end - start, .items = items[layout]};
    if (layout == N4M_TEXT_STRINGS) return chunk;
    chunk.buffers = &s->buffer;
    chunk.buffer_sizes = &s->n_bytes;
    chunk.n_buffers = 1;
    chunk.validity = s->validity;
    chunk.first_bit = start;
    return chunk;
}

/* Sorted labels make each thread meet different ones. */
static inline TextSample* text_sample_create(int64_t n, int64_t labels, bool is_sorted) {
    TextSample* s = allocate(1, sizeof *s);
    s->n = n;
    s->identities = allocate(n, sizeof *s->identities);
    s->buffer = s->bytes = allocate(n, LONGEST_TEXT);
    s->narrow_offsets = allocate(n + 1, sizeof *s->narrow_offsets);
    s->offsets = allocate(n + 1, sizeof *s->offsets);
    s->views = allocate(n, sizeof *s->views);
    s->strings = allocate(n, sizeof *s->strings);
    s->validity = allocate(n / 8 + 1, 1);
    uint64_t state = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t label = is_sorted ? i * labels / n : random_below(&state, labels);
        s->identities[i] = random_below(&state, 300) ? label : NO_TEXT;
        write_text(s, i, label);
    }
    const int32_t layouts[TEXT_CHUNKS] = {N4M_TEXT_VIEWS,   N4M_TEXT_OFFSETS_32, N4M_TEXT_STRINGS,
                                          N4M_TEXT_STRINGS, N4M_TEXT_OFFSETS_64, N4M_TEXT_VIEWS};
    const int64_t ends[TEXT_CHUNKS + 1] = {0, n / 7, n / 3, n / 3, n / 2, n - n / 5, n};
    for (int k = 0; k < TEXT_CHUNKS; k++)
        s->chunks[k] = cut_text(s, layouts[k], ends[k], ends[k + 1]);
    return s;
}

static inline void text_sample_destroy(TextSample* s) {
    void* blocks[] = {s->identities, s->bytes,   s->narrow_offsets, s->offsets,
                      s->views,      s->strings, s->validity,       s};
    for (int i = 0; i < LENGTH_OF(blocks); i++) free(blocks[i]);
}

/* Checks an encoding of the sample against a plain table of codes, and destroys it. */
static inline void check_text_codes(n4m_method_result_t* result, const TextSample* s,
                                    int64_t labels) {
    const int32_t* codes;
    const int64_t* first;
    int32_t size, seen = 0;
    int64_t distinct;
    OK(n4m_method_result_get_int_vector(result, "codes", &codes, &size));
    OK(n4m_method_result_get_int64_vector(result, "first", &first, &distinct));
    EQUAL(s->n, size);
    int32_t* number = allocate(labels, sizeof *number); /* a code plus 1 */
    for (int64_t i = 0; i < s->n; i++) {
        int64_t label = s->identities[i];
        if (label != NO_TEXT && !number[label]) {
            CHECK(seen < distinct && first[seen] == i);
            number[label] = ++seen;
        }
        EQUAL(label == NO_TEXT ? -1 : number[label] - 1, codes[i]);
    }
    EQUAL(seen, distinct);
    free(number);
    n4m_method_result_destroy(result);
}

#endif
