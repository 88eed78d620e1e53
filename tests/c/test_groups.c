/* Each row of a call in <n4m/groups.h> has the same bits as scoring that group alone. */
#include <math.h>

#include "support/group_cases.h"
#include "support/handles.h"

static const double* scores_of(const n4m_method_result_t* result, const char* name, int64_t rows) {
    const double* scores;
    int64_t shape[2];
    OK(n4m_method_result_get_double_matrix(result, name, &scores, &shape[0], &shape[1]));
    CHECK(shape[0] == rows && shape[1] == 1);
    return scores;
}

static void check_row(n4m_context_t* ctx, const n4m_config_t* cfg, const GroupedItems* items,
                      bool weighted, int64_t group, const n4m_method_result_t* all, int64_t row) {
    n4m_contingency_t* table = new_table();
    sample_update(ctx, table, &items->sample, group * items->length, (group + 1) * items->length,
                  weighted);
    n4m_method_result_t *scores, *summary;
    OK(n4m_preflight_compare(ctx, cfg, table, &scores));
    OK(n4m_contingency_summary(ctx, cfg, table, &summary));

    static const char* const counted[] = {"n", "reference_clusters", "predicted_clusters"};
    for (int i = 0; i < LENGTH_OF(counted); i++) {
        int64_t rows;
        EQUAL((int64_t)scalar_of(summary, counted[i]), integers_of(all, counted[i], &rows)[row]);
    }
    const char* const* names;
    int32_t count;
    OK(n4m_config_get_measures(cfg, &names, &count));
    for (int32_t i = 0; i < count; i++) {
        double alone = scalar_of(scores, names[i]),
               found = scores_of(all, names[i], items->groups)[row];
        if (alone != found && !(isnan(alone) && isnan(found)))
            fail(__FILE__, __LINE__, "%s is %.17g, but alone %.17g", names[i], found, alone);
    }
    n4m_method_result_destroy(scores);
    n4m_method_result_destroy(summary);
    n4m_contingency_destroy(table);
}

static int64_t row_of_group(const n4m_method_result_t* all, const GroupedItems* items,
                            int64_t group) {
    int64_t rows, row = 0, label = (int64_t)((uint64_t)group * items->spacing);
    const int64_t* labels = integers_of(all, "group", &rows);
    for (int64_t i = 0; i < rows; i++) row += labels[i] < label;
    EQUAL(label, labels[row]);
    return row;
}

static void check_calls(n4m_context_t* ctx, const n4m_config_t* cfg, const GroupedItems* items,
                        const char* name, bool weighted) {
    for (int call = 0; call < GROUP_CALL_COUNT; call++) {
        describe("%s, call %d, weighted %d", name, call, weighted);
        n4m_method_result_t* all;
        OK(score_grouped_items(ctx, cfg, items, (GroupCall)call, weighted, &all));
        for (int64_t group = items->groups - 1; group >= 0; group -= items->groups / 301 + 1)
            check_row(ctx, cfg, items, weighted, group, all,
                      call == AS_GROUPS ? row_of_group(all, items, group) : group);
        n4m_method_result_destroy(all);
    }
}

/* NULL selects every measure. */
static void test_case(GroupCase wanted, const char* measure) {
    n4m_context_t* ctx = new_context(3);
    GroupedItems items = grouped_items_create(wanted);
    n4m_config_t* configs[] = {new_config(), sample_config(&items.sample)};
    for (int i = 0; i < LENGTH_OF(configs); i++) {
        if (measure) OK(n4m_config_set_measures(configs[i], &measure, 1));
        check_calls(ctx, configs[i], &items, wanted.shape.name, i == 1);
        if (wanted.shape.n < 100000)
            check_calls(ctx, configs[i], &items, wanted.shape.name, i == 0);
        n4m_config_destroy(configs[i]);
    }
    grouped_items_destroy(&items);
    n4m_context_destroy(ctx);
}

static void test_a_batch_with_gaps(n4m_context_t* ctx) {
    int8_t reference[] = {0, 0, 1, 1, 9, 0, 0, 1, 1, 9}, predicted[] = {5, 1, 5, 2, 6, 1, 6, 2};
    n4m_matrix_view_t padded, transposed;
    OK(n4m_matrix_view_init_strided(&padded, reference, 2, 4, 5, 1, N4M_DTYPE_I8));
    OK(n4m_matrix_view_init_colmajor(&transposed, predicted, 2, 4, N4M_DTYPE_I8));
    n4m_method_result_t* result;
    OK(n4m_preflight_batch(ctx, NULL, &padded, &transposed, NULL, &result));
    const double* scores = scores_of(result, "adjusted_rand_index", 2);
    CHECK(scores[0] == 1 && scores[1] == -0.5);
    n4m_method_result_destroy(result);
}

static void test_nothing_to_score(n4m_context_t* ctx) {
    n4m_matrix_view_t none = view_of(NULL, 0, N4M_DTYPE_I64), empty_samples;
    n4m_method_result_t* result;
    OK(n4m_preflight_groups(ctx, NULL, &none, &none, &none, &none, &result));
    scores_of(result, "purity", 0);
    n4m_method_result_destroy(result);
    OK(n4m_preflight_samples(ctx, NULL, NULL, NULL, NULL, 0, &result));
    scores_of(result, "purity", 0);
    n4m_method_result_destroy(result);
    OK(n4m_matrix_view_init_rowmajor(&empty_samples, NULL, 2, 0, N4M_DTYPE_I64));
    OK(n4m_preflight_batch(ctx, NULL, &empty_samples, &empty_samples, NULL, &result));
    CHECK(isnan(scores_of(result, "purity", 2)[1]));
    n4m_method_result_destroy(result);
}

static void test_bad_arguments(n4m_context_t* ctx) {
    int64_t labels[] = {0, 1, -1};
    double fractions[] = {0, 1, 0.5};
    n4m_matrix_view_t good = view_of(labels, 3, N4M_DTYPE_I64),
                      shorter = view_of(labels, 2, N4M_DTYPE_I64),
                      inexact = view_of(fractions, 3, N4M_DTYPE_F64);
    n4m_method_result_t* result;
    NULL_REFUSED(n4m_preflight_groups(NULL, NULL, &good, &good, &good, NULL, &result));
    NULL_REFUSED(n4m_preflight_groups(ctx, NULL, &good, &good, NULL, NULL, &result));
    NULL_REFUSED(n4m_preflight_groups(ctx, NULL, &good, &good, &good, NULL, NULL));
    NULL_REFUSED(n4m_preflight_batch(ctx, NULL, NULL, &good, NULL, &result));
    NULL_REFUSED(n4m_preflight_batch(ctx, NULL, &good, NULL, NULL, &result));
    NULL_REFUSED(n4m_preflight_samples(ctx, NULL, &good, NULL, NULL, 1, &result));
    EQUAL(N4M_ERR_SHAPE_MISMATCH,
          n4m_preflight_groups(ctx, NULL, &good, &good, &shorter, NULL, &result));
    EQUAL(N4M_ERR_SHAPE_MISMATCH, n4m_preflight_batch(ctx, NULL, &good, &good, &shorter, &result));
    EQUAL(N4M_ERR_SHAPE_MISMATCH,
          n4m_preflight_samples(ctx, NULL, &good, &shorter, NULL, 1, &result));
    INVALID(n4m_preflight_groups(ctx, NULL, &good, &good, &inexact, NULL, &result));
    INVALID(
        n4m_preflight_groups(ctx, NULL, &good, &good, &good, &good, &result)); /* a count of -1 */
    INVALID(n4m_preflight_batch(ctx, NULL, &good, &inexact, NULL, &result));
    INVALID(n4m_preflight_samples(ctx, NULL, &good, &good, NULL, -1, &result));
    CHECK(!result);
}

int main(void) {
    for (const GroupCase* wanted = GROUP_CASES; wanted->shape.name; wanted++) {
        test_case(*wanted, NULL);
        test_case(*wanted, "fowlkes_mallows");
    }
    test_case((GroupCase){{"threads", 600000, .clusters = 5, .agreement = 60}, 20000, 1},
              "matched_iou");
    test_case((GroupCase){{"two parts", 4400000, .clusters = 300, .agreement = 99}, 2, 7},
              "pair_f1");
    test_case((GroupCase){{"counters that wrap", 400000, .clusters = 40, .giant = 60}, 40, 1},
              "pair_f1");
    test_case((GroupCase){{"a label that the sample misses", 100000, .clusters = 4, .outlier = 9},
                          100,
                          1},
              "pair_f1");
    n4m_context_t* ctx = new_context(0);
    test_a_batch_with_gaps(ctx);
    test_nothing_to_score(ctx);
    test_bad_arguments(ctx);
    n4m_context_destroy(ctx);
    return 0;
}
