/* The steps of reading a chunk of text. Each offset is read once, and checked after that, so text
 * that changes meanwhile cannot cause a wild read. */
#ifndef NM_LAYOUTS_H
#define NM_LAYOUTS_H

#include <string.h>

#include "count/text/text.h"

/* Items [start, start + count) of one chunk. */
typedef struct {
    const n4m_text_chunk_t* chunk;
    int64_t start;
    int count;
} Run;

/* Up to `count` items of a column, as far as the chunk that holds the first goes. */
static inline Run run_at(const TextColumn* column, int64_t item, int count) {
    int64_t k = 0; /* becomes the last chunk that starts at or before the item */
    for (int64_t length = column->chunk_count; length > 1; length -= length / 2)
        k += column->starts[k + length / 2] <= item ? length / 2 : 0;
    int64_t start = item - column->starts[k];
    return (Run){&column->chunks[k], start, (int)MIN(count, column->chunks[k].n - start)};
}

static inline bool is_present(const n4m_text_chunk_t* chunk, int64_t item) {
    uint64_t bit = (uint64_t)(chunk->first_bit + item);
    return !chunk->validity || chunk->validity[bit / 8] >> bit % 8 & 1;
}

static inline uint64_t buffer_size(const n4m_text_chunk_t* chunk, int64_t buffer) {
    bool exists = buffer < chunk->n_buffers && chunk->buffers[buffer];
    return exists ? (uint64_t)MAX(chunk->buffer_sizes[buffer], 0) : 0;
}

/* A negative offset comes out beyond any buffer. */
SPECIALISED uint64_t read_offset(const char* at, size_t width) {
    int32_t narrow = 0;
    int64_t wide = 0;
    memcpy(width == sizeof narrow ? (void*)&narrow : (void*)&wide, at, width);
    return (uint64_t)(narrow + wide);
}

enum { LONGEST_INLINE = 12 };

/* Up to LONGEST_INLINE bytes lie in the view itself, after the size. */
typedef struct {
    uint32_t size, prefix, buffer, offset;
} BinaryView;

/* Remembers a buffer, since neighbouring views nearly always share one. */
typedef struct {
    const n4m_text_chunk_t* chunk;
    uint64_t margin; /* how many bytes must follow a string in its buffer */
    uint32_t buffer;
    uintptr_t bytes;
    uint64_t limit;
} ViewReader;

SPECIALISED void select_buffer(ViewReader* reader, uint32_t buffer) {
    uint64_t size = buffer_size(reader->chunk, buffer);
    reader->buffer = buffer;
    reader->bytes = size ? (uintptr_t)reader->chunk->buffers[buffer] : 0;
    reader->limit = size - MIN(size, reader->margin);
}

SPECIALISED ViewReader view_reader(const n4m_text_chunk_t* chunk, uint64_t margin) {
    ViewReader reader = {.chunk = chunk, .margin = margin};
    select_buffer(&reader, 0);
    return reader;
}

/* False if the string leaves its buffer. Short and long strings mix at random, so this selects with
 * masks where a branch would often miss. */
SPECIALISED bool read_view(ViewReader* reader, const char* at, Text* text) {
    BinaryView view;
    memcpy(&view, at, sizeof view);
    uint64_t is_long = 0 - (uint64_t)(view.size > LONGEST_INLINE);
    if (RARELY((view.buffer ^ reader->buffer) & is_long)) select_buffer(reader, view.buffer);
    uintptr_t inside = (uintptr_t)at + sizeof view.size, outside = reader->bytes + view.offset;
    *text = (Text){(const void*)(inside + ((outside - inside) & is_long)), view.size};
    return (((uint64_t)view.offset + view.size) & is_long) <= reader->limit;
}

#endif
