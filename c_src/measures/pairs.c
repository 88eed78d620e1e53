/* Measures that count pairs of items. T, A, B and N are exact, and so is each subtraction. */
#include <math.h>

#include "measures/measures.h"
#include "support/parallel.h"

/* A worker's share takes about 0.1 ms, as its thread does to start and end. */
enum { SLICE = 1 << 15, SIZES_PER_WORKER = 1 << 17 };

/* Noise is singletons, which hold no pairs, so repeats play no part. */
SPECIALISED U128 pairs_within(Sizes sizes, int64_t start, int64_t n) {
    int64_t end = MIN(start + SLICE, sizes.count);
    if (n <= UINT32_MAX) {
        uint64_t ordered = 0;
        for (int64_t i = start; i < end; i++) {
            uint32_t size = (uint32_t)size_at(sizes, i);
            ordered += (uint64_t)size * (size - 1);
        }
        return wide(ordered / 2);
    }
    U128 pairs = wide(0);
    for (int64_t i = start; i < end; i++) pairs = wide_add(pairs, pairs_among(size_at(sizes, i)));
    return pairs;
}

static void add_pairs(Pairs* sum, Pairs more) {
    sum->together = wide_add(sum->together, more.together);
    for (int side = ROW; side <= COL; side++)
        sum->side[side] = wide_add(sum->side[side], more.side[side]);
}

typedef struct {
    const Table* table;
    Pairs found[MAX_WORKERS];
} PairCount;

static Pairs pairs_in_slice(const Table* table, int64_t start) {
    Pairs found = {.together = wide(start == 0 ? table->pairs_in_cells : 0)};
    if (!table->pairs_in_cells) found.together = pairs_within(cell_sizes(table), start, table->n);
    for (int side = ROW; side <= COL; side++)
        found.side[side] = pairs_within(cluster_sizes(&table->axis[side]), start, table->n);
    return found;
}

static void count_pairs(Job* job, void* shared, int worker, int64_t task) {
    (void)job;
    PairCount* count = shared;
    add_pairs(&count->found[worker], pairs_in_slice(count->table, task * SLICE));
}

static Pairs pairs_in_table(Job* job, const Table* table) {
    int64_t longest = MAX(table->axis[ROW].length, table->axis[COL].length);
    if (!table->pairs_in_cells) longest = MAX(longest, table->cell_count);
    if (longest <= SLICE) return pairs_in_slice(table, 0);
    PairCount count = {.table = table};
    int workers = nm_workers(job, longest, SIZES_PER_WORKER);
    nm_parallel(job, workers, divide_up(longest, SLICE), count_pairs, &count);
    for (int worker = 1; worker < workers; worker++) add_pairs(count.found, count.found[worker]);
    return count.found[0];
}

const Pairs* nm_pairs(Scoring* scoring) {
    if (!scoring->has_pairs) {
        Pairs found = pairs_in_table(scoring->job, scoring->table);
        supply_pairs(scoring, found.together, found.side[ROW], found.side[COL]);
    }
    return &scoring->pairs;
}

static double ratio(U128 numerator, U128 denominator) {
    return wide_is_zero(denominator) ? NAN
                                     : wide_to_double(numerator) / wide_to_double(denominator);
}

static U128 both_sides(const Pairs* p) { return wide_add(p->side[ROW], p->side[COL]); }

static U128 twice(U128 x) { return wide_add(x, x); }

static bool one_side_has_no_pairs(const Pairs* p) {
    return wide_is_zero(p->side[ROW]) != wide_is_zero(p->side[COL]);
}

static double geometric_mean(const Pairs* p) {
    return sqrt(wide_to_double(p->side[ROW]) * wide_to_double(p->side[COL]));
}

/* Rand (1971). */
double nm_rand_index(const Pairs* p) {
    return ratio(wide_subtract(wide_add(p->all, twice(p->together)), both_sides(p)), p->all);
}

/* Hubert and Arabie (1985), times 2N above and below: 2 (TN - AB) / ((A + B) N - 2AB). */
double nm_adjusted_rand_index(const Pairs* p) {
    U128 twice_a = twice(p->side[ROW]);
    Precise most = nm_cross_difference(both_sides(p), p->all, twice_a, p->side[COL]);
    if (most.high == 0) return NAN;
    Precise excess = nm_cross_difference(twice(p->together), p->all, twice_a, p->side[COL]);
    bool are_doubles = excess.low == 0 && most.low == 0;
    return are_doubles ? excess.high / most.high : nm_precise_divide(excess, most).high;
}

/* Fowlkes and Mallows (1983). */
double nm_fowlkes_mallows(const Pairs* p) {
    if (one_side_has_no_pairs(p)) return 0;
    return clamp(wide_to_double(p->together) / geometric_mean(p), 0, 1);
}

/* With G = sqrt(AB), in a form that does not cancel: (TN - AB) (N + G) / (G (N^2 - AB)). */
double nm_adjusted_fowlkes_mallows(const Pairs* p) {
    if (one_side_has_no_pairs(p)) return 0;
    double mean = geometric_mean(p);
    Precise room = nm_cross_difference(p->all, p->all, p->side[ROW], p->side[COL]);
    if (mean == 0 || room.high == 0) return NAN;
    if (wide_equal(twice(p->together), both_sides(p))) return 1;
    Precise excess = nm_cross_difference(p->together, p->all, p->side[ROW], p->side[COL]);
    return fmin(nm_precise_divide(excess, room).high * (wide_to_double(p->all) + mean) / mean, 1);
}

double nm_pair_precision(const Pairs* p) { return ratio(p->together, p->side[COL]); }

double nm_pair_recall(const Pairs* p) { return ratio(p->together, p->side[ROW]); }

double nm_pair_f1(const Pairs* p) { return ratio(twice(p->together), both_sides(p)); }

double nm_pair_jaccard(const Pairs* p) {
    return ratio(p->together, wide_subtract(both_sides(p), p->together));
}
