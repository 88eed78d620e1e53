/* Finding strings in the layouts of text. */
#include "count/text/layouts.h"
#include "support/memory.h"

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

/* Each of these finds items [start, start + count) of a chunk, and returns false if one lies
 * outside its buffer. */

SPECIALISED bool find_by_offsets(const n4m_text_chunk_t* chunk, int64_t start, int count,
                                 Text* restrict out, size_t width) {
    const char* offsets = (const char*)chunk->items + (size_t)start * width;
    uintptr_t bytes = (uintptr_t)or_empty(chunk->buffers[0]);
    uint64_t begin = read_offset(offsets, width);
    for (int i = 0; i < count; i++) {
        offsets += width;
        uint64_t end = read_offset(offsets, width);
        if (RARELY(end < begin)) return false;
        out[i] = (Text){(const void*)(bytes + (uintptr_t)begin), (size_t)(end - begin)};
        begin = end;
    }
    return begin <= buffer_size(chunk, 0);
}

SPECIALISED bool find_by_views(const n4m_text_chunk_t* chunk, int64_t start, int count,
                               Text* restrict out) {
    const char* at = (const char*)chunk->items + (size_t)start * sizeof(BinaryView);
    ViewReader reader = view_reader(chunk, 0);
    for (int i = 0; i < count; i++, at += sizeof(BinaryView))
        if (RARELY(!read_view(&reader, at, &out[i]))) return false;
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
    for (int done = 0; done < count && !job->status;) {
        Run run = run_at(column, start + done, count - done);
        if (!find_run(run.chunk, run.start, run.count, out + done)) refuse_string(job);
        done += run.count;
    }
}

void nm_gather_text(Job* job, const TextColumn* column, const int64_t* positions, int count,
                    Text* out) {
    Run runs[BLOCK];
    for (int i = 0; i < count; i++) {
        Run run = runs[i] = run_at(column, positions[i], 1);
        PREFETCH((uintptr_t)run.chunk->items + (size_t)run.start * item_size(run.chunk));
    }
    for (int i = 0; i < count; i++) {
        if (!find_one(runs[i].chunk, runs[i].start, &out[i])) {
            refuse_string(job);
            return;
        }
        PREFETCH(out[i].bytes);
    }
}
