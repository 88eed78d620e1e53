/* Purity and B-cubed. A merge takes its children's terms out of each sum and puts its own in. The
 * sums are in fixed point, where a term leaves exactly as it came, so no error builds up. */
#include "compare/sweep/history.h"
#include "support/sum.h"

/* A predicted cluster's cells. Each noise item is a cell of its own. */
typedef struct {
    int64_t largest;
    U128 squares;
} Cells;

typedef struct {
    const Joins* joins;
    Cells* cells_of_node;
    int64_t* largest_of_class;
    int64_t majority[2];
    Sum bcubed[2];
} Overlaps;

static U128 product(int64_t a, int64_t b) { return wide_product((uint64_t)a, (uint64_t)b); }

/* Adds a cluster's terms, or with a sign of -1 takes them out. */
static void count_node(Overlaps* overlaps, int64_t node, int sign) {
    int64_t size = overlaps->joins->node_size[node];
    if (size == 0) return;
    const Cells* cells = &overlaps->cells_of_node[node];
    overlaps->majority[COL] += sign * cells->largest;
    /* In this order, a pure cluster's term is exactly its size. */
    double share = wide_to_double(cells->squares) / wide_to_double(product(size, size));
    sum_add(&overlaps->bcubed[COL], (double)(sign * size) * share);
}

/* Likewise for a cell of a class. Cells only grow, so the largest needs no taking out. */
static void count_cell(Overlaps* overlaps, int32_t class_number, int64_t size, int sign) {
    double share = (double)size / (double)overlaps->joins->class_size[class_number];
    sum_add(&overlaps->bcubed[ROW], (double)(sign * size) * share);
    int64_t growth = MAX(size - overlaps->largest_of_class[class_number], 0);
    overlaps->largest_of_class[class_number] += growth;
    overlaps->majority[ROW] += growth;
}

static void add_row(Overlaps* overlaps, int64_t row) {
    int64_t size = overlaps->joins->node_size[row];
    int32_t class_number = overlaps->joins->class_of[row];
    if (class_number == NO_CLASS) {
        overlaps->cells_of_node[row] = (Cells){MIN(size, 1), wide((uint64_t)size)};
    } else {
        overlaps->cells_of_node[row] = (Cells){size, product(size, size)};
        count_cell(overlaps, class_number, size, 1);
    }
    count_node(overlaps, row, 1);
}

static void apply_merge(Overlaps* overlaps, int64_t k) {
    const Joins* joins = overlaps->joins;
    const Merge* later = &joins->hierarchy->merges[prefetch_after(joins, k)];
    Cells merged = {0, wide(0)};
    for (int side = 0; side < 2; side++) {
        PREFETCH(&overlaps->cells_of_node[later->child[side]]);
        uint32_t child = joins->hierarchy->merges[k].child[side];
        count_node(overlaps, child, -1);
        merged.largest = MAX(merged.largest, overlaps->cells_of_node[child].largest);
        merged.squares = wide_add(merged.squares, overlaps->cells_of_node[child].squares);
    }
    for (int32_t i = joins->first_join[k]; i != NO_JOIN; i = joins->joins[i].next) {
        const Join* join = &joins->joins[i];
        for (int side = 0; side < 2; side++)
            count_cell(overlaps, join->class_number, join->size[side], -1);
        count_cell(overlaps, join->class_number, joined_size(join), 1);
        merged.largest = MAX(merged.largest, joined_size(join));
        merged.squares = wide_add(merged.squares, product(2 * join->size[0], join->size[1]));
    }
    overlaps->cells_of_node[joins->hierarchy->n + k] = merged;
    count_node(overlaps, joins->hierarchy->n + k, 1);
}

OverlapStep* nm_overlap_history(Job* job, Scratch* scratch, const Joins* joins) {
    int64_t n = joins->hierarchy->n, count = joins->hierarchy->given;
    double scored = (double)joins->scored;
    OverlapStep* steps = nm_scratch(job, scratch, count + 1, sizeof *steps);
    Overlaps overlaps = {joins, .bcubed = {sum_up_to(scored), sum_up_to(scored)}};
    overlaps.cells_of_node = nm_allocate(job, 2 * n, sizeof(Cells));
    overlaps.largest_of_class = nm_allocate_zeroed(job, joins->class_count, sizeof(int64_t));

    /* A noise item is a class that is never split. */
    overlaps.majority[ROW] = joins->noise;
    sum_add(&overlaps.bcubed[ROW], (double)joins->noise);
    for (int64_t i = 0; i < n && !job->status && !should_stop_at(job, i); i++)
        add_row(&overlaps, i);
    for (int64_t k = 0; k <= count && !job->status && !should_stop_at(job, k); k++) {
        if (k > 0) apply_merge(&overlaps, k - 1);
        for (int side = ROW; side <= COL; side++) {
            steps[k].majority[side] = overlaps.majority[side];
            steps[k].bcubed[side] = sum_total(&overlaps.bcubed[side]) / scored;
        }
    }
    nm_free(overlaps.cells_of_node);
    nm_free(overlaps.largest_of_class);
    return steps;
}
