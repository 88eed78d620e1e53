/* The encoders number labels in order of first appearance, whatever the threads. */
#include "support/random.h"
#include "support/shapes.h"
#include "support/text_view.h"

static n4m_context_t* ctx;

static void test_integers(Shape shape, n4m_dtype_t dtype, int layout) {
    Sample sample = sample_create(shape);
    Vector labels = vector_create(sample.labels[1], sample.n, dtype, layout);
    n4m_method_result_t* result;
    OK(n4m_encode_integers(ctx, &labels.view, &result));
    check_codes(result, sample.labels[1], sample.n);
    vector_destroy(&labels);
    sample_destroy(&sample);
}

/* Text 0 of a length is all zero bytes, and text k differs from it only in byte k - 1. So a
 * comparison that skips a byte or the length, or stops at a zero, joins two labels. */
static void test_text(int64_t n, int64_t shortest, int64_t longest, int layout) {
    describe("%d texts of %d to %d bytes", (int)n, (int)shortest, (int)longest);
    int64_t *identities = allocate(n, sizeof(int64_t)), *offsets = allocate(n + 1, sizeof(int64_t));
    int64_t* bytes = allocate(n * longest, sizeof(int64_t));
    uint64_t state = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t length = shortest + random_below(&state, longest - shortest + 1);
        int64_t k = random_below(&state, length + 1);
        if (k > 0) bytes[offsets[i] + k - 1] = 0x80;
        offsets[i + 1] = offsets[i] + length;
        identities[i] = length << 32 | k;
    }
    Vector text = vector_create(bytes, offsets[n], N4M_DTYPE_U8, layout);
    Vector bounds = vector_create(offsets, n + 1, n % 2 ? N4M_DTYPE_I32 : N4M_DTYPE_I64, layout);
    n4m_method_result_t* result;
    OK(n4m_encode_offset_text(ctx, text.view.data, offsets[n], &bounds.view, &result));
    check_codes(result, identities, n);
    TextView* views = allocate(n, sizeof *views);
    for (int64_t i = 0; i < n; i++)
        views[i] = text_view(text.view.data, 1, offsets[i], offsets[i + 1] - offsets[i]);
    OK(n4m_encode_view_text(ctx, views, n, (const void*[]){NULL, text.view.data},
                            (int64_t[]){0, offsets[n]}, 2, &result));
    check_codes(result, identities, n);
    if (shortest == longest) {
        OK(n4m_encode_fixed_text(ctx, text.view.data, n, longest, &result));
        check_codes(result, identities, n);
    }
    vector_destroy(&text);
    vector_destroy(&bounds);
    free(views);
    free(identities);
    free(offsets);
    free(bytes);
}

static n4m_status_t encode_six_bytes(const int64_t* offsets, int64_t count) {
    n4m_method_result_t* result;
    n4m_matrix_view_t view = view_of(offsets, count, N4M_DTYPE_I64);
    n4m_status_t status = n4m_encode_offset_text(ctx, "ababab", 6, &view, &result);
    n4m_method_result_destroy(result);
    return status;
}

static void test_limits(void) {
    describe("limits");
    OK(encode_six_bytes((int64_t[]){2, 2, 6}, 3));
    INVALID(encode_six_bytes(NULL, 0));
    INVALID(encode_six_bytes((int64_t[]){-1, 2}, 2));
    INVALID(encode_six_bytes((int64_t[]){0, 4, 2, 6}, 4));
    INVALID(encode_six_bytes((int64_t[]){0, 7}, 2));
    INVALID(encode_six_bytes((int64_t[]){7}, 1));

    n4m_method_result_t* result;
    OK(n4m_encode_fixed_text(ctx, NULL, 3, 0, &result));
    check_codes(result, (int64_t[]){0, 0, 0}, 3);
    EQUAL(N4M_ERR_UNSUPPORTED, n4m_encode_fixed_text(ctx, NULL, INT64_C(1) << 31, 0, &result));
}

static void test_views_outside_their_buffer(void) {
    const TextView outside[] = {{15, 0, 0, 0}, {13, 0, 0, 2}, {13, 0, 0, -1}, {13, 0, 0, INT32_MAX},
                                {-1, 0, 0, 1}, {13, 0, 1, 0}, {13, 0, 2, 0},  {13, 0, -1, 0}};
    const void* buffers[] = {"fourteen bytes", NULL};
    n4m_method_result_t* result;
    for (int i = 0; i < LENGTH_OF(outside); i++) {
        describe("view %d", i);
        INVALID(
            n4m_encode_view_text(ctx, &outside[i], 1, buffers, (int64_t[]){14, 14}, 2, &result));
    }
}

int main(void) {
    ctx = new_context(1);
    /* Long enough for the cache of short strings, and wider than any that it takes. */
    for (int64_t width = 0; width <= 132; width += width < 40 ? 1 : 4) {
        test_text(2100 + width, width, width, PLAIN);
        test_text(2100 + width, width, width, AFTER_GUARD);
    }
    test_text(5000, 0, 31, PLAIN);
    test_text(0, 4, 4, PLAIN);
    for (int32_t threads = 1; threads <= 5; threads += 4) {
        OK(n4m_context_set_num_threads(ctx, threads));
        test_text(100001, 0, 40, PLAIN);
        describe("integers on %d threads", threads);
        test_integers((Shape){"empty", 0, .clusters = 1}, N4M_DTYPE_I8, PLAIN);
        test_integers((Shape){"a late label", 200000, .clusters = 50, .outlier = 99}, N4M_DTYPE_F32,
                      STRIDED);
        test_integers((Shape){"mostly new", 80000, .clusters = 100000, .spacing = SCATTERED},
                      N4M_DTYPE_U64, MISALIGNED);
        test_integers((Shape){"far ids", 80000, .clusters = 100000, .spacing = SCATTERED},
                      N4M_DTYPE_I64, STRIDED);
        test_integers((Shape){"close ids", 80000, .clusters = 100000}, N4M_DTYPE_I32, STRIDED);
    }
    test_views_outside_their_buffer();
    test_limits();
    n4m_context_destroy(ctx);
    return 0;
}
