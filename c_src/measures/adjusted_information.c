/* Adjusted mutual information: Vinh, Epps and Bailey (2010).
 *
 * Near all singletons, I, EI and the entropies agree in most of their digits. So this works with
 * conditional entropies, which are sums of positive terms. With r the side of lower entropy and p
 * the other, I - EI = E[H(r|p)] - H(r|p), and mean - EI = E[H(r|p)] + (mean - H(r)).
 */
#include "measures/chance.h"
#include "measures/information.h"
#include "measures/measures.h"
#include "support/sum.h"

/* The entropies are right to about 2^-53 of the joint one. A difference of two is then right to
 * 1e-12 of anything above this share of it. */
static const double TRUSTED_SHARE = 1e-4;

/* n H(the other side | side), accurate beside `scale`. */
static double conditional(Scoring* s, int side, double scale) {
    const Information* h = nm_information(s);
    double joint = h->joint.high * (double)s->n;
    double rough = fmax(joint - h->side[side].high * (double)s->n, 0);
    if (scale > TRUSTED_SHARE * joint) return rough;
    const Table* table = s->table;
    if (!table) {
        s->lacked_cells = true;
        return rough;
    }
    Sum sum = sum_up_to(2 * rough + 1e-13 * joint);
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        sum_add(&sum, (double)cell_repeat(table, cell) *
                          surprise(cell.count, cell_margin(table, cell, side)));
    }
    return sum_total(&sum);
}

static bool is_trivial(const Scoring* s, int side) {
    return s->clusters[side] == 1 || s->clusters[side] == s->n;
}

double nm_adjusted_mutual_info(Scoring* s) {
    if (is_trivial(s, ROW) || is_trivial(s, COL))
        return s->clusters[ROW] == s->clusters[COL] ? NAN : 0;
    if (s->cells == s->clusters[ROW] && s->cells == s->clusters[COL]) return 1;

    const Information* h = nm_information(s);
    int low = h->side[ROW].high <= h->side[COL].high ? ROW : COL;
    double expected = nm_expected_conditional(s, low);
    if (s->job->status) return NAN;
    double observed = conditional(s, !low, expected);
    /* The mean of the entropies lies above the lower one by a share of this. */
    double gap = conditional(s, low, expected) - observed; /* n (H(p) - H(r)) */
    switch (s->options->average) {
    case N4M_AVERAGE_ARITHMETIC: gap /= 2; break;
    case N4M_AVERAGE_MIN: gap = fmin(gap, 0); break;
    case N4M_AVERAGE_MAX: gap = fmax(gap, 0); break;
    default: gap /= 1 + sqrt(h->side[!low].high / h->side[low].high);
    }
    return fmin((expected - observed) / (expected + gap), 1);
}
