/* The conditional entropy that two clusterings have by chance.
 *
 * Clusters of a and b items share a hypergeometric number x of them, and add x log(b / x) to n
 * times the entropy of the first one's side given the other's. The total is the sum of that term's
 * mean over all pairs of clusters. Three things make it quick:
 *  - Clusters of equal size are taken together, and many sizes are stood in for by a few (nodes.c).
 *  - Where x is small on average, the mean is summed over the values that have any weight.
 *  - Where it is large, a series in its central moments takes a few steps whatever the sizes.
 */
#include "measures/chance.h"

#include "measures/information.h"
#include "measures/nodes.h"
#include "support/assert.h"
#include "support/parallel.h"

enum {
    /* The mean overlap from which the series is used. It is asymptotic: the smaller the mean, the
     * sooner its terms stop shrinking. From here on, MAX_MOMENT of them are enough. */
    SERIES_FROM = 150,
    MAX_MOMENT = 22,
    /* Below that mean, an overlap of this size is over 29 standard deviations away. */
    LOG_TABLE = 512,
    /* A pair takes 0.1 to 0.3 microseconds, so this many repay the start of a thread. */
    PAIRS_PER_WORKER = 1 << 11,
};

/* A walk ends where the probabilities fall below the rounding of its sums. */
static const double NEGLIGIBLE = 1e-15;

typedef struct {
    Nodes own, given; /* the sizes a, and the sizes b */
    int64_t n;
    double log_of[LOG_TABLE];
    double* totals; /* for each given size */
} Expectation;

/* E[x log(b / x)], summed outward from the mode. Each probability follows from its neighbour's by a
 * ratio, and dividing by their total at the end spares the factorials. */
static double by_walk(const Expectation* e, int64_t a, int64_t b, double log_b) {
    int64_t rest = e->n - a - b, lowest = MAX(0, -rest), highest = MIN(MIN(a, b), LOG_TABLE - 1);
    int64_t mode = (int64_t)((double)(a + 1) * (double)(b + 1) / ((double)e->n + 2));
    mode = MAX(MIN(mode, highest), lowest);
    ASSERT(mode < LOG_TABLE);
    double weights = 1, sum = (double)mode * (log_b - e->log_of[mode]), weight = 1;
    for (int64_t x = mode + 1; x <= highest && weight > NEGLIGIBLE * MIN(sum, weights); x++) {
        weight *= (double)(a - x + 1) * (double)(b - x + 1) / ((double)x * (double)(rest + x));
        weights += weight;
        sum += weight * ((double)x * (log_b - e->log_of[x]));
    }
    weight = 1;
    for (int64_t x = mode - 1; x >= lowest && weight > NEGLIGIBLE * MIN(sum, weights); x--) {
        weight *= (double)(x + 1) * (double)(rest + x + 1) / ((double)(a - x) * (double)(b - x));
        weights += weight;
        sum += weight * ((double)x * (log_b - e->log_of[x]));
    }
    return sum / weights;
}

/* The term of moment 2k is about (2k - 1)!! / mean^k of the whole, so larger means need fewer. */
static int moments_needed(double mean) { return mean < 3e3 ? MAX_MOMENT : mean < 3e5 ? 10 : 6; }

/* Fills m[0] to m[last] with the central moments E[y^k], where y = x - mean.
 *
 * The ratio of neighbouring probabilities gives, for any function g,
 *     E[(a - x) (b - x) g(y + 1)] = E[x (n - a - b + x) g(y)].
 * In terms of y, the left factor is q(y) = c0 - c1 y + y^2 and the right one is q(y) + n y. With
 * g(y) = y^k and the binomial theorem,
 *     n m[k + 1] = the sum over j < k of (k choose j) E[q(y) y^j].
 * The last of those holds k m[k + 1], which moves to the left. */
static void central_moments(double n, double a, double b, double mean, int last, double* m) {
    double c0 = mean * ((n - a) * (n - b) / n), c1 = (a * (n - b) + b * (n - a)) / n;
    double q_moment[MAX_MOMENT];         /* E[q(y) y^j] */
    double choose[MAX_MOMENT + 1] = {1}; /* row k of Pascal's triangle */
    m[0] = 1;
    m[1] = 0;
    for (int k = 1; k < last; k++) {
        for (int j = k; j > 0; j--) choose[j] += choose[j - 1];
        if (k >= 2) q_moment[k - 2] = c0 * m[k - 2] - c1 * m[k - 1] + m[k];
        double total = k * (c0 * m[k - 1] - c1 * m[k]);
        for (int j = 0; j < k - 1; j++) total += choose[j] * q_moment[j];
        m[k + 1] = total / (n - k);
    }
}

/* E[x log(b / x)] as mean log(n / a) - E[x log(x / mean)]. By Taylor's series about the mean, the
 * latter is the sum over k >= 1 of -m[k + 1] / (k (k + 1) (-mean)^k). */
static double by_series(int64_t n, int64_t a, int64_t b, double mean) {
    int last = moments_needed(mean);
    double m[MAX_MOMENT + 1], series = 0, power = 1;
    central_moments((double)n, (double)a, (double)b, mean, last, m);
    for (int k = 1; k < last; k++) {
        power /= -mean;
        series -= m[k + 1] * power / (k * (k + 1));
    }
    return (double)b / (double)n * surprise(a, n) - series;
}

static void expect_for_size(Job* job, void* shared, int worker, int64_t task) {
    (void)job;
    (void)worker;
    Expectation* e = shared;
    Node given = e->given.nodes[task];
    int64_t b = given.size;
    double log_b = log((double)b);
    Precise total = {0, 0};
    for (int64_t i = 0; i < e->own.count && b > 1; i++) {
        int64_t a = e->own.nodes[i].size;
        double mean = (double)a * (double)b / (double)e->n;
        double expected =
            mean < SERIES_FROM ? by_walk(e, a, b, log_b) : by_series(e->n, a, b, mean);
        total = precise_add(total, e->own.nodes[i].weight * expected);
    }
    e->totals[task] = given.weight * (total.high + total.low);
}

double nm_expected_conditional(Scoring* s, int side) {
    Expectation e;
    e.own = nm_size_nodes(s, side);
    e.given = nm_size_nodes(s, !side);
    e.n = s->n;
    e.totals = nm_scratch(s->job, &s->scratch, e.given.count, sizeof(double));
    if (s->job->status) return NAN;
    int64_t largest = e.own.nodes[e.own.count - 1].size;
    e.log_of[0] = e.log_of[1] = 0; /* 0 log 0 is 0 */
    for (int64_t x = 2; x <= largest && x < LOG_TABLE; x++) e.log_of[x] = log((double)x);
    int workers = nm_workers(s->job, e.own.count * e.given.count, PAIRS_PER_WORKER);
    nm_parallel(s->job, workers, e.given.count, expect_for_size, &e);
    Precise total = {0, 0};
    for (int64_t i = 0; i < e.given.count && !s->job->status; i++)
        total = precise_add(total, e.totals[i]);
    return total.high + total.low;
}
