/* Finding strings in the layouts of text. */
#include <string.h>

#include "count/text/text.h"
#include "support/memory.h"

enum { LONGEST_INLINE = 12 };

typedef struct {
    uint32_t size, prefix, buffer, offset;
} BinaryView;

static void check_chunk(Job* job, const n4m_text_chunk_t* chunk) {
    bool has_offsets = chunk->layout == N4M_TEXT_OFFSETS_32 || chunk->layout == N4M_TEXT_OFFSETS_64;
    bool is_fixed = chunk->layout == N4M_TEXT_FIXED;
    if (chunk->layout < N4M_TEXT_STRINGS || chunk->layout > N4M_TEXT_VIEWS)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "a chunk of text has an unknown layout");
    if (chunk->n < 0 || chunk->n_buffers < 0 || chunk->first_bit < 0 ||
        chunk->first_bit > INT64_MAX - chunk->n)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "n, n_buffers or first_bit is out of range");
    if (chunk->width < 0 || (chunk->width > 0 && chunk->n > PTRDIFF_MAX / chunk->width))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "width is negative, or n times it overflows");
    if (has_offsets && chunk->n_buffers != 1)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "text with offsets needs one buffer");
    if (!chunk->items && chunk->n > 0 && !(is_fixed && chunk->width == 0))
        nm_fail(job, N4M_ERR_NULL_POINTER, "the items of a chunk of text are NULL");
    if (chunk->n_buffers > 0 && !(chunk->buffers && chunk->buffer_sizes))
        nm_fail(job, N4M_ERR_NULL_POINTER, "buffers or buffer_sizes is NULL");
}

TextColumn nm_text_column(Job* job, const n4m_text_chunk_t* chunks, int64_t chunk_count) {
    TextColumn column = {chunks, chunk_count, nm_allocate(job, chunk_count, sizeof(int64_t)), 0};
    for (int64_t k = 0; k < chunk_count && !job->status; k++) {
        check_chunk(job, &chunks[k]);
        if (!job->status) nm_check_encodable(job, (uint64_t)column.n + (uint64_t)chunks[k].n);
        column.starts[k] = column.n;
        if (!job->status) column.n += chunks[k].n;
    }
    return column;
}

/* The last chunk that starts at or before an item, which is the one that holds it. */
static inline int64_t chunk_of(const TextColumn* column, int64_t item) {
    int64_t low = 0;
    for (int64_t length = column->chunk_count; length > 1; length -= length / 2)
        low += column->starts[low + length / 2] <= item ? length / 2 : 0;
    return low;
}

static inline size_t item_size(const n4m_text_chunk_t* chunk) {
    switch (chunk->layout) {
    case N4M_TEXT_STRINGS: return sizeof(Text);
    case N4M_TEXT_OFFSETS_32: return sizeof(int32_t);
    case N4M_TEXT_OFFSETS_64: return sizeof(int64_t);
    case N4M_TEXT_VIEWS: return sizeof(BinaryView);
    default: return (size_t)chunk->width;
    }
}

/* Empty text may be NULL, which must not pass for absent. */
static inline const char* or_empty(const void* bytes) { return bytes ? bytes : ""; }

static inline uint64_t buffer_size(const n4m_text_chunk_t* chunk, int64_t buffer) {
    return chunk->buffers[buffer] ? (uint64_t)MAX(chunk->buffer_sizes[buffer], 0) : 0;
}

/* Each of these finds items [start, start + count) of a chunk, and returns false if one lies
 * outside its buffer. They read each offset once, so text that changes cannot slip past. */

SPECIALISED bool find_by_offsets(const n4m_text_chunk_t* chunk, int64_t start, int count,
                                 Text* restrict out, size_t width) {
    const char* offsets = (const char*)chunk->items + (size_t)start * width;
    uintptr_t bytes = (uintptr_t)or_empty(chunk->buffers[0]);
    uint64_t size = buffer_size(chunk, 0), begin = 0;
    for (int i = 0; i <= count; i++, offsets += width) {
        int32_t narrow;
        int64_t wide;
        memcpy(width == sizeof narrow ? (void*)&narrow : (void*)&wide, offsets, width);
        uint64_t end = (uint64_t)(width == sizeof narrow ? narrow : wide);
        if (RARELY(end < begin)) return false;
        if (i > 0) out[i - 1] = (Text){(const void*)(bytes + (uintptr_t)begin), end - begin};
        begin = end;
    }
    return begin <= size;
}

/* Short and long strings mix at random, so this selects with masks where a branch would miss. */
SPECIALISED bool find_by_views(const n4m_text_chunk_t* chunk, int64_t start, int count,
                               Text* restrict out) {
    const char* at = (const char*)chunk->items + (size_t)start * sizeof(BinaryView);
    uint32_t buffer = 0;
    uint64_t size = chunk->n_buffers ? buffer_size(chunk, 0) : 0;
    uintptr_t bytes = chunk->n_buffers ? (uintptr_t)chunk->buffers[0] : 0;
    for (int i = 0; i < count; i++, at += sizeof(BinaryView)) {
        BinaryView view;
        memcpy(&view, at, sizeof view);
        uint64_t is_long = 0 - (uint64_t)(view.size > LONGEST_INLINE);
        if (RARELY((view.buffer ^ buffer) & is_long)) {
            buffer = view.buffer;
            if (buffer >= chunk->n_buffers) return false;
            size = buffer_size(chunk, buffer);
            bytes = (uintptr_t)chunk->buffers[buffer];
        }
        if (RARELY((((uint64_t)view.offset + view.size) & is_long) > size)) return false;
        uintptr_t inside = (uintptr_t)at + sizeof view.size, outside = bytes + view.offset;
        out[i] = (Text){(const void*)(inside + ((outside - inside) & is_long)), view.size};
    }
    return true;
}

SPECIALISED bool find_present(const n4m_text_chunk_t* chunk, int64_t start, int count,
                              Text* restrict out) {
    const char* items = or_empty(chunk->items);
    switch (chunk->layout) {
    case N4M_TEXT_OFFSETS_32: return find_by_offsets(chunk, start, count, out, sizeof(int32_t));
    case N4M_TEXT_OFFSETS_64: return find_by_offsets(chunk, start, count, out, sizeof(int64_t));
    case N4M_TEXT_VIEWS: return find_by_views(chunk, start, count, out);
    case N4M_TEXT_STRINGS:
        memcpy(out, items + (size_t)start * sizeof *out, (size_t)count * sizeof *out);
        return true;
    default:
        for (int i = 0; i < count; i++)
            out[i] = (Text){items + (start + i) * chunk->width, (size_t)chunk->width};
        return true;
    }
}

static inline bool is_present(const n4m_text_chunk_t* chunk, int64_t item) {
    uint64_t bit = (uint64_t)(chunk->first_bit + item);
    return !chunk->validity || chunk->validity[bit / 8] >> bit % 8 & 1;
}

static inline bool find_one(const n4m_text_chunk_t* chunk, int64_t item, Text* out) {
    *out = (Text){NULL, 0};
    return !is_present(chunk, item) || find_present(chunk, item, 1, out);
}

static bool find_run(const n4m_text_chunk_t* chunk, int64_t start, int count, Text* out) {
    if (find_present(chunk, start, count, out)) {
        for (int i = 0; chunk->validity && i < count; i++) {
            uintptr_t keep = 0 - (uintptr_t)is_present(chunk, start + i);
            out[i] = (Text){(const void*)((uintptr_t)out[i].bytes & keep), out[i].size & keep};
        }
        return true;
    }
    /* The view of an absent string may hold anything. */
    for (int i = 0; i < count; i++)
        if (!find_one(chunk, start + i, &out[i])) return false;
    return true;
}

static void refuse_string(Job* job) {
    nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "a string leaves its buffer, or its offsets decrease");
}

void nm_read_text(Job* job, const TextColumn* column, int64_t start, int count, Text* out) {
    while (count > 0 && !job->status) {
        int64_t k = chunk_of(column, start), item = start - column->starts[k];
        int run = (int)MIN(count, column->chunks[k].n - item);
        if (!find_run(&column->chunks[k], item, run, out)) refuse_string(job);
        start += run;
        out += run;
        count -= run;
    }
}

void nm_gather_text(Job* job, const TextColumn* column, const int64_t* positions, int count,
                    Text* out) {
    int64_t holder[BLOCK];
    for (int i = 0; i < count; i++) {
        int64_t k = holder[i] = chunk_of(column, positions[i]);
        size_t item = (size_t)(positions[i] - column->starts[k]);
        PREFETCH((uintptr_t)column->chunks[k].items + item * item_size(&column->chunks[k]));
    }
    for (int i = 0; i < count; i++) {
        int64_t k = holder[i];
        if (!find_one(&column->chunks[k], positions[i] - column->starts[k], &out[i])) {
            refuse_string(job);
            return;
        }
        PREFETCH(out[i].bytes);
    }
}
