/* Adjusted mutual information: Vinh, Epps and Bailey (2010).
 *
 * Near all singletons, I, EI and the entropies agree in most of their digits. So this works with
 * conditional entropies, which are sums of positive terms. With r the side of lower entropy and p
 * the other, I - EI = E[H(r|p)] - H(r|p), and mean - EI = E[H(r|p)] + (mean - H(r)).
 */
#include "measures/information.h"
#include "measures/measures.h"
#include "support/parallel.h"
#include "support/sum.h"

enum {
    SERIES_FROM = 150, /* the mean overlap from which the series is used */
    LOG_TABLE = 512,   /* below that mean, larger overlaps have no weight */
    MAX_MOMENT = 22,
    PAIRS_PER_WORKER = 1 << 11,
};

typedef struct {
    Tally low, high; /* cluster sizes on the sides of lower and higher entropy */
    int64_t n;
    double log_of[LOG_TABLE];
    double* totals; /* for each size in `high` */
} Expectation;

/* E[x log(b / x)] for the hypergeometric overlap x, summed outward from its mode. */
static double by_walk(const Expectation* e, int64_t a, int64_t b, double log_b) {
    int64_t rest = e->n - a - b, lowest = MAX(0, -rest), highest = MIN(MIN(a, b), LOG_TABLE - 1);
    int64_t mode = (int64_t)((double)(a + 1) * (double)(b + 1) / ((double)e->n + 2));
    mode = MAX(MIN(mode, highest), lowest);
    double weights = 1, sum = (double)mode * (log_b - e->log_of[mode]), weight = 1;
    for (int64_t x = mode + 1; x <= highest && weight > 1e-15 * MIN(sum, weights); x++) {
        weight *= (double)(a - x + 1) * (double)(b - x + 1) / ((double)x * (double)(rest + x));
        weights += weight;
        sum += weight * ((double)x * (log_b - e->log_of[x]));
    }
    weight = 1;
    for (int64_t x = mode - 1; x >= lowest && weight > 1e-15 * MIN(sum, weights); x--) {
        weight *= (double)(x + 1) * (double)(rest + x + 1) / ((double)(a - x) * (double)(b - x));
        weights += weight;
        sum += weight * ((double)x * (log_b - e->log_of[x]));
    }
    return sum / weights;
}

/* The same, as mu log(n / a) - E[x log(x / mu)], the latter by a series in the central moments. */
static double by_series(int64_t items, int64_t size_a, int64_t size_b, double mu) {
    double n = (double)items, a = (double)size_a, b = (double)size_b;
    double c0 = mu * ((n - a) * (n - b) / n), c1 = (a * (n - b) + b * (n - a)) / n;
    int last = mu < 3e3 ? MAX_MOMENT : mu < 3e5 ? 10 : 6;
    double m[MAX_MOMENT + 1] = {1, 0}, step[MAX_MOMENT], choose[MAX_MOMENT + 1] = {1};
    double series = 0, power = 1;
    for (int k = 1; k < last; k++) {
        for (int j = k; j > 0; j--) choose[j] += choose[j - 1];
        double total = k * (c0 * m[k - 1] - c1 * m[k]);
        if (k >= 2) step[k - 2] = c0 * m[k - 2] - c1 * m[k - 1] + m[k];
        for (int j = 0; j < k - 1; j++) total += choose[j] * step[j];
        m[k + 1] = total / (n - k);
        power /= -mu;
        series -= m[k + 1] * power / (k * (k + 1));
    }
    return b / n * surprise(size_a, items) - series;
}

static void expect_for_size(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Expectation* e = shared;
    int64_t b = (int64_t)e->high.entries[task].key;
    double log_b = log((double)b);
    Precise total = {0, 0};
    for (int64_t i = 0; i < e->low.length && b > 1 && !should_stop_at(job, i); i++) {
        int64_t a = (int64_t)e->low.entries[i].key;
        double mu = (double)a * (double)b / (double)e->n;
        double expected = mu < SERIES_FROM ? by_walk(e, a, b, log_b) : by_series(e->n, a, b, mu);
        total = precise_add(total, (double)e->low.entries[i].value * expected);
    }
    e->totals[task] = (double)e->high.entries[task].value * (total.high + total.low);
}

/* n E[H(low | the other side)]. */
static double expected_conditional(Scoring* s, int low) {
    Expectation e = {nm_tally_sizes(s, low), nm_tally_sizes(s, !low), .n = s->table->n};
    e.totals = nm_scratch(s->job, &s->scratch, e.high.length, sizeof(double));
    if (s->job->status) return NAN;
    uint64_t largest = e.low.entries[e.low.length - 1].key;
    for (uint64_t x = 2; x <= largest && x < LOG_TABLE; x++) e.log_of[x] = log((double)x);
    nm_parallel(s->job, nm_workers(s->job, e.low.length * e.high.length, PAIRS_PER_WORKER),
                e.high.length, expect_for_size, &e);
    Precise total = {0, 0};
    for (int64_t i = 0; i < e.high.length && !s->job->status; i++)
        total = precise_add(total, e.totals[i]);
    return total.high + total.low;
}

/* n H(the other side | side), accurate beside `scale`. */
static double conditional(Scoring* s, int side, double scale) {
    const Table* table = s->table;
    const Information* h = nm_information(s);
    double joint = h->joint.high * (double)table->n;
    double rough = fmax(joint - h->side[side].high * (double)table->n, 0);
    if (scale > 1e-4 * joint) return rough;
    Sum sum = sum_up_to(2 * rough + 1e-13 * joint);
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        sum_add(&sum, (double)cell_repeat(table, cell) *
                          surprise(cell.count, cell_margin(table, cell, side)));
    }
    return sum_total(&sum);
}

static bool is_trivial(const Table* table, int side) {
    return table->axis[side].clusters == 1 || table->axis[side].clusters == table->n;
}

double nm_adjusted_mutual_info(Scoring* s) {
    const Table* table = s->table;
    if (is_trivial(table, ROW) || is_trivial(table, COL))
        return table->axis[ROW].clusters == table->axis[COL].clusters ? NAN : 0;
    int64_t cells = nm_distinct_cells(table);
    if (cells == table->axis[ROW].clusters && cells == table->axis[COL].clusters) return 1;

    const Information* h = nm_information(s);
    int low = h->side[ROW].high <= h->side[COL].high ? ROW : COL;
    double expected = expected_conditional(s, low);
    if (s->job->status) return NAN;
    double observed = conditional(s, !low, expected);
    double gap = conditional(s, low, expected) - observed; /* n (H(p) - H(r)) */
    switch (s->options->average) {
    case N4M_AVERAGE_ARITHMETIC: gap /= 2; break;
    case N4M_AVERAGE_MIN: gap = fmin(gap, 0); break;
    case N4M_AVERAGE_MAX: gap = fmax(gap, 0); break;
    default: gap /= 1 + sqrt(h->side[!low].high / h->side[low].high);
    }
    return fmin((expected - observed) / (expected + gap), 1);
}
