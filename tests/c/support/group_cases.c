#include "support/group_cases.h"

const GroupCase GROUP_CASES[] = {
    {{"small groups", 2400, .clusters = 4, .agreement = 60}, 120, 1},
    {{"groups of one, some with a count of 0", 300, .clusters = 3}, 300, 3},
    {{"long groups", 6000, .clusters = 30, .agreement = 70, .run = 3}, 3, 1000},
    {{"few of many labels in each", 1200, .clusters = 900, .agreement = 50, .run = 2}, 100, 1},
    {{"scattered", 1500, .clusters = 40, .agreement = 60, .spacing = SCATTERED}, 50, SCATTERED},
    {{"keys beyond 32 bits", 1000, .clusters = 60, .agreement = 60, .spacing = 1000}, 50, 1300},
    {{"labels that lie in one group each", 240, .clusters = 40000, .run = 3}, 20, 2},
    {.shape.name = NULL},
};

GroupedItems grouped_items_create(GroupCase wanted) {
    int64_t n = wanted.shape.n, groups = wanted.groups, length = n / groups;
    GroupedItems items = {sample_create(wanted.shape), groups, length, .spacing = wanted.spacing};
    const int64_t* columns[] = {items.sample.labels[0], items.sample.labels[1],
                                items.sample.counts};
    for (int c = 0; c < 4; c++) items.shuffled[c] = allocate(n, sizeof(int64_t));
    for (int64_t i = 0; i < n; i++) {
        int64_t group = i % groups;
        for (int c = 0; c < 3; c++) items.shuffled[c][i] = columns[c][group * length + i / groups];
        items.shuffled[3][i] = (int64_t)((uint64_t)group * wanted.spacing);
    }
    for (int c = 0; c < 3; c++) {
        items.stretches[c] = allocate(groups, sizeof(n4m_matrix_view_t));
        for (int64_t group = 0; group < groups; group++)
            items.stretches[c][group] = view_of(columns[c] + group * length, length, N4M_DTYPE_I64);
    }
    return items;
}

void grouped_items_destroy(GroupedItems* items) {
    for (int c = 0; c < 4; c++) free(items->shuffled[c]);
    for (int c = 0; c < 3; c++) free(items->stretches[c]);
    sample_destroy(&items->sample);
}

n4m_status_t score_grouped_items(n4m_context_t* ctx, const n4m_config_t* cfg,
                                 const GroupedItems* items, GroupCall call, bool weighted,
                                 n4m_method_result_t** result) {
    n4m_matrix_view_t views[4];
    if (call == AS_SAMPLES)
        return n4m_preflight_samples(ctx, cfg, items->stretches[0], items->stretches[1],
                                     weighted ? items->stretches[2] : NULL, items->groups, result);
    if (call == AS_BATCH) {
        for (int c = 0; c < 3; c++)
            OK(n4m_matrix_view_init_rowmajor(&views[c], items->stretches[c]->data, items->groups,
                                             items->length, N4M_DTYPE_I64));
        return n4m_preflight_batch(ctx, cfg, &views[0], &views[1], weighted ? &views[2] : NULL,
                                   result);
    }
    for (int c = 0; c < 4; c++)
        views[c] = view_of(items->shuffled[c], items->sample.n, N4M_DTYPE_I64);
    return n4m_preflight_groups(ctx, cfg, &views[0], &views[1], &views[3],
                                weighted ? &views[2] : NULL, result);
}
