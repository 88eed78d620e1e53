#include "measures/jackknife.h"

#include <math.h>

#include "support/sum.h"

/* docs/uncertainty.md has the coverage near these limits. */
static const double MIN_INFLUENTIAL_ITEMS = 3.5;
static const double MIN_CLUSTER_MATES = 6;
/* Beyond this, one item's effect is lost in rounding. */
static const double MAX_JACKKNIFE_ITEMS = 1e13;

void nm_check_level(Job* job, double level) {
    if (!(level > 0 && level < 1))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "level must lie between 0 and 1, not %g", level);
}

void nm_check_interval_request(Job* job, const Measure* measure, double level) {
    if (job->status) return;
    if (measure->needs != N4M_NEEDS_PAIRS)
        nm_fail(job, N4M_ERR_UNSUPPORTED,
                "%s has no interval, since only the pair-counting measures get a reliable one; "
                "use adjusted_rand_index, pair_f1 or another of those",
                measure->name);
    nm_check_level(job, level);
}

double nm_jackknife_estimate(Scoring* s, const Measure* measure) {
    double estimate = nm_score(s, measure);
    if (s->job->status) return NAN;
    if (isnan(estimate)) {
        nm_fail(s->job, N4M_ERR_UNSUPPORTED, "no interval: %s is undefined here", measure->name);
        return NAN;
    }
    double n = (double)s->table->n;
    if (n > MAX_JACKKNIFE_ITEMS)
        nm_fail(s->job, N4M_ERR_UNSUPPORTED, "no interval for more than 10^13 items");
    const Pairs* pairs = nm_pairs(s);
    double mates = 2 * fmin(wide_to_double(pairs->side[ROW]), wide_to_double(pairs->side[COL])) / n;
    if (mates < MIN_CLUSTER_MATES)
        nm_fail(s->job, N4M_ERR_UNSUPPORTED,
                "no interval: the clusters are too small. On one side an item shares its cluster "
                "with %.2g others on average, and the jackknife needs %g",
                mates, MIN_CLUSTER_MATES);
    return estimate;
}

double nm_score_without(Scoring* s, const Measure* measure, int64_t cell, int64_t row,
                        int64_t col) {
    const Pairs* all = nm_pairs(s);
    Pairs rest = {wide_subtract(all->together, wide((uint64_t)cell - 1)),
                  {wide_subtract(all->side[ROW], wide((uint64_t)row - 1)),
                   wide_subtract(all->side[COL], wide((uint64_t)col - 1))},
                  wide_subtract(all->all, wide((uint64_t)s->table->n - 1))};
    return measure->of_pairs(&rest);
}

/* The z within which a standard normal falls with this probability, by bisection. */
static double normal_reach(double level) {
    double low = 0, high = 10;
    for (int i = 0; i < 64; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > 1 - level ? &low : &high) = middle;
    }
    return high;
}

/* The sum over items of ((change - centre) / scale) ^ power, each ratio being at most 1. */
static double moment(Job* job, const Omission* omissions, int64_t count, double n, double centre,
                     double scale, int power) {
    Sum sum = sum_up_to(n);
    for (int64_t k = 0; k < count && !should_stop_at(job, k); k++) {
        double term = (double)omissions[k].items, ratio = (omissions[k].change - centre) / scale;
        for (int i = 0; i < power; i++) term *= ratio;
        sum_add(&sum, term);
    }
    return sum_total(&sum);
}

Interval nm_jackknife(Job* job, double estimate, const Omission* omissions, int64_t count,
                      double level) {
    Interval interval = {.estimate = estimate};
    if (job->status) return interval;
    double n = 0, low = INFINITY, high = -INFINITY;
    bool defined = true;
    for (int64_t k = 0; k < count && !should_stop_at(job, k); k++) {
        n += (double)omissions[k].items;
        low = fmin(low, omissions[k].change);
        high = fmax(high, omissions[k].change);
        defined &= !isnan(omissions[k].change);
    }
    double range = high - low, squares = 0, influential = 0;
    if (defined && range > 1e-15) {
        double mean = low + range * moment(job, omissions, count, n, low, range, 1) / n;
        squares = moment(job, omissions, count, n, mean, range, 2);
        influential = squares * squares / moment(job, omissions, count, n, mean, range, 4);
    }
    if (influential < MIN_INFLUENTIAL_ITEMS)
        nm_fail(job, N4M_ERR_UNSUPPORTED,
                "no interval: too few disagreements. The spread rests on about %.1f items, and the "
                "jackknife needs %g",
                influential, MIN_INFLUENTIAL_ITEMS);
    interval.standard_error = range * sqrt(squares * (n - 1) / n);
    double reach = normal_reach(level) * interval.standard_error;
    interval.low = nextafter(estimate - reach, -INFINITY);
    interval.high = nextafter(estimate + reach, INFINITY);
    return interval;
}

Interval nm_interval(Scoring* s, const Measure* measure, double level) {
    nm_check_interval_request(s->job, measure, level);
    double estimate = nm_jackknife_estimate(s, measure);
    if (s->job->status) return (Interval){0};
    const Table* table = s->table;
    Omission* omissions = nm_scratch(s->job, &s->scratch, table->cell_count, sizeof *omissions);
    for (int64_t k = 0; omissions && k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        double without = nm_score_without(s, measure, cell.count, cell_margin(table, cell, ROW),
                                          cell_margin(table, cell, COL));
        omissions[k] = (Omission){without - estimate, cell.count * cell_repeat(table, cell)};
    }
    Interval interval = nm_jackknife(s->job, estimate, omissions, table->cell_count, level);
    if (s->job->status) return interval;

    /* Like a proportion, a score varies less near 0 and 1. Leaning the interval toward 1/2, as the
     * arcsine transform does to second order, makes up for that. */
    double reach = (interval.high - interval.low) / 2, share = clamp(estimate, 0, 1);
    double lean = reach * reach * (1 - 2 * share) / (4 * fmax(share * (1 - share), reach / 2));
    interval.low += lean;
    interval.high += lean;
    interval.low = fmax(interval.low, measure->lowest);
    interval.high = fmin(interval.high, measure->highest);
    return interval;
}
