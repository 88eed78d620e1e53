/* Each cluster's figures, against the naive table and the matching. */
#include <math.h>

#include "support/shapes.h"

typedef struct {
    int64_t overlap, matched, matched_overlap;
    double matched_recall, matched_iou, max_iou;
} Expected;

static const double* reals_of(const n4m_method_result_t* result, const char* name) {
    const double* data;
    int64_t rows, cols;
    OK(n4m_method_result_get_double_matrix(result, name, &data, &rows, &cols));
    return data;
}

static int64_t place_of(const Naive* margin, int64_t label) { return naive_find(margin, label, 0); }

/* For each label of `own`, the raw table's margin. */
static Expected* expect(n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_contingency_t* table,
                        const Naive* naive, const Naive* own, int side) {
    n4m_method_result_t* matching;
    OK(n4m_preflight_matching(ctx, cfg, table, N4M_MATCHING_ONE_TO_ONE, &matching));
    int64_t pairs;
    const int64_t* matched[] = {integers_of(matching, "reference", &pairs),
                                integers_of(matching, "predicted", &pairs)};
    Naive partners = {0}, named = naive_scored(naive, cfg, false),
          scored = naive_scored(naive, cfg, true);
    naive_add(&partners, matched[0], matched[1], NULL, pairs);
    Naive rows = naive_margin(&scored, 0), cols = naive_margin(&scored, 1);
    Expected* expected = allocate(own->size, sizeof *expected);
    for (const Cell* cell = named.cells; cell < named.cells + named.size; cell++) {
        Expected* cluster = &expected[place_of(own, cell->label[side])];
        double shared = (double)cell->count,
               row = (double)rows.cells[place_of(&rows, cell->label[0])].count,
               col = (double)cols.cells[place_of(&cols, cell->label[1])].count;
        double iou = shared / (row + col - shared);
        cluster->max_iou = fmax(cluster->max_iou, iou);
        if (cell->count > cluster->overlap) cluster->overlap = cell->count;
        if (naive_find(&partners, cell->label[0], cell->label[1]) < 0) continue;
        cluster->matched = cell->label[!side];
        cluster->matched_overlap = cell->count;
        cluster->matched_recall = shared / row;
        cluster->matched_iou = iou;
    }
    n4m_method_result_destroy(matching);
    const Naive* used[] = {&partners, &named, &scored, &rows, &cols};
    for (int i = 0; i < LENGTH_OF(used); i++) free(used[i]->cells);
    return expected;
}

static void check_side(n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_contingency_t* table,
                       const Naive* naive, int side, int64_t unlisted) {
    Naive own = naive_margin(naive, side);
    Expected* expected = expect(ctx, cfg, table, naive, &own, side);
    n4m_method_result_t* found;
    OK(n4m_preflight_clusters(ctx, cfg, table, (n4m_side_t)side, &found));
    int64_t count;
    const int64_t* labels = integers_of(found, "label", &count);
    EQUAL(own.size - unlisted, count);
    for (int64_t i = 0; i < count; i++) {
        int64_t place = place_of(&own, labels[i]);
        CHECK(place >= 0 && (i == 0 || labels[i - 1] < labels[i]));
        EQUAL(own.cells[place].count, integers_of(found, "size", &count)[i]);
#define SAME(read, column) CHECK(expected[place].column == (read)[i])
        SAME(integers_of(found, "overlap", &count), overlap);
        SAME(integers_of(found, "matched", &count), matched);
        SAME(integers_of(found, "matched_overlap", &count), matched_overlap);
        SAME(reals_of(found, "matched_recall"), matched_recall);
        SAME(reals_of(found, "matched_iou"), matched_iou);
        SAME(reals_of(found, "max_iou"), max_iou);
    }
    n4m_method_result_destroy(found);
    free(expected);
    free(own.cells);
}

int main(void) {
    const Shape shapes[] = {
        {"few", 300, .clusters = 8},
        {"unrelated", 3000, .clusters = 900, .spacing = SCATTERED},
        {"several slices", 150000, .clusters = 40000, .agreement = 70},
    };
    n4m_context_t* ctx = new_context(2);
    for (int i = 0; i < LENGTH_OF(shapes); i++) {
        Sample sample = sample_create(shapes[i]);
        n4m_contingency_t* table = new_table();
        sample_update(ctx, table, &sample, 0, sample.n, false);
        Naive naive = sample_naive(&sample, false);
        for (int has_roles = 0; has_roles < 2; has_roles++) {
            describe("%s, with roles: %d", shapes[i].name, has_roles);
            n4m_config_t* cfg = has_roles ? sample_config(&sample) : new_config();
            check_side(ctx, cfg, table, &naive, 0, has_roles ? 2 : 0);
            check_side(ctx, cfg, table, &naive, 1, has_roles ? 1 : 0);
            n4m_config_destroy(cfg);
        }
        free(naive.cells);
        n4m_contingency_destroy(table);
        sample_destroy(&sample);
    }
    n4m_context_destroy(ctx);
    return 0;
}
