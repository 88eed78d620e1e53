#include "api/result.h"
#include "count/text/text.h"
#include "support/memory.h"

n4m_status_t n4m_labels_range(n4m_context_t* ctx, const n4m_matrix_view_t* labels, int64_t* lowest,
                              int64_t* highest) {
    START(ctx);
    int64_t n = -1;
    Column column = nm_vector(&job, labels, "labels", &n);
    if (REQUIRE(lowest) && REQUIRE(highest)) {
        Window window = nm_exact_window(&job, &column, n);
        if (!job.status) {
            *lowest = window.base;
            *highest = (int64_t)((uint64_t)window.base + window.last);
        }
    }
    return nm_finish(ctx, &job);
}

static void add_encoding(Job* job, n4m_method_result_t* built, Encoding encoding, int64_t n) {
    nm_result_adopt(job, built, "codes", N4M_RESULT_INT_VECTOR, encoding.codes, n);
    nm_result_adopt(job, built, "first", N4M_RESULT_INT64_VECTOR, encoding.values, encoding.count);
}

n4m_status_t n4m_encode_integers(n4m_context_t* ctx, const n4m_matrix_view_t* labels,
                                 n4m_method_result_t** result) {
    START(ctx);
    int64_t n = -1;
    Column column = nm_vector(&job, labels, "labels", &n);
    n4m_method_result_t* built = nm_result_start(&job, result);
    add_encoding(&job, built, nm_encode(&job, &column, n), n);
    return nm_result_finish(ctx, &job, built, result);
}

static TextColumn text_column(Job* job, const n4m_text_chunk_t* chunks, int64_t n_chunks) {
    if (n_chunks < 0) nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "n_chunks is negative");
    if (n_chunks > 0) require(job, chunks != NULL, "chunks");
    return nm_text_column(job, chunks, n_chunks);
}

static n4m_status_t encode_text(n4m_context_t* ctx, Job* job, const n4m_text_chunk_t* chunks,
                                int64_t n_chunks, n4m_method_result_t** result) {
    TextColumn column = text_column(job, chunks, n_chunks);
    n4m_method_result_t* built = nm_result_start(job, result);
    add_encoding(job, built, nm_encode_text(job, &column), column.n);
    nm_free(column.starts);
    return nm_result_finish(ctx, job, built, result);
}

n4m_status_t n4m_encode_text(n4m_context_t* ctx, const n4m_text_chunk_t* chunks, int64_t n_chunks,
                             n4m_method_result_t** result) {
    START(ctx);
    return encode_text(ctx, &job, chunks, n_chunks, result);
}

n4m_status_t n4m_locate_text(n4m_context_t* ctx, const n4m_text_chunk_t* chunks, int64_t n_chunks,
                             const int64_t* positions, int64_t n_positions, n4m_string_t* strings) {
    START(ctx);
    if (n_positions < 0) nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "n_positions is negative");
    if (n_positions > 0 && REQUIRE(positions)) REQUIRE(strings);
    TextColumn column = text_column(&job, chunks, n_chunks);
    for (int64_t start = 0; start < n_positions && !job.status; start += BLOCK) {
        int64_t block[BLOCK]; /* a copy, which cannot change after it is checked */
        int count = block_size(start, n_positions);
        for (int i = 0; i < count; i++) {
            block[i] = positions[start + i];
            if (block[i] < 0 || block[i] >= column.n)
                nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "a position lies outside the text");
        }
        if (!job.status && !should_stop_at(&job, start + BLOCK - 1))
            nm_gather_text(&job, &column, block, count, strings + start);
    }
    nm_free(column.starts);
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_encode_fixed_text(n4m_context_t* ctx, const void* bytes, int64_t n, int64_t width,
                                   n4m_method_result_t** result) {
    START(ctx);
    if (n > 0 && width > 0) REQUIRE(bytes);
    n4m_text_chunk_t chunk = {.layout = N4M_TEXT_FIXED, .n = n, .items = bytes, .width = width};
    return encode_text(ctx, &job, &chunk, 1, result);
}

/* Offsets of any type and stride as int64_t, and the first checked even if no string follows. */
static int64_t* copy_offsets(Job* job, const Column* offsets, int64_t count, int64_t n_bytes) {
    int64_t* copy = nm_allocate(job, count, sizeof *copy);
    for (int64_t start = 0; start < count && !job->status; start += BLOCK)
        if (!should_stop_at(job, start + BLOCK - 1))
            nm_read_labels(job, offsets, start, block_size(start, count), copy + start);
    if (!job->status && (copy[0] < 0 || copy[0] > n_bytes))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "the first offset lies outside [0, n_bytes]");
    return copy;
}

n4m_status_t n4m_encode_offset_text(n4m_context_t* ctx, const void* bytes, int64_t n_bytes,
                                    const n4m_matrix_view_t* offsets,
                                    n4m_method_result_t** result) {
    START(ctx);
    int64_t count = -1;
    Column column = nm_vector(&job, offsets, "offsets", &count);
    if (count < 1)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "offsets is empty; n strings need n + 1");
    if ((uint64_t)n_bytes > PTRDIFF_MAX)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "n_bytes is negative or too large");
    if (n_bytes > 0) REQUIRE(bytes);
    if (!job.status) nm_check_encodable(&job, (uint64_t)count - 1);
    int64_t* copy = copy_offsets(&job, &column, count, n_bytes);
    n4m_text_chunk_t chunk = {.layout = N4M_TEXT_OFFSETS_64,
                              .n = count - 1,
                              .items = copy,
                              .buffers = &bytes,
                              .buffer_sizes = &n_bytes,
                              .n_buffers = 1};
    n4m_status_t status = encode_text(ctx, &job, &chunk, 1, result);
    nm_free(copy);
    return status;
}

n4m_status_t n4m_encode_view_text(n4m_context_t* ctx, const void* views, int64_t n,
                                  const void* const* buffers, const int64_t* buffer_sizes,
                                  int64_t n_buffers, n4m_method_result_t** result) {
    START(ctx);
    if (n > 0) REQUIRE(views);
    if (n_buffers > 0 && REQUIRE(buffers)) REQUIRE(buffer_sizes);
    n4m_text_chunk_t chunk = {.layout = N4M_TEXT_VIEWS,
                              .n = n,
                              .items = views,
                              .buffers = buffers,
                              .buffer_sizes = buffer_sizes,
                              .n_buffers = n_buffers};
    return encode_text(ctx, &job, &chunk, 1, result);
}
