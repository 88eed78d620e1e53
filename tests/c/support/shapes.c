#include "support/shapes.h"

#include "support/random.h"

const Shape SHAPES[] = {
    {"dense, tiny table", 660001, .clusters = 10, .agreement = 70},
    {"dense, with short runs", 530001, .clusters = 100, .giant = 30, .run = 4},
    {"dense, large table", 530001, .clusters = 600, .agreement = 90},
    {"sparse, one bucket", 70001, .clusters = 5000, .agreement = 80},
    {"sparse, one bucket of wide keys", 40001, .clusters = 100000, .agreement = 50},
    {"sparse, narrow keys", 270001, .clusters = 5000, .agreement = 80},
    {"sparse, wide keys", 270001, .clusters = 900000, .agreement = 50},
    {"sparse, one giant cluster", 270001, .clusters = 100000, .giant = 80},
    {"condensed", 270001, .clusters = 50, .agreement = 50, .spacing = UINT64_C(1) << 48},
    {"condensed, with rare pairs", 270001, .clusters = 3000, .giant = 85, .spacing = SCATTERED},
    {"runs", 1050001, .clusters = 5000, .agreement = 50, .run = 37},
    {"encoded", 100001, .clusters = 20000, .spacing = SCATTERED},
    {"placed", 320001, .clusters = 400000, .agreement = 30, .spacing = SCATTERED},
    {"encoded, short", 5001, .clusters = 300, .agreement = 50, .spacing = UINT64_C(1) << 32},
    {"dense, then an outlier", 270001, .clusters = 10, .outlier = 60000},
    {"sparse, then an outlier", 270001, .clusters = 3000, .agreement = 90, .outlier = INT64_MIN},
    {"sparse, with a far label", 40001, .clusters = 3000, .agreement = 90, .far = 10},
    {0},
};

const Shape NEEDS_AUCTION = {"needs an auction", 16000, .clusters = 1600};

Sample sample_create(Shape shape) {
    Sample s = {shape.n,
                {allocate(shape.n, sizeof(int64_t)), allocate(shape.n, sizeof(int64_t))},
                allocate(shape.n, sizeof(int64_t))};
    uint64_t state = (uint64_t)shape.n << 32;
    int64_t pair[2] = {0, 0};
    for (int64_t i = 0; i < s.n; i++) {
        if (!shape.run || i % shape.run == 0) {
            int64_t clusters = random_below(&state, 100) < shape.giant ? 1 : shape.clusters;
            pair[0] = random_below(&state, clusters);
            pair[1] = random_below(&state, 100) < shape.agreement ? pair[0]
                                                                  : random_below(&state, clusters);
        }
        for (int side = 0; side < 2; side++)
            s.labels[side][i] =
                (int64_t)((uint64_t)(pair[side] - 1) * (shape.spacing ? shape.spacing : 1));
        if (shape.far && random_below(&state, 100) < shape.far) s.labels[0][i] = INT32_MIN;
        s.counts[i] = random_below(&state, 4);
    }
    if (shape.outlier) s.labels[1][s.n - 2] = shape.outlier;
    return s;
}

void sample_destroy(Sample* sample) {
    free(sample->labels[0]);
    free(sample->labels[1]);
    free(sample->counts);
}

void sample_update(n4m_context_t* ctx, n4m_contingency_t* table, const Sample* sample,
                   int64_t start, int64_t end, bool weighted) {
    n4m_matrix_view_t reference = view_of(sample->labels[0] + start, end - start, N4M_DTYPE_I64);
    n4m_matrix_view_t predicted = view_of(sample->labels[1] + start, end - start, N4M_DTYPE_I64);
    n4m_matrix_view_t counts = view_of(sample->counts + start, end - start, N4M_DTYPE_I64);
    OK(n4m_contingency_update(ctx, table, &reference, &predicted, weighted ? &counts : NULL));
}

Naive sample_naive(const Sample* sample, bool weighted) {
    Naive naive = {0};
    naive_add(&naive, sample->labels[0], sample->labels[1], weighted ? sample->counts : NULL,
              sample->n);
    return naive;
}

n4m_config_t* sample_config(const Sample* sample) {
    n4m_config_t* cfg = new_config();
    const int64_t* other = sample->labels[0];
    while (*other == *sample->labels[0]) other++;
    OK(n4m_config_set_noise(cfg, N4M_SIDE_REFERENCE, sample->labels[0], 1));
    OK(n4m_config_set_noise(cfg, N4M_SIDE_PREDICTED, sample->labels[1] + sample->n - 1, 1));
    OK(n4m_config_set_drop(cfg, N4M_SIDE_REFERENCE, other, 1));
    return cfg;
}
