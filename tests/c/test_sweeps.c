/* Every row of a sweep equals what clustering again and comparing gives. */
#include <inttypes.h>
#include <math.h>

#include "support/handles.h"
#include "support/hierarchies.h"
#include "support/random.h"

static n4m_context_t* ctx;

typedef struct {
    int64_t n;
    n4m_matrix_view_t reference, weights;
    const n4m_matrix_view_t* counts;
    n4m_config_t* cfg;
    int64_t* component; /* of each item, in the clustering that is being checked */
} Case;

/* The variant picks the options, the roles and the weights. */
static Case case_create(int64_t n, int64_t classes, uint64_t variant) {
    Case c = {n, .cfg = new_sweep_config(), .component = allocate(n, sizeof(int64_t))};
    int64_t *labels = allocate(n, sizeof *labels), *weights = allocate(n, sizeof *weights);
    uint64_t seed = variant << 32;
    bool is_lopsided = random_below(&seed, 3) == 0;
    for (int64_t i = 0; i < n; i++) {
        labels[i] = random_below(&seed, classes) * 1000003;
        weights[i] = random_below(&seed, 4);
        /* Entropies near 0, where NMI and homogeneity magnify any rounding. */
        if (is_lopsided && labels[i] == 0)
            weights[i] *= random_below(&seed, ((int64_t)1 << 50) / n);
        c.component[i] = i;
    }
    c.reference = view_of(labels, n, N4M_DTYPE_I64);
    c.weights = view_of(weights, n, N4M_DTYPE_I64);
    const int64_t noise = 1000003, dropped = 2 * noise;
    OK(n4m_config_set_noise(c.cfg, N4M_SIDE_REFERENCE, &noise, (int32_t)random_below(&seed, 2)));
    OK(n4m_config_set_drop(c.cfg, N4M_SIDE_REFERENCE, &dropped, (int32_t)random_below(&seed, 2)));
    OK(n4m_config_set_average(c.cfg, (n4m_average_t)random_below(&seed, 4)));
    if (random_below(&seed, 2)) OK(n4m_config_set_base(c.cfg, 2));
    return c;
}

static void case_destroy(Case* c) {
    free(c->reference.data);
    free(c->weights.data);
    free(c->component);
    n4m_config_destroy(c->cfg);
}

static const double* column_of(const n4m_method_result_t* result, const char* name, int64_t* rows) {
    const double* column;
    int64_t cols;
    OK(n4m_method_result_get_double_matrix(result, name, &column, rows, &cols));
    EQUAL(1, cols);
    return column;
}

static bool merge_components(Case* c, int64_t left, int64_t right) {
    int64_t from = c->component[left], to = c->component[right];
    for (int64_t i = 0; i < c->n; i++)
        if (c->component[i] == from) c->component[i] = to;
    return from != to;
}

static void check_row(const Case* c, const n4m_method_result_t* result, int64_t row) {
    n4m_matrix_view_t predicted = view_of(c->component, c->n, N4M_DTYPE_I64);
    n4m_contingency_t* table = new_table();
    n4m_method_result_t* expected;
    OK(n4m_contingency_update(ctx, table, &c->reference, &predicted, c->counts));
    OK(n4m_preflight_compare(ctx, c->cfg, table, &expected));
    const char* const* names;
    int32_t count;
    int64_t rows, clusters = 0;
    OK(n4m_config_get_measures(c->cfg, &names, &count));
    for (int32_t i = 0; i < count; i++) {
        double wanted = scalar_of(expected, names[i]);
        double found = column_of(result, names[i], &rows)[row];
        CHECK(row < rows);
        if (!(fabs(wanted - found) <= 1e-13) && !(isnan(wanted) && isnan(found)))
            fail(__FILE__, __LINE__, "row %" PRId64 ", %s: %.17g, not %.17g", row, names[i], found,
                 wanted);
    }
    if (scalar_of(expected, "pair_f1") == 1 && scalar_of(expected, "rand_index") == 1 &&
        scalar_of(expected, "split_join_distance") == 0) {
        CHECK(column_of(result, "variation_of_information", &rows)[row] == 0);
        CHECK(column_of(result, "v_measure", &rows)[row] == 1);
        CHECK(column_of(result, "bcubed_f1", &rows)[row] == 1);
    }
    for (int64_t i = 0; i < c->n; i++) clusters += c->component[i] == i;
    EQUAL(clusters, integers_of(result, "clusters", &rows)[row]);
    n4m_method_result_destroy(expected);
    n4m_contingency_destroy(table);
}

static void check_tree(Case* c, TreeShape shape, uint64_t seed, int64_t every) {
    n4m_matrix_view_t linkage = random_linkage(c->n, shape, seed);
    if (seed % 4 == 0) { /* only the children, and only some of the merges */
        linkage.cols = 2;
        linkage.rows -= linkage.rows / 3;
    }
    n4m_method_result_t* result;
    OK(n4m_preflight_score_tree(ctx, c->cfg, &c->reference, c->counts, &linkage, &result));
    int64_t rows, *member = allocate(2 * c->n, sizeof *member); /* an item of each node */
    integers_of(result, "clusters", &rows);
    EQUAL(linkage.rows, rows);
    for (int64_t i = 0; i < c->n; i++) member[i] = i;
    for (int64_t k = 0; k < rows; k++) {
        const double* merge = (const double*)linkage.data + 4 * k;
        member[c->n + k] = member[(int64_t)merge[0]];
        merge_components(c, member[c->n + k], member[(int64_t)merge[1]]);
        if (k % every == 0 || k > rows - 4) check_row(c, result, k);
    }
    n4m_method_result_destroy(result);
    free(member);
    free(linkage.data);
}

/* Returns whether the clusters changed. */
static bool connect_from(Case* c, const LinkViews* links, double threshold) {
    const int64_t *left = links->left.data, *right = links->right.data;
    bool changed = false;
    for (int64_t i = 0; i < links->left.rows * links->left.cols; i++)
        if (((const double*)links->score.data)[i] >= threshold)
            changed |= merge_components(c, left[i], right[i]);
    return changed;
}

static void check_links(Case* c, int64_t count, int64_t levels, uint64_t seed) {
    LinkViews links = random_links(c->n, count, levels, seed);
    n4m_method_result_t* result;
    OK(n4m_preflight_score_links(ctx, c->cfg, &c->reference, c->counts, &links.left, &links.right,
                                 &links.score, NULL, &result));
    int64_t rows, row = 0;
    const double* thresholds = column_of(result, "threshold", &rows);
    for (int64_t level = levels; level >= -levels; level--) {
        if (!connect_from(c, &links, (double)level / 8)) continue;
        CHECK(row < rows && thresholds[row] == (double)level / 8);
        check_row(c, result, row++);
    }
    EQUAL(row, rows);
    n4m_method_result_destroy(result);

    float chosen[] = {-0.0F, INFINITY, 0.3F, -INFINITY, 0.25F, 0.25F};
    const double falling[] = {INFINITY, 0.3F, 0.25, 0.25, 0, -INFINITY};
    n4m_matrix_view_t view = view_of(chosen, LENGTH_OF(chosen), N4M_DTYPE_F32);
    OK(n4m_preflight_score_links(ctx, c->cfg, &c->reference, c->counts, &links.left, &links.right,
                                 &links.score, &view, &result));
    thresholds = column_of(result, "threshold", &rows);
    EQUAL(LENGTH_OF(chosen), rows);
    for (int64_t i = 0; i < c->n; i++) c->component[i] = i;
    for (row = 0; row < rows; row++) {
        CHECK(thresholds[row] == falling[row]);
        connect_from(c, &links, falling[row]);
        check_row(c, result, row);
    }
    n4m_method_result_destroy(result);
    links_destroy(&links);
}

static void test_small_cases(void) {
    for (uint64_t variant = 0; variant < 3000; variant++) {
        describe("variant %d", (int)variant);
        uint64_t seed = variant << 20;
        int64_t n = 1 + random_below(&seed, variant % 3 ? 8 : 60);
        Case c = case_create(n, 1 + random_below(&seed, variant % 5 ? 4 : 2 * n), variant);
        if (random_below(&seed, 2)) c.counts = &c.weights;
        if (random_below(&seed, 2))
            check_tree(&c, (TreeShape)random_below(&seed, 3), variant, 1);
        else
            check_links(&c, random_below(&seed, 2 * n), 1 + random_below(&seed, 40), variant);
        case_destroy(&c);
    }
}

static void test_enough_for_threads(void) {
    for (TreeShape shape = RANDOM_TREE; shape <= BALANCED_TREE; shape++) {
        describe("long tree of shape %d", (int)shape);
        Case c = case_create(17000, shape == CHAIN ? 3 : 900, shape);
        c.counts = &c.weights;
        check_tree(&c, shape, 1, 1999);
        case_destroy(&c);
    }
}

static void expect_refusal(n4m_status_t expected, n4m_status_t status, const char* words) {
    describe("a refusal that says '%s', not '%s'", words, n4m_context_last_error(ctx));
    EQUAL(expected, status);
    CHECK(strstr(n4m_context_last_error(ctx), words));
}

static void test_bad_linkages(void) {
    const struct {
        int at;
        double value;
        const char* words;
    } faults[] = {{0, -1, "row 0 merges -1"},   {0, 0.5, "merges 0.5"}, {0, NAN, "merges"},
                  {1, 3, "from 0 to 2"},        {1, 0, "second time"},  {4, 1, "second time"},
                  {2, -1, "height -1"},         {6, NAN, "height"},     {7, 2, "the size 2"},
                  {5, INFINITY, "row 1 merges"}};
    Case c = case_create(3, 2, 0);
    n4m_method_result_t* result;
    double rows[] = {0, 1, 0.5, 2, 2, 3, INFINITY, 3};
    n4m_matrix_view_t linkage = {rows, 2, 4, 4, 1, N4M_DTYPE_F64, 0};
#define SCORE_TREE(cfg) n4m_preflight_score_tree(ctx, cfg, &c.reference, NULL, &linkage, &result)
    for (int i = 0; i < LENGTH_OF(faults); i++) {
        double good = rows[faults[i].at];
        rows[faults[i].at] = faults[i].value;
        expect_refusal(N4M_ERR_INVALID_ARGUMENT, SCORE_TREE(c.cfg), faults[i].words);
        CHECK(!result);
        rows[faults[i].at] = good;
    }
    expect_refusal(N4M_ERR_UNSUPPORTED, SCORE_TREE(NULL), "bcubed_f1");
    for (linkage.rows = 0; linkage.rows < 2; linkage.rows++)
        expect_refusal(N4M_ERR_SHAPE_MISMATCH, SCORE_TREE(c.cfg), "but reference has 3");
    linkage.cols = 3;
    expect_refusal(N4M_ERR_SHAPE_MISMATCH, SCORE_TREE(c.cfg), "3 columns");
    linkage.cols = 4;
    linkage.dtype = N4M_DTYPE_I64;
    expect_refusal(N4M_ERR_DTYPE_MISMATCH, SCORE_TREE(c.cfg), "f64");
    OK(n4m_config_set_drop(c.cfg, N4M_SIDE_PREDICTED, &c.n, 1));
    expect_refusal(N4M_ERR_INVALID_ARGUMENT, SCORE_TREE(c.cfg), "only for the reference");
    NULL_REFUSED(n4m_preflight_score_tree(NULL, c.cfg, &c.reference, NULL, &linkage, &result));
    case_destroy(&c);
}

static void test_bad_links(void) {
    Case c = case_create(3, 2, 0);
    n4m_method_result_t* result;
    int8_t ends[] = {0, 2, 3, -1};
    double scores[] = {1, NAN};
    n4m_matrix_view_t good = view_of(ends, 1, N4M_DTYPE_I8), two = view_of(ends, 2, N4M_DTYPE_I8);
    n4m_matrix_view_t past = view_of(ends + 2, 1, N4M_DTYPE_I8);
    n4m_matrix_view_t negative = view_of(ends + 3, 1, N4M_DTYPE_I8);
    n4m_matrix_view_t score = view_of(scores, 1, N4M_DTYPE_F64);
    n4m_matrix_view_t undefined = view_of(scores + 1, 1, N4M_DTYPE_F64);
#define SCORE_LINKS(...)                                                                           \
    n4m_preflight_score_links(ctx, c.cfg, &c.reference, NULL, __VA_ARGS__, &result)
    n4m_status_t invalid = N4M_ERR_INVALID_ARGUMENT;
    expect_refusal(invalid, SCORE_LINKS(&good, &past, &score, NULL), "right holds 3");
    expect_refusal(invalid, SCORE_LINKS(&negative, &good, &score, NULL), "left holds -1");
    expect_refusal(invalid, SCORE_LINKS(&good, &good, &undefined, NULL), "score holds NaN");
    expect_refusal(invalid, SCORE_LINKS(&good, &good, &score, &undefined), "thresholds holds NaN");
    expect_refusal(N4M_ERR_SHAPE_MISMATCH, SCORE_LINKS(&good, &two, &score, NULL), "1, 2 and 1");
    expect_refusal(N4M_ERR_DTYPE_MISMATCH, SCORE_LINKS(&good, &good, &good, NULL), "score");
    expect_refusal(N4M_ERR_NULL_POINTER, SCORE_LINKS(&good, NULL, &score, NULL), "right");
    CHECK(!result);
    case_destroy(&c);
}

int main(void) {
    ctx = new_context(3);
    test_small_cases();
    test_enough_for_threads();
    test_bad_linkages();
    test_bad_links();
    n4m_context_destroy(ctx);
    return 0;
}
