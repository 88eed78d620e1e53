/* The scores, lists, overlaps and error map of one image must tell the same story. */
#include "fuzz/features.h"

static int64_t total_of(const n4m_method_result_t* result, const char* name, int64_t* rows) {
    const int64_t* values = integers_of(result, name, rows);
    int64_t total = 0;
    for (int64_t i = 0; i < *rows; i++) total += values[i];
    return total;
}

/* Returns the pixels of the side's unmatched objects. */
static int64_t check_list(n4m_context_t* ctx, const n4m_objects_t* objects, n4m_side_t side,
                          double iou, int64_t matched, int64_t unmatched) {
    n4m_method_result_t* list;
    int64_t rows, pixels = 0;
    OK(n4m_objects_list(ctx, objects, side, iou, &list));
    EQUAL(matched, total_of(list, "matched", &rows));
    EQUAL(matched + unmatched, rows);
    const int64_t *is_matched = integers_of(list, "matched", &rows),
                  *sizes = integers_of(list, "size", &rows);
    for (int64_t i = 0; i < rows; i++) pixels += is_matched[i] ? 0 : sizes[i];
    n4m_method_result_destroy(list);
    return pixels;
}

static void check_overlaps(n4m_context_t* ctx, const n4m_objects_t* objects, double iou,
                           int64_t matched) {
    n4m_method_result_t* overlaps;
    int64_t rows;
    OK(n4m_objects_overlaps(ctx, objects, iou, &overlaps));
    EQUAL(matched, total_of(overlaps, "matched", &rows));
    const int64_t* is_matched = integers_of(overlaps, "matched", &rows);
    const double* ious = column_of(overlaps, "iou");
    for (int64_t k = 0; k < rows; k++) {
        CHECK(!is_matched[k] || ious[k] >= iou);
        /* Above a half, an object has no rival. */
        CHECK(is_matched[k] || ious[k] < iou || iou <= 0.5);
    }
    n4m_method_result_destroy(overlaps);
}

static void check_image(n4m_context_t* ctx, const n4m_objects_t* objects, double iou,
                        const Labels sides[2], int64_t n) {
    n4m_method_result_t* scores;
    int64_t rows;
    OK(n4m_objects_scores(ctx, &objects, 1, &iou, 1, &scores));
    int64_t matched = total_of(scores, "tp", &rows);
    int64_t missed_pixels =
        check_list(ctx, objects, N4M_SIDE_REFERENCE, iou, matched, total_of(scores, "fn", &rows));
    check_list(ctx, objects, N4M_SIDE_PREDICTED, iou, matched, total_of(scores, "fp", &rows));
    check_overlaps(ctx, objects, iou, matched);
    uint64_t pooled = digest_and_destroy(scores);
    OK(n4m_objects_scores_by_image(ctx, &objects, 1, iou, &scores));
    CHECK(pooled == digest_and_destroy(scores));

    uint8_t* map = allocate(n, 1);
    OK(n4m_objects_error_map(ctx, objects, iou, &sides[0].stored.view, &sides[1].stored.view, map));
    for (int64_t i = 0; i < n; i++) missed_pixels -= map[i] == N4M_PIXEL_MISSED;
    EQUAL(0, missed_pixels);
    free(map);
}

static bool is_dropped(const n4m_config_t* cfg, n4m_side_t side, const int64_t* label) {
    const int64_t* dropped;
    int32_t count;
    OK(n4m_config_get_drop(cfg, side, &dropped, &count));
    for (int32_t i = 0; label && i < count; i++)
        if (dropped[i] == *label) return true;
    return false;
}

void fuzz_objects(Input* input, n4m_context_t* ctx, const n4m_config_t* cfg) {
    int64_t n = choose_length(input);
    Labels sides[2];
    const int64_t* backgrounds[2];
    bool is_valid = true;
    for (int side = 0; side < 2; side++) {
        sides[side] = choose_labels(input, n);
        backgrounds[side] = n && choose(input, 4) ? sides[side].values : NULL;
        is_valid &= !is_dropped(cfg, (n4m_side_t)side, backgrounds[side]);
    }
    n4m_contingency_t* table = new_table();
    n4m_objects_t* objects;
    OK(n4m_contingency_update(ctx, table, &sides[0].stored.view, &sides[1].stored.view, NULL));
    EQUAL(is_valid ? N4M_OK : N4M_ERR_INVALID_ARGUMENT,
          n4m_objects_create(ctx, cfg, table, backgrounds[0], backgrounds[1], &objects));
    n4m_contingency_destroy(table);
    if (is_valid) check_image(ctx, objects, choose(input, 21) / 20.0, sides, n);
    n4m_objects_destroy(objects);
    for (int side = 0; side < 2; side++) labels_destroy(&sides[side]);
}
