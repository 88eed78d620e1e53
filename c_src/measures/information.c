/* Entropies, and the measures made from them. */
#include "measures/information.h"

#include "measures/measures.h"
#include "support/sum.h"

static Precise log_ratio(LogCache* logs, int64_t n, int64_t size) {
    if (!logs) return nm_log_ratio((double)n, (double)size);
    /* Tables of up to 64 items all have places of their own. */
    size_t place = ((uint64_t)n * 64 + (uint64_t)size) % (1 << LOG_CACHE_BITS);
    if (logs->known[place].n != n || logs->known[place].size != size) {
        logs->known[place].n = n;
        logs->known[place].size = size;
        logs->known[place].log = nm_log_ratio((double)n, (double)size);
    }
    return logs->known[place].log;
}

static Precise entropy(const Scoring* scoring, Tally tally) {
    Precise total = {0, 0};
    for (int64_t i = 0; i < tally.length; i++) {
        int64_t size = (int64_t)tally.entries[i].key, items = size * tally.entries[i].value;
        total = precise_sum(
            total, nm_precise_times((double)items, log_ratio(scoring->logs, scoring->n, size)));
    }
    return nm_precise_divide(total, (Precise){(double)scoring->n, 0});
}

static Precise minus(Precise a, Precise b) {
    Precise difference = precise_sum(a, (Precise){-b.high, -b.low});
    return precise_add((Precise){difference.high, 0}, difference.low);
}

static Precise lower_of(const Precise side[2]) { return side[side[COL].high < side[ROW].high]; }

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

static Precise mutual(Scoring* scoring, const Information* h) {
    for (int side = ROW; side <= COL; side++)
        if (scoring->cells == scoring->clusters[side])
            return h->side[!side]; /* it refines the other */

    Precise lower = lower_of(h->side), found = minus(h->side[ROW], minus(h->joint, h->side[COL]));
    /* That is off by under 2^-56 of the joint entropy, which must be small beside the lower one. */
    if (h->joint.high > 4096 * lower.high || found.high < 1e-9 * h->joint.high) {
        scoring->lacked_cells = !scoring->table;
        double nats = scoring->table ? mutual_by_cell(scoring, lower.high) : found.high;
        found = (Precise){fmax(nats, 0), 0};
    }
    return found.high < lower.high ? found : lower;
}

void nm_supply_entropies(Scoring* scoring, Precise of_rows, Precise of_cols, Precise joint) {
    Information* h = &scoring->information;
    *h = (Information){.side = {of_rows, of_cols}, .joint = joint};
    if (!scoring->job->status) h->mutual = mutual(scoring, h);
    scoring->has_information = true;
}

const Information* nm_information(Scoring* scoring) {
    if (!scoring->has_information) {
        Precise of_rows = entropy(scoring, nm_tally_sizes(scoring, ROW));
        Precise of_cols = entropy(scoring, nm_tally_sizes(scoring, COL));
        nm_supply_entropies(scoring, of_rows, of_cols, entropy(scoring, nm_tally_cells(scoring)));
    }
    return &scoring->information;
}

double nm_entropy_reference(Scoring* s) {
    return in_base(s->options, nm_information(s)->side[ROW].high);
}

double nm_entropy_predicted(Scoring* s) {
    return in_base(s->options, nm_information(s)->side[COL].high);
}

double nm_joint_entropy(Scoring* s) { return in_base(s->options, nm_information(s)->joint.high); }

double nm_mutual_info(Scoring* s) { return in_base(s->options, nm_information(s)->mutual.high); }

/* Strehl and Ghosh (2002) for the geometric mean; Vinh, Epps and Bailey (2010) for the others. */
double nm_normalized_mutual_info(Scoring* s) {
    const Information* h = nm_information(s);
    Precise a = h->side[ROW], b = h->side[COL], mean;
    if (a.high == 0 || b.high == 0) return a.high == b.high ? NAN : 0;
    switch (s->options->average) {
    case N4M_AVERAGE_ARITHMETIC:
        mean = nm_precise_divide(precise_sum(a, b), (Precise){2, 0});
        break;
    case N4M_AVERAGE_MIN: mean = lower_of(h->side); break;
    case N4M_AVERAGE_MAX: mean = a.high > b.high ? a : b; break;
    default: mean = nm_precise_geometric_mean(a, b);
    }
    return clamp(nm_precise_divide(h->mutual, mean).high, 0, 1);
}

/* The next three: Rosenberg and Hirschberg (2007). */
static double explained_share(Scoring* s, int side) {
    const Information* h = nm_information(s);
    return h->side[side].high == 0 ? 1 : h->mutual.high / h->side[side].high;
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
    return in_base(s->options, fmax(minus(h->joint, h->side[side]).high, 0));
}

double nm_vi_split(Scoring* s) { return entropy_given(s, ROW); }

double nm_vi_merge(Scoring* s) { return entropy_given(s, COL); }

double nm_variation_of_information(Scoring* s) { return nm_vi_split(s) + nm_vi_merge(s); }
