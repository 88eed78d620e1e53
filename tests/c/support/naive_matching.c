#include "support/naive.h"

/* The cells as edges between clusters. Node 0 is a hub, then come the rows, then the columns. */
typedef struct {
    Naive edges;
    int64_t nodes, rows;
    int64_t (*ends)[2];
} Graph;

static Graph graph_create(const Naive* naive, const n4m_config_t* cfg) {
    Graph graph = {naive_scored(naive, cfg, false), .nodes = 1};
    graph.ends = allocate(graph.edges.size, sizeof *graph.ends);
    for (int side = 0; side < 2; side++) {
        Naive margin = naive_margin(&graph.edges, side);
        for (int64_t k = 0; k < graph.edges.size; k++)
            graph.ends[k][side] =
                graph.nodes + naive_find(&margin, graph.edges.cells[k].label[side], 0);
        graph.nodes += margin.size;
        if (side == 0) graph.rows = margin.size;
        free(margin.cells);
    }
    return graph;
}

/* For each node, the cell that the library matched it by, or NULL. */
static const Cell** read_matching(n4m_context_t* ctx, const n4m_config_t* cfg,
                                  const n4m_contingency_t* table, n4m_matching_t method,
                                  const Graph* graph) {
    n4m_method_result_t* result;
    OK(n4m_preflight_matching(ctx, cfg, table, method, &result));
    int64_t size;
    const int64_t* reference = integers_of(result, "reference", &size);
    const int64_t* predicted = integers_of(result, "predicted", &size);
    const int64_t* count = integers_of(result, "count", &size);
    const Cell** matched = allocate(graph->nodes, sizeof *matched);
    for (int64_t i = 0; i < size; i++) {
        int64_t k = naive_find(&graph->edges, reference[i], predicted[i]);
        CHECK(k >= 0);
        EQUAL(graph->edges.cells[k].count, count[i]);
        CHECK(i == 0 || predicted[i - 1] < predicted[i]);
        CHECK(method == N4M_MATCHING_MAJORITY || !matched[graph->ends[k][0]]);
        matched[graph->ends[k][0]] = matched[graph->ends[k][1]] = &graph->edges.cells[k];
    }
    n4m_method_result_destroy(result);
    return matched;
}

static bool relax(int64_t* gain, int64_t from, int64_t to, int64_t step) {
    if (gain[from] + step <= gain[to]) return false;
    gain[to] = gain[from] + step;
    return true;
}

/* A matching is optimal if no cycle of exchanges gains items; then Bellman-Ford settles. */
static void check_no_exchange_gains(const Graph* graph, const Cell** matched) {
    int64_t* gain = allocate(graph->nodes, sizeof *gain);
    for (int64_t round = 0, changes = 1; changes; round++) {
        CHECK(round <= graph->nodes);
        changes = 0;
        for (int64_t k = 0; k < graph->edges.size; k++) {
            const Cell* cell = &graph->edges.cells[k];
            int64_t row = graph->ends[k][0], col = graph->ends[k][1];
            changes += matched[row] == cell ? relax(gain, col, row, -cell->count)
                                            : relax(gain, row, col, cell->count);
        }
        for (int64_t node = 1; node < graph->nodes; node++)
            changes += (node <= graph->rows) == !matched[node] ? relax(gain, 0, node, 0)
                                                               : relax(gain, node, 0, 0);
    }
    free(gain);
}

static int64_t size_in(const Naive* margin, int64_t label) {
    return margin->cells[naive_find(margin, label, 0)].count;
}

static void check_matched_iou(n4m_context_t* ctx, const n4m_config_t* cfg,
                              const n4m_contingency_t* table, const Naive* naive,
                              const Cell* const* partners, int64_t count) {
    Naive scored = naive_scored(naive, cfg, true);
    Naive rows = naive_margin(&scored, 0), cols = naive_margin(&scored, 1);
    double total = 0, classes = 0;
    for (int64_t i = 0; i < rows.size; i++) classes += !is_noise(cfg, 0, rows.cells[i].label[0]);
    for (int64_t i = 0; i < count; i++) {
        const Cell* cell = partners[i];
        if (!cell) continue;
        int64_t sizes = size_in(&rows, cell->label[0]) + size_in(&cols, cell->label[1]);
        total += (double)cell->count / (double)(sizes - cell->count);
    }
    n4m_config_t* only_iou;
    n4m_method_result_t* scores;
    OK(n4m_config_clone(cfg, &only_iou));
    OK(n4m_config_set_measures(only_iou, (const char* const[]){"matched_iou"}, 1));
    OK(n4m_preflight_compare(ctx, only_iou, table, &scores));
    CLOSE(total / classes, scalar_of(scores, "matched_iou"));
    n4m_method_result_destroy(scores);
    n4m_config_destroy(only_iou);
    free(scored.cells);
    free(rows.cells);
    free(cols.cells);
}

int64_t check_matchings(n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_contingency_t* table,
                        const Naive* naive) {
    Graph graph = graph_create(naive, cfg);
    const Cell** majority = read_matching(ctx, cfg, table, N4M_MATCHING_MAJORITY, &graph);
    for (int64_t k = 0; k < graph.edges.size; k++) {
        const Cell* largest = majority[graph.ends[k][1]];
        CHECK(largest && largest->count >= graph.edges.cells[k].count);
    }
    const Cell** one_to_one = read_matching(ctx, cfg, table, N4M_MATCHING_ONE_TO_ONE, &graph);
    check_no_exchange_gains(&graph, one_to_one);
    check_matched_iou(ctx, cfg, table, naive, one_to_one + 1, graph.rows);
    int64_t items = 0;
    for (int64_t row = 1; row <= graph.rows; row++)
        items += one_to_one[row] ? one_to_one[row]->count : 0;
    free(majority);
    free(one_to_one);
    free(graph.ends);
    free(graph.edges.cells);
    return items;
}
