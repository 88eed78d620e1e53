#include "api/result.h"
#include "count/encode.h"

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

static n4m_status_t encode(n4m_context_t* ctx, Job* job, const Items* items,
                           n4m_method_result_t** result) {
    n4m_method_result_t* built = nm_result_start(job, result);
    if (built) {
        Encoding encoding = nm_encode(job, items);
        nm_result_adopt(job, built, "codes", N4M_RESULT_INT_VECTOR, encoding.codes, items->n);
        nm_result_adopt(job, built, "first", N4M_RESULT_INT64_VECTOR, encoding.values,
                        encoding.count);
    }
    return nm_result_finish(ctx, job, built, result);
}

n4m_status_t n4m_encode_integers(n4m_context_t* ctx, const n4m_matrix_view_t* labels,
                                 n4m_method_result_t** result) {
    START(ctx);
    Items items = {ITEMS_INTEGER, .n = -1};
    items.column = nm_vector(&job, labels, "labels", &items.n);
    return encode(ctx, &job, &items, result);
}

/* Empty text may be NULL, which must not reach pointer arithmetic. */
static const uint8_t* text_or_empty(const void* bytes) {
    return bytes ? bytes : (const uint8_t*)"";
}

n4m_status_t n4m_encode_fixed_text(n4m_context_t* ctx, const void* bytes, int64_t n, int64_t width,
                                   n4m_method_result_t** result) {
    START(ctx);
    if (n < 0 || width < 0 || (width > 0 && n > PTRDIFF_MAX / width))
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT,
                "n or width is negative, or their product overflows");
    if (n > 0 && width > 0) REQUIRE(bytes);
    return encode(ctx, &job,
                  &(Items){ITEMS_FIXED_TEXT, n, .bytes = text_or_empty(bytes), .size = width},
                  result);
}

n4m_status_t n4m_encode_offset_text(n4m_context_t* ctx, const void* bytes, int64_t n_bytes,
                                    const n4m_matrix_view_t* offsets,
                                    n4m_method_result_t** result) {
    START(ctx);
    Items items = {ITEMS_OFFSET_TEXT, -1, .bytes = text_or_empty(bytes), .size = n_bytes};
    items.column = nm_vector(&job, offsets, "offsets", &items.n);
    if (--items.n < 0)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "offsets is empty; n strings need n + 1");
    if ((uint64_t)n_bytes > PTRDIFF_MAX)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "n_bytes is negative or too large");
    if (n_bytes > 0) REQUIRE(bytes);
    if (items.n == 0 && !job.status) nm_read_text(&job, &items, 0, 0, NULL); /* checks the offset */
    return encode(ctx, &job, &items, result);
}

n4m_status_t n4m_encode_view_text(n4m_context_t* ctx, const void* views, int64_t n,
                                  const void* const* buffers, const int64_t* buffer_sizes,
                                  int64_t n_buffers, n4m_method_result_t** result) {
    START(ctx);
    if (n < 0 || n_buffers < 0)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "n or n_buffers is negative");
    if (n > 0) REQUIRE(views);
    if (n_buffers > 0 && REQUIRE(buffers)) REQUIRE(buffer_sizes);
    Items items = {ITEMS_VIEW_TEXT,    n,
                   .bytes = views,     .size = n_buffers,
                   .buffers = buffers, .buffer_sizes = buffer_sizes};
    return encode(ctx, &job, &items, result);
}
