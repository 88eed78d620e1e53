/* The objects handle, and the calls that read it. */
#include <n4m/objects.h>

#include "api/result.h"
#include "compare/error_map.h"
#include "measures/objects/scores.h"

struct n4m_objects_s {
    Objects found;
};

n4m_status_t n4m_objects_create(n4m_context_t* ctx, const n4m_config_t* cfg,
                                const n4m_contingency_t* table, const int64_t* reference_background,
                                const int64_t* predicted_background, n4m_objects_t** objects) {
    START(ctx);
    if (objects) *objects = NULL;
    const Roles* roles = &nm_config_or_default(cfg)->options.roles;
    const int64_t* background[] = {reference_background, predicted_background};
    nm_check_roles(&job, roles);
    Table* raw =
        REQUIRE(objects) && REQUIRE(table) ? nm_accumulator_total(&job, &table->sum) : NULL;
    n4m_objects_t* created = nm_allocate(&job, 1, sizeof *created);
    if (created) created->found = nm_find_objects(&job, raw, roles, background);
    nm_table_release(raw);
    if (job.status)
        n4m_objects_destroy(created);
    else
        *objects = created;
    return nm_finish(ctx, &job);
}

void n4m_objects_destroy(n4m_objects_t* objects) {
    if (objects) nm_scratch_free(&objects->found.memory);
    nm_free(objects);
}

static void check_threshold(Job* job, double iou) {
    if (!(iou >= 0 && iou <= 1))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "iou must be a share from 0 to 1, not %.16g", iou);
}

static void check_array(Job* job, const void* array, int64_t length, const char* name) {
    if (length < 0 || length > INT32_MAX)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "n_%s is negative or above 2^31 - 1", name);
    require(job, array || length == 0, name);
}

/* The objects behind the handles, in an array that the caller frees. */
static const Objects** open_images(Job* job, const n4m_objects_t* const* images, int64_t count) {
    check_array(job, (const void*)images, count, "images");
    const Objects** found = (const Objects**)nm_allocate(job, count, sizeof(Objects*));
    for (int64_t i = 0; found && i < count && require(job, images[i] != NULL, "an image"); i++)
        found[i] = &images[i]->found;
    return found;
}

static ObjectScores add_score_columns(Job* job, n4m_method_result_t* built, int64_t rows) {
    ObjectScores scores;
#define ADD_COUNT(name) scores.name = nm_result_integers(job, built, #name, rows);
#define ADD_RATIO(name) scores.name = nm_result_matrix(job, built, #name, rows, 1);
    OBJECT_COUNTS(ADD_COUNT)
    OBJECT_RATIOS(ADD_RATIO)
    return scores;
}

n4m_status_t n4m_objects_scores(n4m_context_t* ctx, const n4m_objects_t* const* images,
                                int64_t n_images, const double* ious, int64_t n_ious,
                                n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    check_array(&job, ious, n_ious, "ious");
    for (int64_t i = 0; i < n_ious && !job.status; i++) check_threshold(&job, ious[i]);
    const Objects** found = open_images(&job, images, n_images);
    if (!job.status) {
        ObjectScores scores = add_score_columns(&job, built, n_ious);
        nm_score_objects(&job, (Pool){found, n_images}, ious, n_ious, &scores, 0);
    }
    nm_free((void*)found);
    return nm_result_finish(ctx, &job, built, result);
}

n4m_status_t n4m_objects_scores_by_image(n4m_context_t* ctx, const n4m_objects_t* const* images,
                                         int64_t n_images, double iou,
                                         n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    check_threshold(&job, iou);
    const Objects** found = open_images(&job, images, n_images);
    if (!job.status) {
        ObjectScores scores = add_score_columns(&job, built, n_images);
        for (int64_t i = 0; i < n_images && !job.status; i++)
            nm_score_objects(&job, (Pool){found + i, 1}, &iou, 1, &scores, i);
    }
    nm_free((void*)found);
    return nm_result_finish(ctx, &job, built, result);
}

static Matches checked_matches(Job* job, const n4m_objects_t* objects, double iou) {
    check_threshold(job, iou);
    if (!require(job, objects != NULL, "objects")) return (Matches){NULL, 0};
    return nm_match_objects(job, &objects->found, iou);
}

static void list_objects(Job* job, const Objects* objects, Matches matches, int side,
                         n4m_method_result_t* built) {
    int64_t count = objects->object_count[side];
    int64_t* label = nm_result_integers(job, built, "label", count);
    int64_t* size = nm_result_integers(job, built, "size", count);
    int64_t* matched = nm_result_integers(job, built, "matched", count);
    double* best_iou = nm_result_matrix(job, built, "best_iou", count, 1);
    bool* is_matched = nm_matched_regions(job, objects, matches, side);
    for (int64_t i = 0, row = 0; is_matched && row < count && !should_stop_at(job, i); i++) {
        const Region* region = &objects->regions[side][i];
        if (region->role != ROLE_CLUSTER) continue;
        label[row] = region->label;
        size[row] = region->size;
        matched[row] = is_matched[i];
        best_iou[row++] = region->best_iou;
    }
    nm_free(is_matched);
}

n4m_status_t n4m_objects_list(n4m_context_t* ctx, const n4m_objects_t* objects, n4m_side_t side,
                              double iou, n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    if ((unsigned)side > N4M_SIDE_PREDICTED)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "unknown side %d", (int)side);
    Matches matches = checked_matches(&job, objects, iou);
    if (!job.status) list_objects(&job, &objects->found, matches, side ? COL : ROW, built);
    nm_free((void*)matches.pairs);
    return nm_result_finish(ctx, &job, built, result);
}

static void list_overlaps(Job* job, const Objects* objects, Matches matches,
                          n4m_method_result_t* built) {
    int64_t count = objects->overlap_count;
    int64_t* reference = nm_result_integers(job, built, "reference", count);
    int64_t* predicted = nm_result_integers(job, built, "predicted", count);
    int64_t* shared = nm_result_integers(job, built, "count", count);
    int64_t* matched = nm_result_integers(job, built, "matched", count);
    int64_t* split = nm_result_integers(job, built, "split", count);
    int64_t* merge = nm_result_integers(job, built, "merge", count);
    double* iou = nm_result_matrix(job, built, "iou", count, 1);
    if (job->status) return;
    for (int64_t k = 0; k < count && !should_stop_at(job, k); k++) {
        const Overlap* overlap = &objects->overlaps[k];
        reference[k] = overlap_region(objects, overlap, ROW)->label;
        predicted[k] = overlap_region(objects, overlap, COL)->label;
        shared[k] = overlap->cell.count;
        matched[k] = 0;
        split[k] = is_one_of_its_parts(objects, overlap, ROW);
        merge[k] = is_one_of_its_parts(objects, overlap, COL);
        iou[k] = overlap->iou;
    }
    for (int64_t i = 0; i < matches.count; i++) matched[matches.pairs[i] - objects->overlaps] = 1;
}

n4m_status_t n4m_objects_overlaps(n4m_context_t* ctx, const n4m_objects_t* objects, double iou,
                                  n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    Matches matches = checked_matches(&job, objects, iou);
    if (!job.status) list_overlaps(&job, &objects->found, matches, built);
    nm_free((void*)matches.pairs);
    return nm_result_finish(ctx, &job, built, result);
}

n4m_status_t n4m_objects_error_map(n4m_context_t* ctx, const n4m_objects_t* objects, double iou,
                                   const n4m_matrix_view_t* reference,
                                   const n4m_matrix_view_t* predicted, uint8_t* map) {
    START(ctx);
    Rows rows = nm_rows(&job, reference, predicted, NULL);
    if (rows.n > 0) REQUIRE(map);
    Matches matches = checked_matches(&job, objects, iou);
    if (!job.status) nm_paint_errors(&job, &objects->found, matches, &rows, map);
    nm_free((void*)matches.pairs);
    return nm_finish(ctx, &job);
}
