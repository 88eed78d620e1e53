/* An input so long that it is counted in parts, which hold different labels. */
#include "support/random.h"
#include "support/shapes.h"

enum { ROWS = 6400003, PAIRS = 20000, SPREAD = 5000 };

int main(void) {
    Sample pairs = sample_create((Shape){"pairs", PAIRS, .clusters = 30000});
    int16_t *reference = allocate(ROWS, sizeof *reference),
            *predicted = allocate(ROWS, sizeof *predicted);
    uint8_t* weights = allocate(ROWS, 1);
    int64_t* totals[2] = {allocate(PAIRS, sizeof(int64_t)), allocate(PAIRS, sizeof(int64_t))};
    uint64_t state = 0;
    for (int64_t i = 0; i < ROWS; i++) {
        int64_t pair = i * (PAIRS - SPREAD) / ROWS + random_below(&state, SPREAD);
        reference[i] = (int16_t)pairs.labels[0][pair];
        predicted[i] = (int16_t)pairs.labels[1][pair];
        weights[i] = (uint8_t)(i % 251);
        totals[false][pair]++;
        totals[true][pair] += weights[i];
    }
    n4m_matrix_view_t views[] = {view_of(reference, ROWS, N4M_DTYPE_I16),
                                 view_of(predicted, ROWS, N4M_DTYPE_I16),
                                 view_of(weights, ROWS, N4M_DTYPE_U8)};
    for (int weighted = 0; weighted < 2; weighted++) {
        describe("weighted %d", weighted);
        n4m_context_t* ctx = new_context(weighted ? 5 : 1);
        n4m_contingency_t* table = new_table();
        Naive naive = {0};
        naive_add(&naive, pairs.labels[0], pairs.labels[1], totals[weighted], PAIRS);
        OK(n4m_contingency_update(ctx, table, &views[0], &views[1], weighted ? &views[2] : NULL));
        check_cells(ctx, table, &naive);
        free(naive.cells);
        free(totals[weighted]);
        n4m_contingency_destroy(table);
        n4m_context_destroy(ctx);
    }
    free(reference);
    free(predicted);
    free(weights);
    sample_destroy(&pairs);
    return 0;
}
