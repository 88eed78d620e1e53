/* Each cluster is described from its own cells, which lie side by side: in the table for a row, and
 * in the turned table for a column. Threads share the clusters in slices. */
#include "measures/clusters.h"

#include "measures/agreement.h"
#include "measures/information.h"
#include "measures/lines.h"
#include "measures/partners.h"
#include "support/parallel.h"
#include "support/sum.h"

enum {
    /* A slice takes about half a millisecond if its clusters are small, which repays a thread. */
    SLICE = 1 << 14,
    /* Where clusters are many, nearly all are smaller than this. */
    SMALL_SIZE = 24,
    AHEAD = 16,
};

typedef struct {
    const Table *raw, *scored;
    const Options* options;
    int side;
    Lines turned;         /* for columns */
    const Cell* partners; /* of the rows */
    int64_t* first_place; /* of each slice, among the figures */
    const ClusterFigures* out;
} Description;

/* What a cluster's cells come to. A count of 0 means that there is no such cell. */
typedef struct {
    Cell best, partner;
    int64_t parts;
    double best_jaccard, max_jaccard, max_iou;
    U128 kept_pairs;
    Sum surprise;
} Cluster;

/* Library calls that small clusters would make again and again. Each is 0 until known. */
typedef struct {
    Sum empty_sum[SMALL_SIZE];
    double surprise[SMALL_SIZE][SMALL_SIZE];
} Memory;

/* A cluster's surprise is at most its size times log(2^53), which is under 64. */
static Sum empty_sum(Memory* known, int64_t size) {
    if (size >= SMALL_SIZE) return sum_up_to((double)size * 64);
    if (known->empty_sum[size].scale == 0) known->empty_sum[size] = sum_up_to((double)size * 64);
    return known->empty_sum[size];
}

static double surprise_of(Memory* known, int64_t part, int64_t size) {
    if (size >= SMALL_SIZE) return surprise(part, size);
    if (known->surprise[size][part] == 0) known->surprise[size][part] = surprise(part, size);
    return known->surprise[size][part];
}

static bool is_listed(const Axis* axis, const Roles* roles, int side, int64_t i) {
    return axis->size[i] > 0 &&
           (roles_are_empty(roles) || nm_role_of(roles, side, axis_label(axis, i)) == ROLE_CLUSTER);
}

static int64_t count_listed(const Axis* axis, const Roles* roles, int side, int64_t start,
                            int64_t end) {
    int64_t count = 0;
    for (int64_t i = start; i < end; i++) count += is_listed(axis, roles, side, i);
    return count;
}

int64_t nm_count_clusters(const Table* raw, const Roles* roles, int side) {
    return count_listed(&raw->axis[side], roles, side, 0, raw->axis[side].length);
}

static double jaccard_in(const Table* table, Cell cell) {
    return jaccard_of(cell.count, cell_margin(table, cell, ROW), cell_margin(table, cell, COL));
}

static inline void add_cell(const Description* d, Memory* known, Cluster* cluster, int64_t size,
                            Cell cell) {
    int64_t repeat = cell_repeat(d->scored, cell);
    cluster->parts += repeat;
    cluster->kept_pairs = wide_add(cluster->kept_pairs, pairs_among(cell.count));
    sum_add(&cluster->surprise, (double)repeat * surprise_of(known, cell.count, size));
    if (cell_is_noise(d->scored, cell)) return;

    double jaccard = jaccard_in(d->raw, cell);
    double iou = d->scored == d->raw ? jaccard : jaccard_in(d->scored, cell);
    cluster->max_jaccard = MAX(cluster->max_jaccard, jaccard);
    cluster->max_iou = MAX(cluster->max_iou, iou);
    if (cell.count > cluster->best.count ||
        (cell.count == cluster->best.count && jaccard > cluster->best_jaccard)) {
        cluster->best = cell;
        cluster->best_jaccard = jaccard;
    }
    Cell partner = d->partners[cell.at[ROW]];
    if (partner.at[COL] == cell.at[COL]) cluster->partner = partner;
}

static int64_t other_label(const Description* d, Cell cell) {
    return cell.count ? axis_label(&d->raw->axis[!d->side], cell.at[!d->side]) : 0;
}

static void write_best(const Description* d, const Cluster* cluster, int64_t place) {
    const ClusterFigures* out = d->out;
    Cell best = cluster->best;
    int64_t reference = best.count ? cell_margin(d->raw, best, ROW) : 1;
    int64_t predicted = best.count ? cell_margin(d->raw, best, COL) : 1;
    out->best[place] = other_label(d, best);
    out->overlap[place] = best.count;
    out->precision[place] = (double)best.count / (double)predicted;
    out->recall[place] = (double)best.count / (double)reference;
    out->f1[place] = f1_of(best.count, reference, predicted);
    out->jaccard[place] = cluster->best_jaccard;
}

static void write_partner(const Description* d, Cell partner, int64_t place) {
    const ClusterFigures* out = d->out;
    int64_t reference = partner.count ? cell_margin(d->scored, partner, ROW) : 1;
    out->matched[place] = other_label(d, partner);
    out->matched_overlap[place] = partner.count;
    out->matched_recall[place] = (double)partner.count / (double)reference;
    out->matched_iou[place] = partner.count ? jaccard_in(d->scored, partner) : 0;
}

static void write_cluster(const Description* d, const Cluster* cluster, int64_t i, int64_t place) {
    const ClusterFigures* out = d->out;
    U128 pairs = pairs_among(d->scored->axis[d->side].size[i]);
    double nats = cluster->parts ? sum_total(&cluster->surprise) / (double)d->scored->n : 0;
    out->label[place] = axis_label(&d->raw->axis[d->side], i);
    out->size[place] = d->raw->axis[d->side].size[i];
    out->parts[place] = cluster->parts;
    out->max_jaccard[place] = cluster->max_jaccard;
    out->max_iou[place] = cluster->max_iou;
    out->wrong_pairs[place] = wide_to_double(wide_subtract(pairs, cluster->kept_pairs));
    out->vi[place] = in_base(d->options, nats);
    write_best(d, cluster, place);
    write_partner(d, cluster->partner, place);
}

/* A cell's cluster on the other side lies anywhere, and waiting for it took half the time. */
SPECIALISED void prefetch_other(const Description* d, uint32_t other) {
    const Axis* axis = &d->raw->axis[!d->side];
    if (other >= axis->length) return;
    PREFETCH(&axis->size[other]);
    if (axis->labels) PREFETCH(&axis->labels[other]);
    if (d->side == COL) PREFETCH(&d->partners[other]);
}

static void describe_slice(Job* job, void* shared, int worker, int64_t slice) {
    (void)worker;
    const Description* d = shared;
    const Axis* axis = &d->raw->axis[d->side];
    int64_t start = slice * SLICE, end = MIN(start + SLICE, axis->length),
            place = d->first_place[slice];
    const Cell* cells = d->side == ROW ? d->scored->cells : d->turned.cells;
    int64_t k = d->side == ROW ? nm_table_seek(d->scored, 0, start, 0) : d->turned.first[start];
    Memory known = {0};
    for (int64_t i = start; i < end; i++) {
        if (!is_listed(axis, &d->options->roles, d->side, i)) continue; /* it has no scored cell */
        int64_t size = d->scored->axis[d->side].size[i];
        Cluster cluster = {.surprise = empty_sum(&known, size)};
        for (; k < d->scored->cell_count && cells[k].at[ROW] == i; k++) {
            if (should_stop_at(job, k)) return;
            if (k + AHEAD < d->scored->cell_count) prefetch_other(d, cells[k + AHEAD].at[COL]);
            Cell cell = {{cells[k].at[d->side], cells[k].at[!d->side]},
                         cells[k].count}; /* unturned */
            add_cell(d, &known, &cluster, size, cell);
        }
        write_cluster(d, &cluster, i, place++);
    }
}

void nm_describe_clusters(Scoring* s, const Table* raw, int side, const ClusterFigures* out) {
    const Table* scored = s->table;
    const Axis* axis = &raw->axis[side];
    Description d = {raw, scored, s->options, side, .partners = nm_partners(s), .out = out};
    if (side == COL)
        d.turned = nm_turn_cells(s->job, &s->scratch, scored->cells, scored->cell_count,
                                 scored->axis[COL].length);
    int64_t slices = divide_up(axis->length, SLICE);
    d.first_place = nm_scratch_zeroed(s->job, &s->scratch, slices, sizeof(int64_t));
    for (int64_t i = 1; d.first_place && i < slices; i++)
        d.first_place[i] = d.first_place[i - 1] +
                           count_listed(axis, &s->options->roles, side, (i - 1) * SLICE, i * SLICE);
    nm_parallel(s->job, nm_workers(s->job, axis->length, SLICE), slices, describe_slice, &d);
}
