/* Spoils one argument at a time, in every call that takes a context and does work. */
#include <math.h>

#include "support/fixture.h"

static Fixture* f;

static void check_refusal(const Call* call, const Arguments* spoiled, const char* how,
                          n4m_status_t expected) {
    describe("%s with %s", call->name, how);
    EQUAL(expected, call->run(spoiled));
    fixture_settle(f, call, spoiled, expected);
}

static void check_refusals(const Arguments* spoiled, const char* field, const char* how,
                           n4m_status_t expected) {
    int takers = 0;
    for (const Call* call = CALLS; call->name; call++) {
        if (!call_takes(call, field)) continue;
        check_refusal(call, spoiled, how, expected);
        takers++;
    }
    CHECK(takers > 0);
}

#define REFUSED(field, value, status)                                                              \
    do {                                                                                           \
        Arguments spoiled = f->good;                                                               \
        spoiled.field = (value);                                                                   \
        check_refusals(&spoiled, #field, #field " = " #value, N4M_ERR_##status);                   \
    } while (0)

static void test_null_pointers(void) {
#define REQUIRED(field) REFUSED(field, NULL, NULL_POINTER)
    REQUIRED(ctx);
    REQUIRED(table);
    REQUIRED(other);
    REQUIRED(measure);
    REQUIRED(reference);
    REQUIRED(predicted);
    REQUIRED(predicted_b);
    REQUIRED(labels);
    REQUIRED(offsets);
    REQUIRED(matrix);
    REQUIRED(references);
    REQUIRED(labels_a);
    REQUIRED(labels_b);
    REQUIRED(bytes);
    REQUIRED(views);
    REQUIRED(buffers);
    REQUIRED(buffer_sizes);
    REQUIRED(result);
    REQUIRED(index);
    REQUIRED(score);
    REQUIRED(jaccard);
    REQUIRED(lowest);
    REQUIRED(highest);
    REQUIRED(intersections);
    REQUIRED(sizes_a);
    REQUIRED(sizes_b);
}

static void test_sizes(void) {
    const int64_t sizes[] = {-1, INT64_MIN, INT64_MAX};
    for (int i = 0; i < LENGTH_OF(sizes); i++) {
        REFUSED(n, sizes[i], INVALID_ARGUMENT);
        REFUSED(width, sizes[i], INVALID_ARGUMENT);
        REFUSED(n_references, sizes[i], INVALID_ARGUMENT);
        REFUSED(n_predictions, sizes[i], INVALID_ARGUMENT);
        if (sizes[i] > 0) continue;
        REFUSED(n_bytes, sizes[i], INVALID_ARGUMENT);
        REFUSED(n_views, sizes[i], INVALID_ARGUMENT);
        REFUSED(n_buffers, sizes[i], INVALID_ARGUMENT);
        REFUSED(n_clusters_a, sizes[i], INVALID_ARGUMENT);
        REFUSED(n_clusters_b, sizes[i], INVALID_ARGUMENT);
    }
    REFUSED(n_bytes, f->good.n_bytes - 1, INVALID_ARGUMENT);
    REFUSED(n_views, INT64_MAX, UNSUPPORTED);
    REFUSED(n_buffers, 0, INVALID_ARGUMENT);
    REFUSED(n_clusters_a, 1, INVALID_ARGUMENT);
    REFUSED(n_clusters_b, 0, INVALID_ARGUMENT);
    REFUSED(n_clusters_a, 100000000 / JACCARD_CLUSTERS + 1, UNSUPPORTED);
    REFUSED(n_clusters_b, INT64_MAX, UNSUPPORTED);
}

static void test_choices(void) {
    static char long_name[10000];
    memset(long_name, 'x', sizeof long_name - 1);
    REFUSED(measure, long_name, INVALID_ARGUMENT);
    REFUSED(measure, "", INVALID_ARGUMENT);
    REFUSED(measure, "%s%n\xff", INVALID_ARGUMENT);
    REFUSED(side, (n4m_side_t)2, INVALID_ARGUMENT);
    REFUSED(side, (n4m_side_t)-1, INVALID_ARGUMENT);
    REFUSED(method, (n4m_matching_t)2, INVALID_ARGUMENT);
    REFUSED(method, (n4m_matching_t)-1, INVALID_ARGUMENT);
    REFUSED(level, 0, INVALID_ARGUMENT);
    REFUSED(level, 1, INVALID_ARGUMENT);
    REFUSED(level, NAN, INVALID_ARGUMENT);

    n4m_config_t* noise_and_drop = new_config();
    OK(n4m_config_set_noise(noise_and_drop, N4M_SIDE_PREDICTED, &(int64_t){3}, 1));
    OK(n4m_config_set_drop(noise_and_drop, N4M_SIDE_PREDICTED, &(int64_t){3}, 1));
    REFUSED(cfg, noise_and_drop, INVALID_ARGUMENT);
    n4m_config_destroy(noise_and_drop);
}

#define REFUSED_BESIDE_OTHERS(view, status)                                                        \
    REFUSED(reference, &view, status);                                                             \
    REFUSED(predicted, &view, status);                                                             \
    REFUSED(predicted_b, &view, status);                                                           \
    REFUSED(counts, &view, status);                                                                \
    REFUSED(references, &view, status);                                                            \
    REFUSED(predictions, ((n4m_matrix_view_t[]){f->labelings[0], view}), status)

#define REFUSED_ANYWHERE(status, ...)                                                              \
    do {                                                                                           \
        n4m_matrix_view_t view = {__VA_ARGS__, 0};                                                 \
        REFUSED_BESIDE_OTHERS(view, status);                                                       \
        REFUSED(labels, &view, status);                                                            \
        REFUSED(offsets, &view, status);                                                           \
    } while (0)

static void test_views(void) {
    int64_t n = f->good.n, *data = f->offsets;
    REFUSED_ANYWHERE(NULL_POINTER, NULL, n, 1, 1, 1, N4M_DTYPE_I64);
    REFUSED_ANYWHERE(INVALID_ARGUMENT, data, -1, 1, 1, 1, N4M_DTYPE_I64);
    REFUSED_ANYWHERE(INVALID_ARGUMENT, data, n, 1, 1, 1, (n4m_dtype_t)5);
    REFUSED_ANYWHERE(INVALID_ARGUMENT, data, n, 1, INT64_MAX, 1, N4M_DTYPE_I64);
    REFUSED_ANYWHERE(STRIDE_INVALID, data, n, 1, -1, 1, N4M_DTYPE_I64);
    REFUSED_ANYWHERE(STRIDE_INVALID, data, n, 1, 0, 1, N4M_DTYPE_I64);
    REFUSED_ANYWHERE(SHAPE_MISMATCH, data, n / 2, 2, 2, 1, N4M_DTYPE_I64);
    n4m_matrix_view_t shorter = view_of(data, n - 1, N4M_DTYPE_I64);
    REFUSED_BESIDE_OTHERS(shorter, SHAPE_MISMATCH);
}

/* The bad value comes late, after the call has done most of its work. */
static void test_values(void) {
    int64_t n = f->good.n;
    const double not_whole[] = {0.5,      -0x1p-149, 0x1p22 + 0.5, NAN,
                                INFINITY, -INFINITY, 0x1p63,       -0x1p64};
    double* doubles = allocate(n, sizeof *doubles);
    float* floats = allocate(n, sizeof *floats);
    for (int i = 0; i < LENGTH_OF(not_whole); i++) {
        floats[n - 2] = (float)(doubles[n - 2] = not_whole[i]);
        REFUSED_ANYWHERE(INVALID_ARGUMENT, doubles, n, 1, 1, 1, N4M_DTYPE_F64);
        REFUSED_ANYWHERE(INVALID_ARGUMENT, floats, n, 1, 1, 1, N4M_DTYPE_F32);
    }
    free(doubles);
    free(floats);

    int64_t* counts = f->sample.counts;
    n4m_matrix_view_t unsigned_counts = view_of(counts, n, N4M_DTYPE_U64);
    counts[n - 2] = -1;
    REFUSED(counts, &f->counts, INVALID_ARGUMENT);
    REFUSED(matrix, &f->counts, INVALID_ARGUMENT);
    REFUSED(counts, &unsigned_counts, UNSUPPORTED);
    counts[n - 2] = INT64_C(1) << 53;
    REFUSED(counts, &f->counts, UNSUPPORTED);
    for (int64_t i = 0; i < n; i++) counts[i] = INT64_MAX;
    REFUSED(counts, &f->counts, UNSUPPORTED);
}

int main(void) {
    const Shape shapes[] = {{"short", 600, .clusters = 12, .agreement = 60},
                            {"sampled", 20000, .clusters = 500, .agreement = 60}};
    for (int i = 0; i < LENGTH_OF(shapes); i++) {
        f = fixture_create(shapes[i], shapes[i].n, 2);
        for (const Call* call = CALLS; call->name; call++) {
            describe("%s with good arguments", call->name);
            OK(call->run(&f->good));
            fixture_settle(f, call, &f->good, N4M_OK);
        }
        test_null_pointers();
        test_sizes();
        test_choices();
        test_views();
        test_values();
        fixture_destroy(f);
    }
    return 0;
}
