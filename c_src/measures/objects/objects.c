/* From a table of pixels to what no threshold changes: sizes, overlaps and their IoUs. */
#include "measures/objects/objects.h"

#include <inttypes.h>

static const double NO_RIVAL = -1;

static void check_background(Job* job, const Roles* roles, const int64_t* background, int side) {
    if (background && nm_role_of(roles, side, *background) == ROLE_DROPPED)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                "the label %" PRId64 " is both background and dropped; choose one", *background);
}

/* Gives a region to each entry of the axis that has pixels, and its index to `region_at`. */
static void list_regions(Job* job, const Axis* axis, const Roles* roles, const int64_t* background,
                         int side, Region* regions, uint32_t* region_at) {
    uint32_t count = 0;
    for (int64_t i = 0; i < axis->length && !should_stop_at(job, i); i++) {
        if (axis->size[i] == 0) continue;
        int64_t label = axis_label(axis, i);
        Role role =
            background && label == *background ? ROLE_NOISE : nm_role_of(roles, side, label);
        regions[count] = (Region){label, .role = role};
        region_at[i] = count++;
    }
}

static void add_cells(Job* job, const Table* raw, uint32_t* const region_at[2], Objects* objects) {
    for (int64_t k = 0; k < raw->cell_count && !should_stop_at(job, k); k++) {
        Cell cell = raw->cells[k];
        for (int side = ROW; side <= COL; side++) cell.at[side] = region_at[side][cell.at[side]];
        Region* row = &objects->regions[ROW][cell.at[ROW]];
        Region* col = &objects->regions[COL][cell.at[COL]];
        if (row->role == ROLE_DROPPED || col->role == ROLE_DROPPED) continue;
        row->size += cell.count;
        col->size += cell.count;
        objects->overlaps[objects->overlap_count].cell = cell;
        objects->overlap_count += row->role == ROLE_CLUSTER && col->role == ROLE_CLUSTER;
    }
}

static void count_objects(Objects* objects, int side) {
    for (int64_t i = 0; i < objects->region_count[side]; i++) {
        Region* region = &objects->regions[side][i];
        if (region->size == 0) region->role = ROLE_DROPPED;
        objects->object_count[side] += region->role == ROLE_CLUSTER;
    }
}

static void measure_overlaps(Job* job, Objects* objects) {
    for (int64_t k = 0; k < objects->overlap_count && !should_stop_at(job, k); k++) {
        Overlap* overlap = &objects->overlaps[k];
        overlap->iou = (double)overlap->cell.count / (double)overlap_union(objects, overlap);
        overlap->rival_iou = NO_RIVAL;
    }
}

/* An overlap's rival on one side is its object's best overlap, or the second best if it is the
 * best itself. The second best is 0 where there is none. */
static void rank_overlaps(Job* job, Objects* objects, int side) {
    double* second_best = nm_allocate_zeroed(job, objects->region_count[side], sizeof(double));
    if (!second_best) return;
    for (int64_t k = 0; k < objects->overlap_count && !should_stop_at(job, k); k++) {
        const Overlap* overlap = &objects->overlaps[k];
        Region* region = overlap_region(objects, overlap, side);
        double* second = &second_best[overlap->cell.at[side]];
        double beaten = MIN(region->best_iou, overlap->iou);
        *second = MAX(*second, beaten);
        region->best_iou = MAX(region->best_iou, overlap->iou);
        region->parts += lies_mostly_in_other(objects, overlap, !side);
    }
    for (int64_t k = 0; k < objects->overlap_count && !should_stop_at(job, k); k++) {
        Overlap* overlap = &objects->overlaps[k];
        double best = overlap_region(objects, overlap, side)->best_iou;
        double rival = overlap->iou < best ? best : second_best[overlap->cell.at[side]];
        if (rival > 0) overlap->rival_iou = MAX(overlap->rival_iou, rival);
    }
    nm_free(second_best);
}

Objects nm_find_objects(Job* job, const Table* raw, const Roles* roles,
                        const int64_t* const background[2]) {
    Objects objects = {.overlap_count = 0};
    Scratch scratch = {0};
    uint32_t* region_at[2];
    objects.overlaps = nm_scratch(job, &objects.memory, raw->cell_count, sizeof(Overlap));
    for (int side = ROW; side <= COL; side++) {
        const Axis* axis = &raw->axis[side];
        check_background(job, roles, background[side], side);
        objects.region_count[side] = axis->clusters;
        objects.regions[side] = nm_scratch(job, &objects.memory, axis->clusters, sizeof(Region));
        region_at[side] = nm_scratch(job, &scratch, axis->length, sizeof(uint32_t));
        if (job->status) break;
        list_regions(job, axis, roles, background[side], side, objects.regions[side],
                     region_at[side]);
    }
    if (!job->status) add_cells(job, raw, region_at, &objects);
    nm_scratch_free(&scratch);
    if (!job->status) measure_overlaps(job, &objects);
    for (int side = ROW; side <= COL && !job->status; side++) {
        count_objects(&objects, side);
        rank_overlaps(job, &objects, side);
    }
    return objects;
}
