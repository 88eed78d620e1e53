#include "support/naive.h"

static int compare_cells(const void* left, const void* right) {
    const int64_t *a = ((const Cell*)left)->label, *b = ((const Cell*)right)->label;
    int side = a[0] == b[0];
    return (a[side] > b[side]) - (a[side] < b[side]);
}

/* Takes over cells in any order. */
static Naive sum_cells(Cell* cells, int64_t size) {
    Naive naive = {cells, 0, 0};
    qsort(cells, (size_t)size, sizeof *cells, compare_cells);
    for (int64_t k = 0; k < size; k++) {
        naive.items += cells[k].count;
        if (naive.size && compare_cells(&cells[naive.size - 1], &cells[k]) == 0)
            cells[naive.size - 1].count += cells[k].count;
        else if (cells[k].count)
            cells[naive.size++] = cells[k];
    }
    return naive;
}

void naive_merge(Naive* naive, const Naive* other) {
    Cell* cells = allocate(naive->size + other->size, sizeof *cells);
    for (int64_t k = 0; k < naive->size; k++) cells[k] = naive->cells[k];
    for (int64_t k = 0; k < other->size; k++) cells[naive->size + k] = other->cells[k];
    free(naive->cells);
    *naive = sum_cells(cells, naive->size + other->size);
}

void naive_add(Naive* naive, const int64_t* reference, const int64_t* predicted,
               const int64_t* counts, int64_t n) {
    Naive rows = {allocate(n, sizeof(Cell)), n, 0};
    for (int64_t i = 0; i < n; i++)
        rows.cells[i] = (Cell){{reference[i], predicted[i]}, counts ? counts[i] : 1};
    naive_merge(naive, &rows);
    free(rows.cells);
}

typedef n4m_status_t GetLabels(const n4m_config_t*, n4m_side_t, const int64_t**, int32_t*);

static bool is_listed(GetLabels* get, const n4m_config_t* cfg, int side, int64_t label) {
    const int64_t* labels;
    int32_t count;
    OK(get(cfg, (n4m_side_t)side, &labels, &count));
    while (count > 0 && labels[count - 1] != label) count--;
    return count > 0;
}

bool is_noise(const n4m_config_t* cfg, int side, int64_t label) {
    return is_listed(n4m_config_get_noise, cfg, side, label);
}

Naive naive_scored(const Naive* naive, const n4m_config_t* cfg, bool with_noise) {
    Naive scored = {allocate(naive->size, sizeof(Cell)), 0, 0};
    for (int64_t k = 0; k < naive->size; k++) {
        Cell cell = naive->cells[k];
        bool left_out = false;
        for (int side = 0; side < 2; side++)
            left_out |= is_listed(n4m_config_get_drop, cfg, side, cell.label[side]) ||
                        (!with_noise && is_noise(cfg, side, cell.label[side]));
        if (left_out) continue;
        scored.cells[scored.size++] = cell;
        scored.items += cell.count;
    }
    return scored;
}

Naive naive_margin(const Naive* naive, int side) {
    Cell* cells = allocate(naive->size, sizeof *cells);
    for (int64_t k = 0; k < naive->size; k++)
        cells[k] = (Cell){{naive->cells[k].label[side], 0}, naive->cells[k].count};
    return sum_cells(cells, naive->size);
}

int64_t naive_find(const Naive* naive, int64_t reference, int64_t predicted) {
    const Cell* found = bsearch(&(Cell){{reference, predicted}, 0}, naive->cells,
                                (size_t)naive->size, sizeof(Cell), compare_cells);
    return found ? found - naive->cells : -1;
}

void check_cells(n4m_context_t* ctx, const n4m_contingency_t* table, const Naive* naive) {
    static const char* const names[] = {"reference", "predicted", "count"};
    n4m_method_result_t* result;
    OK(n4m_contingency_export(ctx, table, &result));
    for (int field = 0; field < 3; field++) {
        int64_t size;
        const int64_t* exported = integers_of(result, names[field], &size);
        EQUAL(naive->size, size);
        for (int64_t k = 0; k < size; k++)
            EQUAL(field < 2 ? naive->cells[k].label[field] : naive->cells[k].count, exported[k]);
    }
    n4m_method_result_destroy(result);
}
