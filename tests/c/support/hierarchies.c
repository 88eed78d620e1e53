#include "support/hierarchies.h"

#include "support/random.h"

n4m_matrix_view_t random_linkage(int64_t n, TreeShape shape, uint64_t seed) {
    double* rows = allocate(4 * n, sizeof *rows);
    int64_t* waiting = allocate(2 * n, sizeof *waiting); /* a queue of the unmerged nodes */
    int64_t first = 0, end = n;
    for (int64_t i = 0; i < n; i++) waiting[i] = i;
    for (int64_t k = 0; k < n - 1; k++) {
        double* row = rows + 4 * k;
        int64_t flip = random_below(&seed, 2);
        for (int side = 0; side < 2; side++) {
            int64_t pick = first;
            if (shape == RANDOM_TREE) pick += random_below(&seed, end - first);
            if (shape == CHAIN && side == 1) pick = end - 1;
            int64_t node = waiting[pick];
            waiting[pick] = waiting[first++];
            row[side ^ flip] = (double)node;
            row[3] += node < n ? 1 : rows[4 * (node - n) + 3];
        }
        row[2] = (double)random_below(&seed, 5);
        waiting[end++] = n + k;
    }
    free(waiting);
    return (n4m_matrix_view_t){rows, n - 1, 4, 4, 1, N4M_DTYPE_F64, 0};
}

LinkViews random_links(int64_t n, int64_t count, int64_t levels, uint64_t seed) {
    int64_t *left = allocate(count, sizeof *left), *right = allocate(count, sizeof *right);
    double* score = allocate(count, sizeof *score);
    for (int64_t i = 0; i < count; i++) {
        left[i] = random_below(&seed, n);
        right[i] = random_below(&seed, n);
        score[i] = (double)(2 * random_below(&seed, levels) - levels) / 8;
    }
    return (LinkViews){view_of(left, count, N4M_DTYPE_I64), view_of(right, count, N4M_DTYPE_I64),
                       view_of(score, count, N4M_DTYPE_F64)};
}

void links_destroy(LinkViews* links) {
    free(links->left.data);
    free(links->right.data);
    free(links->score.data);
}

n4m_config_t* new_sweep_config(void) {
    const char** names = (const char**)allocate(n4m_measure_count(), sizeof *names);
    int32_t count = 0;
    for (int32_t i = 0; i < n4m_measure_count(); i++) {
        n4m_measure_info_t info;
        OK(n4m_measure_info(i, &info));
        if (info.needs & (N4M_NEEDS_PAIRS | N4M_NEEDS_ENTROPIES | N4M_NEEDS_OVERLAPS))
            names[count++] = n4m_measure_name(i);
    }
    n4m_config_t* cfg = new_config();
    OK(n4m_config_set_measures(cfg, names, count));
    free((void*)names);
    return cfg;
}
