/* A libFuzzer target: any sequence of calls must keep two tables equal to their naive copies. */
#include <math.h>

#include "fuzz/features.h"
#include "support/naive.h"

enum { MAX_STEPS = 24, NEGATIVE = 1, ABOVE_INT64 = 2 };
static const int64_t MAX_ITEMS = INT64_C(1) << 53;
/* Adjusted mutual information takes time that grows with the counts. */
static const int64_t MAX_ITEMS_FOR_ALL_MEASURES = 1 << 20;

typedef struct {
    Naive naive;
    int signs[2];
    n4m_contingency_t* table;
} Model;

typedef struct {
    Input input;
    n4m_context_t* ctx;
    n4m_config_t* cfg;
    Model models[2];
} State;

/* The model follows the table if the call had to succeed. */
static void follow(Model* model, const Model* added, n4m_status_t status) {
    bool too_many = model->naive.items + added->naive.items > MAX_ITEMS, clash = false;
    for (int side = 0; side < 2; side++)
        clash |= (model->signs[side] | added->signs[side]) == (NEGATIVE | ABOVE_INT64);
    if (too_many || clash) {
        CHECK((too_many && status == N4M_ERR_UNSUPPORTED) ||
              (clash && status == N4M_ERR_DTYPE_MISMATCH));
        return;
    }
    OK(status);
    naive_merge(&model->naive, &added->naive);
    for (int side = 0; side < 2; side++) model->signs[side] |= added->signs[side];
}

static void update(State* s, Model* model) {
    int64_t n = choose_length(&s->input);
    Labels sides[2];
    for (int side = 0; side < 2; side++) sides[side] = choose_labels(&s->input, n);
    bool weighted = choose(&s->input, 2);
    Labels counts = weighted ? choose_counts(&s->input, n) : (Labels){0};
    Model batch = {0};
    naive_add(&batch.naive, sides[0].values, sides[1].values, counts.values, n);
    for (int side = 0; side < 2; side++)
        for (int64_t k = 0; k < batch.naive.size; k++)
            if (batch.naive.cells[k].label[side] < 0)
                batch.signs[side] =
                    sides[side].stored.view.dtype == N4M_DTYPE_U64 ? ABOVE_INT64 : NEGATIVE;
    follow(model, &batch,
           n4m_contingency_update(s->ctx, model->table, &sides[0].stored.view,
                                  &sides[1].stored.view, weighted ? &counts.stored.view : NULL));
    free(batch.naive.cells);
    for (int side = 0; side < 2; side++) labels_destroy(&sides[side]);
    if (weighted) labels_destroy(&counts);
}

static void merge(State* s, Model* model) {
    const Model* other = &s->models[choose(&s->input, 2)];
    follow(model, other, n4m_contingency_merge(s->ctx, model->table, other->table));
}

static void freeze(State* s, Model* model) { OK(n4m_contingency_freeze(s->ctx, model->table)); }

/* Picks noise and dropped labels, mostly among those that the table holds. */
static void configure(State* s, Model* model) {
    int side = choose(&s->input, 2), count = 0, wanted = choose(&s->input, 5);
    int64_t labels[4];
    for (int i = 0; i < wanted; i++) {
        int k = choose(&s->input, 256);
        labels[count] = k < model->naive.size ? model->naive.cells[k].label[side] : k;
        int earlier = 0;
        while (labels[earlier] != labels[count]) earlier++;
        count += earlier == count;
    }
    int noise = choose(&s->input, count + 1);
    OK(n4m_config_set_noise(s->cfg, (n4m_side_t)side, labels, noise));
    OK(n4m_config_set_drop(s->cfg, (n4m_side_t)side, labels + noise, count - noise));
    OK(n4m_config_set_average(s->cfg, (n4m_average_t)choose(&s->input, 4)));
    OK(n4m_context_set_backend(s->ctx, (n4m_backend_t)choose(&s->input, 3)));
}

static void score(State* s, Model* model) {
    static const char* const checked[] = {"adjusted_rand_index", "mutual_info"};
    n4m_config_t* cfg;
    OK(n4m_config_clone(s->cfg, &cfg));
    if (model->naive.items > MAX_ITEMS_FOR_ALL_MEASURES)
        OK(n4m_config_set_measures(cfg, checked, LENGTH_OF(checked)));
    check_scores(s->ctx, cfg, model->table, &model->naive);
    n4m_config_destroy(cfg);
}

static void match(State* s, Model* model) {
    check_matchings(s->ctx, s->cfg, model->table, &model->naive);
}

static void describe_clusters(State* s, Model* model) {
    int side = choose(&s->input, 2);
    n4m_method_result_t* result;
    OK(n4m_preflight_clusters(s->ctx, s->cfg, model->table, (n4m_side_t)side, &result));
    int64_t count;
    const int64_t *labels = integers_of(result, "label", &count),
                  *sizes = integers_of(result, "size", &count);
    Naive margin = naive_margin(&model->naive, side);
    for (int64_t i = 0; i < count; i++) {
        int64_t k = naive_find(&margin, labels[i], 0);
        CHECK(k >= 0 && !is_noise(s->cfg, side, labels[i]));
        EQUAL(margin.cells[k].count, sizes[i]);
    }
    free(margin.cells);
    digest_and_destroy(result);
}

static const char* choose_measure(State* s) {
    return n4m_measure_name(choose(&s->input, n4m_measure_count()));
}

static void check_interval(n4m_status_t status, n4m_method_result_t* result) {
    if (status == N4M_ERR_UNSUPPORTED) return;
    OK(status);
    double estimate = scalar_of(result, "estimate");
    CHECK(scalar_of(result, "low") <= estimate && estimate <= scalar_of(result, "high"));
    n4m_method_result_destroy(result);
}

static void interval(State* s, Model* model) {
    n4m_method_result_t* result;
    n4m_status_t status =
        n4m_preflight_interval(s->ctx, s->cfg, model->table, choose_measure(s), 0.9, &result);
    check_interval(status, result);
}

static void estimate(State* s, Model* model) {
    const char* measure = choose_measure(s);
    n4m_sampling_t sampling = choose(&s->input, 2) ? N4M_SAMPLING_SIZE : N4M_SAMPLING_UNIFORM;
    n4m_method_result_t* result;
    n4m_status_t status =
        n4m_preflight_estimate(s->ctx, s->cfg, model->table, measure, sampling, 0.9, &result);
    if (status == N4M_OK && scalar_of(result, "refusal") != N4M_REFUSAL_NONE) {
        CHECK(isnan(scalar_of(result, "low")));
        n4m_method_result_destroy(result);
    } else {
        check_interval(status, result);
    }
}

/* The calls on several labelings must agree with single scores. */
static void compare_labelings(State* s, Model* model) {
    (void)model;
    enum { COUNT = 3 };
    const char* measure = choose_measure(s);
    int64_t n = choose_length(&s->input) % 2048, rows, cols;
    Labels labelings[COUNT];
    n4m_matrix_view_t views[COUNT];
    for (int i = 0; i < COUNT; i++) {
        labelings[i] = choose_labels(&s->input, n);
        views[i] = labelings[i].stored.view;
    }
    n4m_method_result_t* result;
    const double* scores;
    OK(n4m_preflight_pairwise(s->ctx, s->cfg, measure, views, COUNT, NULL, 0, NULL, &result));
    OK(n4m_method_result_get_double_matrix(result, "scores", &scores, &rows, &cols));
    for (int k = 0; k < COUNT * COUNT; k++) {
        double single;
        OK(n4m_preflight_score(s->ctx, s->cfg, measure, &views[k / COUNT], &views[k % COUNT], NULL,
                               &single));
        describe("%s", measure);
        CHECK(single == scores[k] || (isnan(single) && isnan(scores[k])));
    }
    n4m_method_result_destroy(result);
    n4m_status_t status = n4m_preflight_difference(s->ctx, s->cfg, measure, 0.9, &views[0],
                                                   &views[1], &views[2], NULL, &result);
    check_interval(status, result);
    for (int i = 0; i < COUNT; i++) labels_destroy(&labelings[i]);
}

static void encode(State* s, Model* model) {
    (void)model;
    int64_t n = choose_length(&s->input);
    Labels labels = choose_labels(&s->input, n);
    n4m_method_result_t* result;
    OK(n4m_encode_integers(s->ctx, &labels.stored.view, &result));
    check_codes(result, labels.values, n);
    OK(n4m_encode_fixed_text(s->ctx, labels.values, n, sizeof(int64_t), &result));
    check_codes(result, labels.values, n);

    bool are_offsets =
        n > 0 && labels.values[0] >= 0 && labels.values[n - 1] <= (int64_t)s->input.left;
    for (int64_t i = 1; i < n; i++) are_offsets &= labels.values[i - 1] <= labels.values[i];
    EQUAL(are_offsets ? N4M_OK : N4M_ERR_INVALID_ARGUMENT,
          n4m_encode_offset_text(s->ctx, s->input.next, (int64_t)s->input.left, &labels.stored.view,
                                 &result));
    n4m_method_result_destroy(result);
    labels_destroy(&labels);
}

/* Any bytes may pose as views: here, the labels. */
static void encode_views(State* s, Model* model) {
    (void)model;
    int64_t n = choose(&s->input, 8);
    Labels words = choose_labels(&s->input, 2 * n);
    n4m_method_result_t* result;
    n4m_status_t status =
        n4m_encode_view_text(s->ctx, words.values, n, (const void*[]){s->input.next},
                             (int64_t[]){(int64_t)s->input.left}, 1, &result);
    CHECK(status == N4M_OK || status == N4M_ERR_INVALID_ARGUMENT);
    n4m_method_result_destroy(result);
    labels_destroy(&words);
}

static void try_feature(State* s, Model* model) {
    (void)model;
    int32_t measure = choose(&s->input, n4m_measure_count());
    n4m_config_t* cfg;
    OK(n4m_config_clone(s->cfg, &cfg));
    OK(n4m_config_set_measures(cfg, (const char*[]){n4m_measure_name(measure)}, 1));
    switch (choose(&s->input, 4)) {
    case 0: fuzz_groups(&s->input, s->ctx, cfg, measure); break;
    case 1: fuzz_links(&s->input, s->ctx, cfg, measure); break;
    case 2: fuzz_tree(&s->input, s->ctx, cfg, measure); break;
    default: fuzz_objects(&s->input, s->ctx, cfg);
    }
    n4m_config_destroy(cfg);
}

static void (*const STEPS[])(State*, Model*) = {
    update,
    update,
    merge,
    freeze,
    configure,
    score,
    match,
    describe_clusters,
    interval,
    estimate,
    compare_labelings,
    encode,
    encode_views,
    try_feature,
    try_feature,
};

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    State s = {{data, size},
               new_context(1),
               new_config(),
               {{.table = new_table()}, {.table = new_table()}}};
    for (int i = 0; i < MAX_STEPS && s.input.left; i++) {
        int step = choose(&s.input, 2 * LENGTH_OF(STEPS));
        STEPS[step / 2](&s, &s.models[step % 2]);
    }
    for (int i = 0; i < 2; i++) {
        check_cells(s.ctx, s.models[i].table, &s.models[i].naive);
        n4m_contingency_destroy(s.models[i].table);
        free(s.models[i].naive.cells);
    }
    n4m_config_destroy(s.cfg);
    n4m_context_destroy(s.ctx);
    return 0;
}
