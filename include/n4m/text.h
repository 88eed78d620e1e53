/* n4m-metrics: text labels and ids as integers, read in place from any number of chunks.
 * The rules at the top of <n4m/metrics.h> hold here.
 */
#ifndef N4M_TEXT_H
#define N4M_TEXT_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes that need no terminator. NULL bytes mean that the string is absent. */
typedef struct n4m_string_t {
    const void* bytes;
    size_t size;
} n4m_string_t;

/* What a chunk's `items` points to. The last three are Apache Arrow's layouts. */
typedef enum n4m_text_layout_t {
    N4M_TEXT_STRINGS = 0,    /* n of n4m_string_t */
    N4M_TEXT_FIXED = 1,      /* n strings of `width` bytes each, back to back */
    N4M_TEXT_OFFSETS_32 = 2, /* n + 1 of int32_t: string i lies between offsets i and i + 1 of */
    N4M_TEXT_OFFSETS_64 = 3, /* the one buffer; and the same of int64_t */
    N4M_TEXT_VIEWS = 4       /* n 16-byte binary views into the buffers */
} n4m_text_layout_t;

/* Set the fields that a layout does not use to 0. Items need not be aligned. */
typedef struct n4m_text_chunk_t {
    int32_t layout; /* an n4m_text_layout_t */
    int32_t reserved0;
    int64_t n;
    const void* items;
    int64_t width;
    const void* const* buffers;
    const int64_t* buffer_sizes;
    int64_t n_buffers;
    /* NULL, or bits that are 0 for absent strings, lowest first. Item 0 has bit `first_bit`. */
    const uint8_t* validity;
    int64_t first_bit;
} n4m_text_chunk_t;

/* Numbers the strings of all the chunks as one column, with the result of n4m_encode_integers. An
 * absent string has the code -1. INVALID_ARGUMENT if a string leaves its buffer.
 *
 * To pair two columns of ids, pass the chunks of one and then those of the other: if no id repeats
 * in the first, each code of the second is the row that it pairs with. */
N4M_API n4m_status_t n4m_encode_text(n4m_context_t* ctx, const n4m_text_chunk_t* chunks,
                                     int64_t n_chunks, n4m_method_result_t** result);

/* Finds the strings at some positions of that column, such as those in "first". They point into
 * the chunks' memory. INVALID_ARGUMENT for a position out of range, or a string that leaves its
 * buffer; `strings` may then be partly written. */
N4M_API n4m_status_t n4m_locate_text(n4m_context_t* ctx, const n4m_text_chunk_t* chunks,
                                     int64_t n_chunks, const int64_t* positions,
                                     int64_t n_positions, n4m_string_t* strings);

#ifdef __cplusplus
}
#endif

#endif
