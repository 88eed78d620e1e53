#include "support/fixture.h"

#include "support/random.h"

enum { UNWRITTEN = 0xA5 };

static void fill_table(Fixture* f) {
    n4m_contingency_destroy(f->good.table);
    f->good.other = f->good.table = new_table();
    const int64_t ends[] = {0, f->table_rows * 9 / 10, f->table_rows - 3, f->table_rows};
    for (int i = 1; i < LENGTH_OF(ends); i++)
        sample_update(f->inspector, f->good.table, &f->sample, ends[i - 1], ends[i], false);
    f->table_digest = digest_table(f->inspector, f->good.table);
}

static void make_inputs(Fixture* f, int64_t n) {
    f->offsets = allocate(n + 1, sizeof(int64_t));
    for (int64_t i = 0; i <= n; i++) f->offsets[i] = 8 * i;
    f->views = allocate(n, sizeof *f->views);
    for (int64_t i = 1; i < n; i++)
        f->views[i] = text_view(f->sample.labels[0], 0, 8 * (i - 1), i % 2 ? 16 : 8);
    for (int side = 0; side < 2; side++) {
        f->small_labels[side] = allocate(n, sizeof(int64_t));
        for (int64_t i = 0; i < n; i++)
            f->small_labels[side][i] =
                (int64_t)(scramble((uint64_t)f->sample.labels[side][i]) % JACCARD_CLUSTERS);
        f->labelings[side] = view_of(f->sample.labels[side], n, N4M_DTYPE_I64);
    }
    f->labelings[2] = view_of(f->small_labels[1], n, N4M_DTYPE_I64);
    f->counts = view_of(f->sample.counts, n, N4M_DTYPE_I64);
    f->offsets_view = view_of(f->offsets, n + 1, N4M_DTYPE_I64);
}

Fixture* fixture_create(Shape shape, int64_t table_rows, int32_t threads) {
    Fixture* f = allocate(1, sizeof *f);
    f->sample = sample_create(shape);
    f->table_rows = table_rows;
    f->inspector = new_context(1);
    make_inputs(f, shape.n);
    f->good = (Arguments){
        .ctx = new_context(threads),
        .cfg = sample_config(&f->sample),
        .measure = "adjusted_rand_index",
        .level = 0.95,
        .side = N4M_SIDE_PREDICTED,
        .method = N4M_MATCHING_ONE_TO_ONE,
        .reference = &f->labelings[0],
        .predicted = &f->labelings[1],
        .predicted_b = &f->labelings[2],
        .labels = &f->labelings[0],
        .offsets = &f->offsets_view,
        .matrix = &f->counts,
        .references = &f->labelings[0],
        .predictions = &f->labelings[1],
        .labels_a = f->small_labels[0],
        .labels_b = f->small_labels[1],
        .bytes = f->sample.labels[0],
        .views = f->views,
        .buffers = &f->good.bytes,
        .buffer_sizes = &f->good.n_bytes,
        .n = shape.n,
        .n_views = shape.n,
        .n_buffers = 1,
        .n_bytes = 8 * shape.n,
        .width = 8,
        .n_clusters_a = JACCARD_CLUSTERS,
        .n_clusters_b = JACCARD_CLUSTERS,
        .n_references = 1,
        .n_predictions = 2,
        .result = &f->outputs.result,
        .index = &f->outputs.index,
        .score = &f->outputs.score,
        .jaccard = f->outputs.jaccard,
        .lowest = &f->outputs.range[0],
        .highest = &f->outputs.range[1],
        .intersections = f->outputs.intersections,
        .sizes_a = f->outputs.sizes[0],
        .sizes_b = f->outputs.sizes[1],
    };
    fill_table(f);
    memset(&f->outputs, UNWRITTEN, sizeof f->outputs);
    return f;
}

void fixture_destroy(Fixture* f) {
    n4m_context_destroy(f->good.ctx);
    n4m_context_destroy(f->inspector);
    n4m_config_destroy((n4m_config_t*)f->good.cfg);
    n4m_contingency_destroy(f->good.table);
    sample_destroy(&f->sample);
    free(f->small_labels[0]);
    free(f->small_labels[1]);
    free(f->offsets);
    free(f->views);
    free(f);
}

uint64_t fixture_settle(Fixture* f, const Call* call, const Arguments* arguments,
                        n4m_status_t status) {
    uint64_t digest = status;
    if (call_takes(call, "result") && arguments->result) {
        CHECK(!f->outputs.result == (status != N4M_OK));
        if (status == N4M_OK) digest = digest_and_destroy(f->outputs.result);
        memset(&f->outputs.result, UNWRITTEN, sizeof f->outputs.result);
    }
    for (size_t i = 0; i < sizeof f->outputs; i++) {
        uint8_t byte = ((const uint8_t*)&f->outputs)[i];
        CHECK(status == N4M_OK || byte == UNWRITTEN);
        digest = scramble(digest) ^ byte;
    }
    memset(&f->outputs, UNWRITTEN, sizeof f->outputs);

    if (arguments->ctx) EQUAL(status != N4M_OK, *n4m_context_last_error(arguments->ctx) != '\0');
    n4m_context_clear_error(arguments->ctx);

    if (!call_takes(call, "table")) return digest;
    uint64_t table_digest = digest_table(f->inspector, f->good.table);
    CHECK(status == N4M_OK || table_digest == f->table_digest);
    if (status == N4M_OK && !call_takes(call, "result")) fill_table(f);
    return digest ^ table_digest;
}

uint64_t fixture_run(Fixture* f, const Call* call) {
    return fixture_settle(f, call, &f->good, call->run(&f->good));
}
