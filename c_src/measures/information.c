/* Entropies, and the measures made from them. */
#include "measures/information.h"

#include "measures/measures.h"
#include "support/sum.h"

/* n times the entropy. */
static Precise total_surprise(Tally tally, int64_t n) {
    Precise total = {0, 0};
    for (int64_t i = 0; i < tally.length; i++) {
        Entry size = tally.entries[i];
        total = precise_add(total, (double)size.value * surprise((int64_t)size.key, n));
    }
    return total;
}

static double per_item(Precise total, int64_t n) {
    return nm_precise_ratio(total, (Precise){(double)n, 0});
}

/* The sum of x log(x n / (a b)), with each ratio's distance from 1 found exactly. */
static double mutual_by_cell(Scoring* scoring, double lower_entropy) {
    const Table* table = scoring->table;
    Sum sum = sum_up_to(16 * lower_entropy * (double)table->n);
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(scoring->job, k); k++) {
        Cell cell = table->cells[k];
        U128 seen = wide_product((uint64_t)cell.count, (uint64_t)table->n);
        U128 chance = wide_product((uint64_t)cell_margin(table, cell, ROW),
                                   (uint64_t)cell_margin(table, cell, COL));
        double excess = wide_difference(seen, chance);
        double logarithm = excess >= 0 ? log1p(excess / wide_to_double(chance))
                                       : -log1p(-excess / wide_to_double(seen));
        sum_add(&sum, (double)(cell.count * cell_repeat(table, cell)) * logarithm);
    }
    return sum_total(&sum) / (double)table->n;
}

/* `difference` is Hr + Hp - Hj. */
static double mutual(Scoring* scoring, const Information* known, double difference) {
    const Table* table = scoring->table;
    int64_t cells = nm_distinct_cells(table);
    for (int side = ROW; side <= COL; side++)
        if (cells == table->axis[side].clusters)
            return known->side[!side]; /* it refines the other */

    double lower = fmin(known->side[ROW], known->side[COL]);
    /* That is off by a few ulp of the joint entropy, which must be small beside the lower one. */
    bool is_accurate = known->joint < 256 * lower && difference > 1e-9 * known->joint;
    return clamp(is_accurate ? difference : mutual_by_cell(scoring, lower), 0, lower);
}

const Information* nm_information(Scoring* scoring) {
    Information* known = &scoring->information;
    if (!scoring->has_information) {
        int64_t n = scoring->table->n;
        Precise joint = total_surprise(nm_tally_cells(scoring), n);
        Precise shared = {-joint.high, -joint.low};
        for (int side = ROW; side <= COL; side++) {
            Precise own = total_surprise(nm_tally_sizes(scoring, side), n);
            known->side[side] = per_item(own, n);
            shared = precise_add(precise_add(shared, own.high), own.low);
        }
        known->joint = per_item(joint, n);
        known->mutual = scoring->job->status ? 0 : mutual(scoring, known, per_item(shared, n));
        scoring->has_information = true;
    }
    return known;
}

double nm_entropy_reference(Scoring* s) {
    return in_base(s->options, nm_information(s)->side[ROW]);
}

double nm_entropy_predicted(Scoring* s) {
    return in_base(s->options, nm_information(s)->side[COL]);
}

double nm_joint_entropy(Scoring* s) { return in_base(s->options, nm_information(s)->joint); }

double nm_mutual_info(Scoring* s) { return in_base(s->options, nm_information(s)->mutual); }

/* Strehl and Ghosh (2002) for the geometric mean; Vinh, Epps and Bailey (2010) for the others. */
double nm_normalized_mutual_info(Scoring* s) {
    const Information* h = nm_information(s);
    double a = h->side[ROW], b = h->side[COL], mean;
    if (a == 0 || b == 0) return a == b ? NAN : 0;
    switch (s->options->average) {
    case N4M_AVERAGE_ARITHMETIC: mean = (a + b) / 2; break;
    case N4M_AVERAGE_MIN: mean = fmin(a, b); break;
    case N4M_AVERAGE_MAX: mean = fmax(a, b); break;
    default: mean = sqrt(a * b);
    }
    return clamp(h->mutual / mean, 0, 1);
}

/* The next three: Rosenberg and Hirschberg (2007). */
static double explained_share(Scoring* s, int side) {
    const Information* h = nm_information(s);
    return h->side[side] == 0 ? 1 : h->mutual / h->side[side];
}

double nm_homogeneity(Scoring* s) { return explained_share(s, ROW); }

double nm_completeness(Scoring* s) { return explained_share(s, COL); }

double nm_v_measure(Scoring* s) {
    double h = nm_homogeneity(s), c = nm_completeness(s), beta = s->options->beta;
    return beta * h + c == 0 ? 0 : clamp((1 + beta) * h * c / (beta * h + c), 0, 1);
}

/* The next three: Meila (2007). */
static double entropy_given(Scoring* s, int side) {
    const Information* h = nm_information(s);
    return in_base(s->options, fmax(h->joint - h->side[side], 0));
}

double nm_vi_split(Scoring* s) { return entropy_given(s, ROW); }

double nm_vi_merge(Scoring* s) { return entropy_given(s, COL); }

double nm_variation_of_information(Scoring* s) { return nm_vi_split(s) + nm_vi_merge(s); }
