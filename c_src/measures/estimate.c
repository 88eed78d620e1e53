/* Pair and B-cubed precision and recall are each a ratio of two sums over the reference's clusters,
 * and a cluster's terms need only its own items and the full sizes of the predicted clusters that
 * they lie in. So a sample of whole clusters, each weighted by the inverse of its chance of being
 * drawn, estimates both sums. docs/uncertainty.md has the formulas.
 *
 * The interval comes from leaving out one sampled cluster at a time. It is taken on the logit
 * scale, since a few clusters hold most errors and skew the estimate, and with Student's t, since
 * those few also decide the variance. */
#include "measures/estimate.h"

#include <math.h>

/* benchmarks/coverage_of_estimates.py measures the coverage that these limits leave. */
static const double MIN_CLUSTERS = 30;
/* With 1 to 3 faulty clusters, coverage was 97 to 100%. */
static const double MIN_FAULTY_OR_RIGHT = 5;

typedef struct {
    double least_effective_clusters;
    double most_shift_from_repeats; /* in standard errors */
} Limits;

/* Coverage was 87 to 90% below 4 effective clusters, and 86% at a shift of 1 to 1.5. */
static const Limits PAIR_LIMITS = {5, 1};
/* It fell to 62% for heavy-tailed sizes with a limit of 8, and to 88% at a shift of 0.75 to 1. */
static const Limits BCUBED_LIMITS = {35, 0.5};

enum { PRECISION, RECALL, F1 };

typedef struct {
    bool of_pairs; /* or else B-cubed */
    int part;
} Target;

/* For the precision and for the recall: the terms U and V of sum U / sum V. */
typedef struct {
    double right[2], possible[2];
} Terms;

typedef struct {
    Terms terms;
    double size;   /* with the items that the prediction drops, since they too could be drawn */
    double repeat; /* how many sampled clusters are like this one: noise items are kept together */
} Cluster;

typedef struct {
    Target target;
    n4m_sampling_t sampling;
    Cluster* clusters;
    int64_t length;
    double count, population; /* of sampled clusters, and of all the items */
} Sample;

static Target target_of(Job* job, const Measure* measure) {
    switch (measure - nm_measures) {
    case MEASURE_pair_precision: return (Target){true, PRECISION};
    case MEASURE_pair_recall: return (Target){true, RECALL};
    case MEASURE_pair_f1: return (Target){true, F1};
    case MEASURE_bcubed_precision: return (Target){false, PRECISION};
    case MEASURE_bcubed_recall: return (Target){false, RECALL};
    case MEASURE_bcubed_f1: return (Target){false, F1};
    default:
        nm_fail(job, N4M_ERR_UNSUPPORTED,
                "%s cannot be estimated from a sample of clusters; use pair_precision, "
                "pair_recall, pair_f1, bcubed_precision, bcubed_recall or bcubed_f1",
                measure->name);
        return (Target){0};
    }
}

static double score_of(Target target, Terms sums) {
    if (target.part != F1) return sums.right[target.part] / sums.possible[target.part];
    if (target.of_pairs) /* the harmonic mean, in a form that needs only one of its parts */
        return 2 * sums.right[RECALL] / (sums.possible[PRECISION] + sums.possible[RECALL]);
    double precision = sums.right[PRECISION] / sums.possible[PRECISION];
    double recall = sums.right[RECALL] / sums.possible[RECALL];
    return 2 * precision * recall / (precision + recall);
}

/* ---- Sums ---- */

/* Twice as precise as a double, so that the order of the labels does not show. */
typedef struct {
    Precise right[2], possible[2];
} Total;

static void add_terms(Total* total, Terms terms, double weight) {
    for (int part = PRECISION; part <= RECALL; part++) {
        total->right[part] = precise_add(total->right[part], weight * terms.right[part]);
        total->possible[part] = precise_add(total->possible[part], weight * terms.possible[part]);
    }
}

static Terms terms_of(Total total) {
    Terms terms;
    for (int part = PRECISION; part <= RECALL; part++) {
        terms.right[part] = precise_rounded(total.right[part]);
        terms.possible[part] = precise_rounded(total.possible[part]);
    }
    return terms;
}

/* What one item adds, given the sizes of its cell and of its two clusters. */
static Terms item_terms(Target target, double cell, double reference, double predicted) {
    if (target.of_pairs) return (Terms){{cell - 1, cell - 1}, {predicted - 1, reference - 1}};
    return (Terms){{cell / predicted, cell / reference}, {1, 1}};
}

/* A cluster's size with its dropped items. Each noise item is a cluster. */
static double full_size(const Table* scored, const Table* raw, Cell cell, int side) {
    return cell.at[side] < scored->axis[side].named ? (double)cell_margin(raw, cell, side) : 1;
}

static void read_clusters(Scoring* s, const Table* raw, Sample* sample) {
    const Table* table = s->table;
    sample->clusters = nm_scratch(s->job, &s->scratch, table->axis[ROW].length, sizeof(Cluster));
    Total total = {0};
    for (int64_t k = 0; sample->clusters && k < table->cell_count; k++) {
        if (should_stop_at(s->job, k)) return;
        Cell cell = table->cells[k];
        int64_t repeat = axis_repeat(&table->axis[ROW], cell.at[ROW]);
        int64_t items = cell.count * (cell_repeat(table, cell) / repeat);
        Terms each =
            item_terms(sample->target, (double)cell.count, (double)cell_margin(table, cell, ROW),
                       full_size(table, raw, cell, COL));
        add_terms(&total, each, (double)items);
        if (k + 1 < table->cell_count && table->cells[k + 1].at[ROW] == cell.at[ROW]) continue;
        sample->clusters[sample->length++] =
            (Cluster){terms_of(total), full_size(table, raw, cell, ROW), (double)repeat};
        sample->count += (double)repeat;
        total = (Total){0};
    }
}

typedef double Weight(const Sample* sample, const Cluster* cluster);

static double weight_per_draw(const Sample* sample, const Cluster* cluster) {
    return sample->sampling == N4M_SAMPLING_SIZE ? 1 / cluster->size : 1;
}

/* The inverse of the chance that any of the draws by size finds the cluster. */
static double weight_if_found(const Sample* sample, const Cluster* cluster) {
    return -1 / expm1(-sample->count * cluster->size / sample->population);
}

static Total weighted_total(Job* job, const Sample* sample, Weight* weight) {
    Total total = {0};
    for (int64_t i = 0; i < sample->length && !should_stop_at(job, i); i++) {
        const Cluster* cluster = &sample->clusters[i];
        add_terms(&total, cluster->terms, cluster->repeat * weight(sample, cluster));
    }
    return total;
}

/* ---- The interval ---- */

typedef struct {
    double standard_error, degrees_of_freedom;
} Spread;

static Spread leave_each_out(Scoring* s, const Sample* sample, Total total) {
    double* without = nm_scratch(s->job, &s->scratch, sample->length, sizeof *without);
    if (!without) return (Spread){NAN, NAN};
    Precise sum = {0, 0}, squares = {0, 0}, fourth_powers = {0, 0};
    for (int64_t i = 0; i < sample->length; i++) {
        if (should_stop_at(s->job, i)) return (Spread){NAN, NAN};
        const Cluster* cluster = &sample->clusters[i];
        Total rest = total;
        add_terms(&rest, cluster->terms, -weight_per_draw(sample, cluster));
        without[i] = score_of(sample->target, terms_of(rest));
        sum = precise_add(sum, cluster->repeat * without[i]);
    }
    double count = sample->count, mean = precise_rounded(sum) / count;
    for (int64_t i = 0; i < sample->length; i++) {
        double square = (without[i] - mean) * (without[i] - mean);
        squares = precise_add(squares, sample->clusters[i].repeat * square);
        fourth_powers = precise_add(fourth_powers, sample->clusters[i].repeat * square * square);
    }
    /* Satterthwaite's degrees of freedom are 2 / (the relative variance of the variance). */
    double variance = precise_rounded(squares);
    double unsteadiness = precise_rounded(fourth_powers) / (variance * variance) - 1 / count;
    return (Spread){sqrt(variance * (count - 1) / count), 2 / fmax(unsteadiness, 2 / (count - 1))};
}

/* The chance that Student's t lies within sqrt(freedom) tan(angle) of 0. For whole degrees of
 * freedom, integrating its density by parts leaves a finite series. */
static double t_mass_within(double angle, int freedom) {
    const double right_angle = acos(0);
    bool is_odd = freedom % 2;
    double cosine = cos(angle), term = sin(angle) * (is_odd ? cosine : 1), series = 0;
    for (int power = 2 + is_odd; power <= freedom; power += 2) {
        series += term;
        term *= cosine * cosine * (power - 1) / power;
    }
    return is_odd ? (angle + series) / right_angle : series;
}

static double t_reach(double level, double degrees_of_freedom) {
    /* Beyond this, the 95% quantile is within 0.3% of its limit. */
    enum { MOST_FREEDOM = 500 };
    int freedom = (int)fmin(round(degrees_of_freedom), MOST_FREEDOM);
    double low = 0, high = acos(0);
    for (int i = 0; i < 53; i++) {
        double middle = (low + high) / 2;
        *(t_mass_within(middle, freedom) < level ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(high);
}

static Interval logit_interval(double estimate, Spread spread, double level) {
    double reach = t_reach(level, spread.degrees_of_freedom) * spread.standard_error;
    double odds_against = (1 - estimate) / estimate;
    double factor = exp(reach / (estimate * (1 - estimate)));
    return (Interval){estimate, 1 / (1 + odds_against * factor), 1 / (1 + odds_against / factor),
                      spread.standard_error};
}

/* ---- Refusals ---- */

/* Without any, the reference is complete, or else the prediction was cut down to the sample and its
 * false merges are lost. */
static bool has_unsampled_items(const Roles* roles, const Axis* reference) {
    for (int32_t i = 0; i < roles->drop[ROW].count; i++) {
        int64_t entry = nm_axis_find(reference, roles->drop[ROW].labels[i]);
        if (entry >= 0 && reference->size[entry] > 0) return true;
    }
    return false;
}

static bool shows_both_faults_and_successes(const Sample* sample) {
    double faulty = 0, partly_right = 0;
    for (int64_t i = 0; i < sample->length; i++) {
        double score = score_of(sample->target, sample->clusters[i].terms);
        faulty += score < 1 ? sample->clusters[i].repeat : 0;
        partly_right += score > 0 ? sample->clusters[i].repeat : 0;
    }
    return fmin(faulty, partly_right) >= MIN_FAULTY_OR_RIGHT;
}

/* A sample that missed the few clusters that hold most pairs or items cannot show that itself. But
 * the whole prediction is known, so we ask how well such a sample of its clusters would do: as well
 * as how many clusters of equal weight? */
static double effective_clusters(Scoring* s, const Table* raw, const Sample* sample) {
    const Axis* axis = &raw->axis[COL];
    bool by_size = sample->sampling == N4M_SAMPLING_SIZE;
    double weights = 0, chances = 0, squares_over_chances = 0;
    for (int64_t j = 0; j < axis->length && !should_stop_at(s->job, j); j++) {
        if (axis->size[j] == 0) continue;
        Role role = nm_role_of(&s->options->roles, COL, axis_label(axis, j));
        if (role == ROLE_DROPPED) continue;
        double items = (double)axis->size[j], size = role == ROLE_NOISE ? 1 : items;
        double weight = sample->target.of_pairs ? size * (size - 1) : size;
        double chance = by_size ? size : 1, repeat = items / size;
        weights += repeat * weight;
        chances += repeat * chance;
        squares_over_chances += repeat * weight * weight / chance;
    }
    return sample->count * weights * weights / (chances * squares_over_chances);
}

/* A cluster that several draws by size found is in the reference only once, which biases the
 * estimate toward the smaller ones. */
static double shift_from_repeats(Job* job, const Sample* sample, double estimate) {
    if (sample->sampling != N4M_SAMPLING_SIZE) return 0;
    Terms sums = terms_of(weighted_total(job, sample, weight_if_found));
    return fabs(score_of(sample->target, sums) - estimate);
}

static n4m_refusal_t find_refusal(Scoring* s, const Table* raw, const Sample* sample,
                                  double estimate, Spread spread) {
    /* Less is rounding: every cluster has the same score. */
    const double least_error = 1e-14;
    if (!has_unsampled_items(&s->options->roles, &raw->axis[ROW])) return N4M_REFUSAL_NOT_A_SAMPLE;
    if (sample->count < MIN_CLUSTERS) return N4M_REFUSAL_FEW_CLUSTERS;
    if (!shows_both_faults_and_successes(sample) || !(spread.standard_error > least_error))
        return N4M_REFUSAL_FEW_ERRORS;
    Limits limits = sample->target.of_pairs ? PAIR_LIMITS : BCUBED_LIMITS;
    if (effective_clusters(s, raw, sample) < limits.least_effective_clusters)
        return N4M_REFUSAL_UNEVEN_SIZES;
    double shift = shift_from_repeats(s->job, sample, estimate) / spread.standard_error;
    if (shift > limits.most_shift_from_repeats) return N4M_REFUSAL_REPEATED_DRAWS;
    return N4M_REFUSAL_NONE;
}

Estimate nm_estimate(Scoring* s, const Table* raw, const Measure* measure, n4m_sampling_t sampling,
                     double level) {
    Job* job = s->job;
    if (job->status) return (Estimate){0};
    Sample sample = {target_of(job, measure), sampling, .population = (double)raw->n};
    if (sampling != N4M_SAMPLING_SIZE && sampling != N4M_SAMPLING_UNIFORM)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "unknown sampling %d", (int)sampling);
    nm_check_level(job, level);
    read_clusters(s, raw, &sample);

    Total total = weighted_total(job, &sample, weight_per_draw);
    double estimate = clamp(score_of(sample.target, terms_of(total)), 0, 1);
    Spread spread = leave_each_out(s, &sample, total);
    n4m_refusal_t refusal = find_refusal(s, raw, &sample, estimate, spread);
    if (refusal) return (Estimate){{estimate, NAN, NAN, NAN}, refusal};
    return (Estimate){logit_interval(estimate, spread, level), refusal};
}
