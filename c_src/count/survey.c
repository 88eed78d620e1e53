/* Learning about the rows from a sample of them. A wrong guess costs only time: see pass.c for what
 * becomes of a label outside its window. Each figure is taken only where the plan may turn on it.
 */
#include "count/survey.h"

#include "count/hash.h"
#include "count/runs.h"
#include "support/assert.h"
#include "support/memory.h"
#include "support/sort.h"
#include "table/table.h"

enum {
    /* Up to here the labels stay in the cache, and a scan for their range costs 0.1 ns each. */
    SCANNED_ROWS = 1 << 15,
    /* These keep the survey to 1 to 3% of the time. */
    ROWS_PER_DRAW = 512,
    FEWEST_DRAWS = 64,
    FEWEST_SAMPLED_ROWS = 4 * FEWEST_DRAWS,
    USUAL_DRAWS = 256,
    MOST_DRAWS = 4096,
    DRAWS_TO_GUESS_CELLS = 512, /* in fewer, too few pairs repeat */
    RUN_PROBES = 16,
    PROBE_LENGTH = 65, /* one word of marks */
    /* A window ends this many gaps between sampled labels past the last of them. If the labels are
     * spread evenly, the chance that one lies further out is e^-8. */
    MARGIN_GAPS = 8,
    LEAST_MARGIN = 2,
    /* A label is far out if its gap is this many times the span of the rest, and not just near. */
    FAR = 4,
    NEAR = 128,
    /* Under Zipf's law with exponent 1.3, nine pairs are seen once for each that is seen twice. */
    ONCE_PER_TWICE = 6,
    FEWEST_ONCE = 16,
};

typedef struct {
    int64_t count;
    int64_t* labels[2];
} Sample;

static bool is_scanned(const Rows* rows) { return rows->n <= SCANNED_ROWS; }

/* A row in the i-th of several equal stretches, at a varying place so that no period hides. */
static int64_t position(int64_t stretch, int64_t i) {
    return i * stretch + (int64_t)wide_product(hash_integer(i, GOLDEN), (uint64_t)stretch).high;
}

static Sample draw(Job* job, Scratch* scratch, const Rows* rows) {
    int64_t least = is_scanned(rows) ? FEWEST_DRAWS : USUAL_DRAWS;
    Sample sample = {.count = MIN(MAX(rows->n / ROWS_PER_DRAW, least), MOST_DRAWS)};
    for (int side = ROW; side <= COL; side++)
        sample.labels[side] = nm_scratch(job, scratch, sample.count, sizeof(int64_t));
    int64_t stretch = rows->n / sample.count;
    for (int64_t first = 0; first < sample.count && !job->status; first += BLOCK) {
        int count = block_size(first, sample.count);
        int64_t positions[BLOCK];
        for (int i = 0; i < count; i++) positions[i] = position(stretch, first + i);
        /* Sorted labels have their extremes at the ends. */
        if (first == 0) positions[0] = 0;
        if (first + count == sample.count) positions[count - 1] = rows->n - 1;
        for (int side = ROW; side <= COL; side++)
            nm_gather_labels(job, &rows->side[side], positions, count, sample.labels[side] + first);
    }
    return sample;
}

/* The lowest or the highest label in the sample. */
typedef struct {
    int64_t label;
    int64_t next; /* the distinct label nearest to it; itself if there is none */
    uint64_t gap; /* between those two */
    bool is_rare;
} End;

static End end_of(const int64_t* labels, int64_t count, int64_t label, bool is_highest) {
    uint64_t gap_less_one = UINT64_MAX; /* the label itself wraps round to this */
    int64_t times = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t above = (uint64_t)labels[i] - (uint64_t)label;
        gap_less_one = MIN(gap_less_one, (is_highest ? 0 - above : above) - 1);
        times += above == 0;
    }
    uint64_t gap = gap_less_one + 1;
    return (End){label, (int64_t)((uint64_t)label + (is_highest ? 0 - gap : gap)), gap, times <= 2};
}

typedef struct {
    Span span;
    bool has_tail; /* its labels thin out, so that some may well lie outside */
} Guess;

static Guess guess_span(Job* job, const Column* column, const int64_t* labels, int64_t count) {
    int64_t range[2] = {INT64_MAX, INT64_MIN};
    nm_kernels(job->settings.isa)->integers[INT_I64].stretch(labels, (int)count, range);
    End ends[2] = {end_of(labels, count, range[0], false), end_of(labels, count, range[1], true)};
    bool has_inner_labels = ends[0].next <= ends[1].next;
    double inner = has_inner_labels ? (double)window_between(ends[0].next, ends[1].next).last : 0;
    double usual_gap = inner / (double)count;

    Guess guess = {.has_tail = false};
    int64_t bounds[2];
    for (int high = 0; high < 2; high++) {
        End end = ends[high];
        double gap = (double)end.gap, margin = LEAST_MARGIN + MARGIN_GAPS * usual_gap;
        /* Of only two labels, one stays in the window: the lower, unless it is rare. */
        bool is_far = gap > FAR * inner + NEAR && (has_inner_labels || high != ends[0].is_rare);
        if (is_far) margin += inner / FAR; /* the gap before the next label is not known */
        if (!is_far && end.is_rare) {
            margin += MARGIN_GAPS * gap;
            guess.has_tail |= gap > MARGIN_GAPS / 2.0 * usual_gap;
        }
        int64_t from = is_far ? end.next : end.label;
        Window padded = nm_padded_window(column, from, from, (int64_t)MIN(margin, 0x1p62));
        bounds[high] = high ? window_highest(padded) : padded.base;
        guess.span.ends[high] = is_far ? end.label : bounds[high];
    }
    guess.span.window = window_between(bounds[0], bounds[1]);
    ASSERT(guess.span.ends[0] <= bounds[0] && bounds[1] <= guess.span.ends[1]);
    return guess;
}

static double concentration_of(const int64_t* labels, int64_t count) {
    int64_t equal = 0, half = count / 2;
    for (int64_t i = 0; i < half; i++) equal += labels[i] == labels[i + half];
    return (double)equal / (double)half;
}

/* Chao's estimate (1984), from the pairs seen once and twice. It is far too low for a long tail,
 * where few are seen twice: there, half the rows like those seen once are taken to be alone. */
static int64_t guess_cells(Job* job, Scratch* scratch, Sample sample, int64_t n) {
    Entry* seen = nm_scratch(job, scratch, 2 * sample.count, sizeof *seen);
    if (!seen) return n;
    for (int64_t i = 0; i < sample.count; i++)
        seen[i] = (Entry){hash_pair(sample.labels[ROW][i], sample.labels[COL][i], 0), 1};
    nm_sort(job, seen, seen + sample.count, sample.count);
    int64_t distinct = nm_add_equal_keys(seen, sample.count), once = 0, twice = 0;
    for (int64_t i = 0; i < distinct; i++) {
        once += seen[i].value == 1;
        twice += seen[i].value == 2;
    }
    int64_t cells = distinct + once * once / (2 * twice + 2);
    bool has_long_tail = once > ONCE_PER_TWICE * twice + FEWEST_ONCE;
    return has_long_tail ? MAX(cells, n / sample.count * once / 2) : cells;
}

static double guess_change_rate(Job* job, const Rows* rows) {
    if (rows->counts.data || rows->n < (int64_t)4 * RUN_PROBES * PROBE_LENGTH) return 1;
    int64_t stretch = (rows->n - PROBE_LENGTH) / RUN_PROBES;
    double total = 0;
    for (int probe = 0; probe < RUN_PROBES; probe++) {
        /* Even probes move through the first half of the rows, and odd ones through the second. */
        int64_t part = probe / 2 + probe % 2 * RUN_PROBES / 2;
        total += nm_change_rate(job, rows, position(stretch, part), PROBE_LENGTH);
        if (probe == 1 && total / 2 > 3 * RUN_RATE) return total / 2; /* plainly no runs */
    }
    return total / RUN_PROBES;
}

/* The exact window leaves no strays, so it is better unless a few labels stretch it. Sparse
 * counting hardly minds that, while the window is shorter than the rows. */
static void prefer_exact(Survey* survey, const Window exact[2], const bool is_known[2]) {
    bool is_dense = nm_suits_dense(survey);
    for (int side = ROW; side <= COL; side++) {
        if (!is_known[side]) continue;
        bool is_close = exact[side].last / FAR <= survey->span[side].window.last;
        if (is_close || (!is_dense && exact[side].last < (uint64_t)survey->n))
            survey->span[side] = span_of(exact[side]);
    }
}

static void add_sample(Job* job, const Rows* rows, Sample sample, Survey* survey) {
    Window exact[2] = {survey->span[ROW].window, survey->span[COL].window};
    bool is_known[2] = {is_scanned(rows), is_scanned(rows)}, has_tail[2];
    for (int side = ROW; side <= COL; side++) {
        Guess guess = guess_span(job, &rows->side[side], sample.labels[side], sample.count);
        survey->span[side] = guess.span;
        has_tail[side] = guess.has_tail;
        survey->concentration[side] = concentration_of(sample.labels[side], sample.count);
    }
    survey->change_rate = guess_change_rate(job, rows);
    bool may_be_sparse = !nm_suits_dense(survey) && survey->change_rate >= RUN_RATE;
    /* Merging strays into a long list of cells costs more than a scan. A tail's margin may have
     * made its window several times too long. */
    for (int side = ROW; side <= COL && may_be_sparse && !is_scanned(rows); side++) {
        Window shortest = {0, survey->span[side].window.last / MARGIN_GAPS / 2};
        is_known[side] = has_tail[side] && nm_is_compact(shortest, rows->n, rows->n);
        if (is_known[side]) exact[side] = nm_exact_window(job, &rows->side[side], rows->n);
    }
    prefer_exact(survey, exact, is_known);
}

Survey nm_survey(Job* job, const Rows* rows) {
    Window window[2] = {{0, 0}, {0, 0}};
    for (int side = ROW; side <= COL && is_scanned(rows); side++)
        window[side] = nm_exact_window(job, &rows->side[side], rows->n);
    Survey survey = survey_of(rows, window);
    if (is_scanned(rows) && (rows->n < FEWEST_SAMPLED_ROWS || nm_suits_dense(&survey)))
        return survey;

    STACK_SCRATCH(scratch, 2 * sizeof(int64_t) * USUAL_DRAWS);
    Sample sample = draw(job, &scratch, rows);
    if (!job->status) add_sample(job, rows, sample, &survey);
    bool needs_cells = !nm_suits_dense(&survey) || survey.change_rate < RUN_RATE;
    if (!job->status && sample.count >= DRAWS_TO_GUESS_CELLS && needs_cells)
        survey.cells = guess_cells(job, &scratch, sample, rows->n);
    nm_scratch_free(&scratch);
    return survey;
}
