#include "measures/clusters.h"

#include "measures/information.h"
#include "measures/matched.h"
#include "support/sum.h"

typedef struct {
    Cell best, partner;
    int64_t parts;
    double max_jaccard, max_iou;
    U128 kept_pairs;
    Sum surprise;
} Cluster;

static bool is_listed(const Axis* axis, const Roles* roles, int side, int64_t i) {
    return axis->size[i] > 0 && nm_role_of(roles, side, axis_label(axis, i)) == ROLE_CLUSTER;
}

int64_t nm_count_clusters(const Table* raw, const Roles* roles, int side) {
    int64_t count = 0;
    for (int64_t i = 0; i < raw->axis[side].length; i++)
        count += is_listed(&raw->axis[side], roles, side, i);
    return count;
}

static double full_jaccard(const Table* raw, Cell cell) {
    return jaccard_of(cell.count, cell_margin(raw, cell, ROW), cell_margin(raw, cell, COL));
}

static void add_cell(Cluster* cluster, const Table* scored, const Table* raw, int side, Cell cell) {
    int64_t repeat = cell_repeat(scored, cell), size = cell_margin(scored, cell, side);
    if (cluster->parts == 0) cluster->surprise = sum_up_to((double)size * 64);
    cluster->parts += repeat;
    cluster->kept_pairs = wide_add(cluster->kept_pairs, pairs_among(cell.count));
    sum_add(&cluster->surprise, (double)repeat * surprise(cell.count, size));
    if (cell_is_noise(scored, cell)) return;

    double jaccard = full_jaccard(raw, cell);
    cluster->max_jaccard = fmax(cluster->max_jaccard, jaccard);
    cluster->max_iou = fmax(cluster->max_iou, full_jaccard(scored, cell));
    if (cell.count > cluster->best.count ||
        (cell.count == cluster->best.count && jaccard > full_jaccard(raw, cluster->best)))
        cluster->best = cell;
}

static void write_overlap(const Table* raw, int side, Cell best, const ClusterFigures* out,
                          int64_t k) {
    out->overlap[k] = best.count;
    out->best[k] = 0;
    out->precision[k] = out->recall[k] = out->f1[k] = out->jaccard[k] = 0;
    if (best.count == 0) return;
    double shared = (double)best.count;
    double reference = (double)cell_margin(raw, best, ROW),
           predicted = (double)cell_margin(raw, best, COL);
    out->best[k] = axis_label(&raw->axis[!side], best.at[!side]);
    out->precision[k] = shared / predicted;
    out->recall[k] = shared / reference;
    out->f1[k] = 2 * shared / (reference + predicted);
    out->jaccard[k] = full_jaccard(raw, best);
}

void nm_describe_clusters(Scoring* s, const Table* raw, int side, const ClusterFigures* out) {
    const Table* scored = s->table;
    const Axis* axis = &raw->axis[side];
    Cluster* clusters = nm_scratch_zeroed(s->job, &s->scratch, axis->length, sizeof *clusters);
    if (!clusters) return;
    for (int64_t k = 0; k < scored->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = scored->cells[k];
        if (cell.at[side] < axis->length)
            add_cell(&clusters[cell.at[side]], scored, raw, side, cell);
    }
    const Cell* partners = nm_match_columns(s, N4M_MATCHING_ONE_TO_ONE);
    if (!partners) return;
    for (int64_t col = 0; col < scored->axis[COL].named; col++)
        if (partners[col].count) clusters[partners[col].at[side]].partner = partners[col];
    for (int64_t i = 0, k = 0; i < axis->length && !should_stop_at(s->job, i); i++) {
        if (!is_listed(axis, &s->options->roles, side, i)) continue;
        const Cluster* cluster = &clusters[i];
        out->label[k] = axis_label(axis, i);
        out->size[k] = axis->size[i];
        out->parts[k] = cluster->parts;
        out->max_jaccard[k] = cluster->max_jaccard;
        out->wrong_pairs[k] =
            wide_difference(pairs_among(scored->axis[side].size[i]), cluster->kept_pairs);
        out->vi[k] = cluster->parts
                         ? in_base(s->options, sum_total(&cluster->surprise) / (double)scored->n)
                         : 0;
        Cell partner = cluster->partner;
        out->max_iou[k] = cluster->max_iou;
        out->matched_overlap[k] = partner.count;
        out->matched[k] = partner.count ? axis_label(&raw->axis[!side], partner.at[!side]) : 0;
        out->matched_recall[k] =
            partner.count ? (double)partner.count / (double)cell_margin(scored, partner, ROW) : 0;
        out->matched_iou[k] = partner.count ? full_jaccard(scored, partner) : 0;
        write_overlap(raw, side, cluster->best, out, k++);
    }
}
