/* Text in chunks gets the same codes by dictionary and by partition, whatever the threads. */
#include "support/handles.h"
#include "support/text_sample.h"

static n4m_context_t* ctx;

static void test_codes(int64_t n, int64_t labels, bool is_sorted) {
    TextSample* s = text_sample_create(n, labels, is_sorted);
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        describe("%d strings, %d labels, %d threads", (int)n, (int)labels, threads);
        n4m_method_result_t* result;
        OK(n4m_context_set_num_threads(ctx, threads));
        OK(n4m_encode_text(ctx, s->chunks, TEXT_CHUNKS, &result));
        check_text_codes(result, s, labels);
    }
    text_sample_destroy(s);
}

static void test_locating(void) {
    describe("locating");
    enum { N = 2000 };
    TextSample* s = text_sample_create(N, 500, false);
    static int64_t positions[N];
    static n4m_string_t found[N];
    for (int i = 0; i < N; i++) positions[i] = i * 7 % N;
    OK(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, positions, N, found));
    for (int i = 0; i < N; i++) {
        n4m_string_t wanted = s->strings[positions[i]];
        CHECK(!wanted.bytes == !found[i].bytes);
        if (!wanted.bytes) continue;
        CHECK(found[i].size == wanted.size && !memcmp(found[i].bytes, wanted.bytes, wanted.size));
    }
    OK(n4m_locate_text(ctx, NULL, 0, NULL, 0, NULL));
    INVALID(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, (int64_t[]){N}, 1, found));
    INVALID(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, (int64_t[]){-1}, 1, found));
    INVALID(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, positions, -1, found));
    NULL_REFUSED(n4m_locate_text(NULL, s->chunks, TEXT_CHUNKS, positions, 1, found));
    NULL_REFUSED(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, NULL, 1, found));
    NULL_REFUSED(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, positions, 1, NULL));
    s->n_bytes = 3;
    INVALID(n4m_locate_text(ctx, s->chunks, TEXT_CHUNKS, positions, N, found));
    text_sample_destroy(s);
}

static n4m_status_t encode_twice(n4m_text_chunk_t chunk) {
    n4m_method_result_t* result;
    n4m_status_t status = n4m_encode_text(ctx, (n4m_text_chunk_t[]){chunk, chunk}, 2, &result);
    CHECK(!result == (status != N4M_OK));
    n4m_method_result_destroy(result);
    return status;
}

static void test_bad_chunks(void) {
    describe("bad chunks");
    const n4m_text_chunk_t good = {.layout = N4M_TEXT_OFFSETS_32,
                                   .n = 2,
                                   .items = (int32_t[]){0, 1, 3},
                                   .buffers = (const void*[]){"abc"},
                                   .buffer_sizes = (int64_t[]){3},
                                   .n_buffers = 1};
    n4m_text_chunk_t bad;
#define WITH(change) (bad = good, bad.change, encode_twice(bad))
    OK(encode_twice(good));
    INVALID(WITH(layout = 5));
    INVALID(WITH(layout = -1));
    INVALID(WITH(n = -1));
    INVALID(WITH(width = -1));
    INVALID(WITH(first_bit = -1));
    INVALID(WITH(first_bit = INT64_MAX));
    INVALID(WITH(n_buffers = 0));
    INVALID(WITH(items = ((int32_t[]){-1, 1, 3})));
    INVALID(WITH(items = ((int32_t[]){-3, -2, -1})));
    INVALID(WITH(items = ((int32_t[]){0, 4, 3})));
    INVALID(WITH(buffer_sizes = (int64_t[]){-3}));
    INVALID(WITH(buffers = (const void*[]){NULL}));
    NULL_REFUSED(WITH(items = NULL));
    NULL_REFUSED(WITH(buffers = NULL));
    NULL_REFUSED(WITH(buffer_sizes = NULL));
    EQUAL(N4M_ERR_UNSUPPORTED, WITH(n = INT64_C(1) << 30));

    n4m_method_result_t* result;
    INVALID(n4m_encode_text(ctx, &good, -1, &result));
    NULL_REFUSED(n4m_encode_text(ctx, NULL, 1, &result));
    NULL_REFUSED(n4m_encode_text(NULL, &good, 1, &result));
    NULL_REFUSED(n4m_encode_text(ctx, &good, 1, NULL));
}

int main(void) {
    ctx = new_context(1);
    test_codes(0, 1, false);
    test_codes(20, 5, false);
    test_codes(140000, 20, false);
    test_codes(140000, 3000, false);
    test_codes(140000, 3000, true);
    test_codes(140000, 20000, true); /* each thread's dictionary may fit, but not their union */
    test_codes(140000, 30000, false);
    test_codes(140000, 10000000, false);
    test_locating();
    test_bad_chunks();
    n4m_context_destroy(ctx);
    return 0;
}
