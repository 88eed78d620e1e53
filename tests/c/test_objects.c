/* Matched objects against trying every matching, on small random images. */
#include <math.h>
#include <n4m/objects.h>

#include "support/handles.h"
#include "support/random.h"
#include "support/vector.h"

/* Labels run from 0 to LABELS - 1. The last is dropped from the reference. */
enum { LABELS = 8, DROPPED = LABELS - 1, MAX_PIXELS = 60 };

typedef struct {
    int64_t n, labels[2][MAX_PIXELS];
    bool first[2]; /* each side's first object: 1 if 0 is its background */
    int64_t shared[LABELS][LABELS], size[2][LABELS];
} Image;

static Image random_image(uint64_t* state) {
    Image image = {.n = random_below(state, MAX_PIXELS + 1)};
    for (int side = 0; side < 2; side++) {
        image.first[side] = random_below(state, 4) > 0;
        for (int64_t i = 0; i < image.n; i++) {
            bool continues_run = i > 0 && random_below(state, 4) > 0;
            image.labels[side][i] =
                continues_run ? image.labels[side][i - 1] : random_below(state, LABELS);
        }
    }
    for (int64_t i = 0; i < image.n; i++) {
        if (image.labels[0][i] == DROPPED) continue;
        image.shared[image.labels[0][i]][image.labels[1][i]]++;
        for (int side = 0; side < 2; side++) image.size[side][image.labels[side][i]]++;
    }
    return image;
}

static n4m_objects_t* objects_of(n4m_context_t* ctx, const Image* image) {
    n4m_matrix_view_t reference = view_of(image->labels[0], image->n, N4M_DTYPE_I64);
    n4m_matrix_view_t predicted = view_of(image->labels[1], image->n, N4M_DTYPE_I64);
    n4m_contingency_t* table = new_table();
    n4m_config_t* cfg = new_config();
    const int64_t zero = 0, dropped = DROPPED;
    n4m_objects_t* objects;
    OK(n4m_config_set_drop(cfg, N4M_SIDE_REFERENCE, &dropped, 1));
    OK(n4m_contingency_update(ctx, table, &reference, &predicted, NULL));
    OK(n4m_objects_create(ctx, cfg, table, image->first[0] ? &zero : NULL,
                          image->first[1] ? &zero : NULL, &objects));
    n4m_config_destroy(cfg);
    n4m_contingency_destroy(table);
    return objects;
}

static int64_t union_of(const Image* image, int row, int col) {
    return image->size[0][row] + image->size[1][col] - image->shared[row][col];
}

static double iou_of(const Image* image, int row, int col) {
    int64_t shared = image->shared[row][col];
    return shared ? (double)shared / (double)union_of(image, row, col) : 0;
}

typedef struct {
    int pairs;
    double iou;
} Best;

static Best best_from(const Image* image, double threshold, int row, unsigned taken) {
    if (row == LABELS) return (Best){0, 0};
    Best best = best_from(image, threshold, row + 1, taken);
    for (int col = image->first[1]; col < LABELS; col++) {
        double iou = iou_of(image, row, col);
        if (iou == 0 || iou < threshold || taken >> col & 1) continue;
        Best rest = best_from(image, threshold, row + 1, taken | 1U << col);
        if (rest.pairs + 1 > best.pairs ||
            (rest.pairs + 1 == best.pairs && rest.iou + iou > best.iou))
            best = (Best){rest.pairs + 1, rest.iou + iou};
    }
    return best;
}

typedef struct {
    double objects[2], pairs, matched_iou, best_iou, covering_iou, intersections, unions;
} Totals;

static void add_image(Totals* total, const Image* image, double threshold) {
    Best best = best_from(image, threshold, image->first[0], 0);
    total->pairs += best.pairs;
    total->matched_iou += best.iou;
    bool is_paired[2][LABELS] = {{false}};
    for (int row = image->first[0]; row < LABELS; row++) {
        const int64_t* shared = image->shared[row];
        int partner = image->first[1];
        for (int col = partner; col < LABELS; col++) {
            double gain = iou_of(image, row, col) - iou_of(image, row, partner);
            if (gain > 0 || (gain == 0 && shared[col] > shared[partner])) partner = col;
            if (2 * shared[col] > image->size[0][row])
                total->covering_iou += iou_of(image, row, col);
        }
        if (!shared[partner]) continue;
        is_paired[0][row] = is_paired[1][partner] = true;
        total->best_iou += iou_of(image, row, partner);
        total->intersections += (double)shared[partner];
        total->unions += (double)union_of(image, row, partner);
    }
    for (int side = 0; side < 2; side++)
        for (int label = image->first[side]; label < LABELS; label++) {
            total->objects[side] += image->size[side][label] > 0;
            if (!is_paired[side][label]) total->unions += (double)image->size[side][label];
        }
}

static int64_t integer_at(const n4m_method_result_t* result, const char* name, int64_t row) {
    int64_t size;
    const int64_t* values = integers_of(result, name, &size);
    CHECK(row < size);
    return values[row];
}

static double real_at(const n4m_method_result_t* result, const char* name, int64_t row) {
    const double* values;
    int64_t rows, cols;
    OK(n4m_method_result_get_double_matrix(result, name, &values, &rows, &cols));
    CHECK(row < rows && cols == 1);
    return values[row];
}

static void check_scores(const n4m_method_result_t* result, int64_t row, Totals t) {
    double tp = t.pairs, fp = t.objects[1] - tp, fn = t.objects[0] - tp;
    EQUAL((int64_t)tp, integer_at(result, "tp", row));
    EQUAL((int64_t)fp, integer_at(result, "fp", row));
    EQUAL((int64_t)fn, integer_at(result, "fn", row));
    CLOSE(tp / (tp + fp), real_at(result, "precision", row));
    CLOSE(tp / (tp + fn), real_at(result, "recall", row));
    CLOSE(tp / (tp + fp / 2 + fn / 2), real_at(result, "f1", row));
    CLOSE(tp / (tp + fp + fn), real_at(result, "average_precision", row));
    CLOSE(t.matched_iou / tp, real_at(result, "segmentation_quality", row));
    CLOSE(t.matched_iou / (tp + fp / 2 + fn / 2), real_at(result, "panoptic_quality", row));
    CLOSE(t.best_iou / t.objects[0], real_at(result, "mean_best_iou", row));
    CLOSE(t.intersections / t.unions, real_at(result, "aggregated_jaccard", row));
    CLOSE(t.covering_iou / t.objects[0], real_at(result, "seg", row));
}

/* The overlaps' matching is a best one, and the lists and the map agree with it. */
static void check_details(n4m_context_t* ctx, const Image* image, const n4m_objects_t* objects,
                          double threshold) {
    n4m_method_result_t* result;
    bool is_matched[2][LABELS] = {{false}};
    int64_t count;
    Best found = {0, 0}, best = best_from(image, threshold, image->first[0], 0);
    OK(n4m_objects_overlaps(ctx, objects, threshold, &result));
    integers_of(result, "count", &count);
    for (int64_t k = 0; k < count; k++) {
        int row = (int)integer_at(result, "reference", k);
        int col = (int)integer_at(result, "predicted", k);
        EQUAL(image->shared[row][col], integer_at(result, "count", k));
        CHECK(iou_of(image, row, col) == real_at(result, "iou", k));
        if (!integer_at(result, "matched", k)) continue;
        CHECK(!is_matched[0][row] && !is_matched[1][col] && iou_of(image, row, col) >= threshold);
        is_matched[0][row] = is_matched[1][col] = true;
        found = (Best){found.pairs + 1, found.iou + iou_of(image, row, col)};
    }
    n4m_method_result_destroy(result);
    EQUAL(best.pairs, found.pairs);
    CLOSE(best.iou, found.iou);

    for (int side = 0; side < 2; side++) {
        OK(n4m_objects_list(ctx, objects, (n4m_side_t)side, threshold, &result));
        for (int label = image->first[side], row = 0; label < LABELS; label++) {
            if (!image->size[side][label]) continue;
            EQUAL(label, integer_at(result, "label", row));
            EQUAL(image->size[side][label], integer_at(result, "size", row));
            EQUAL(is_matched[side][label], integer_at(result, "matched", row++));
        }
        n4m_method_result_destroy(result);
    }

    uint8_t map[MAX_PIXELS];
    n4m_matrix_view_t reference = view_of(image->labels[0], image->n, N4M_DTYPE_I64);
    n4m_matrix_view_t predicted = view_of(image->labels[1], image->n, N4M_DTYPE_I64);
    OK(n4m_objects_error_map(ctx, objects, threshold, &reference, &predicted, map));
    for (int64_t i = 0; i < image->n; i++) {
        int64_t row = image->labels[0][i], col = image->labels[1][i];
        bool in_row = row >= image->first[0], in_col = col >= image->first[1];
        n4m_pixel_t kind = in_row || in_col ? N4M_PIXEL_MATCHED : N4M_PIXEL_BACKGROUND;
        if (in_col && !is_matched[1][col]) kind = N4M_PIXEL_SPURIOUS;
        if (in_row && !is_matched[0][row]) kind = N4M_PIXEL_MISSED;
        EQUAL(row == DROPPED ? N4M_PIXEL_DROPPED : kind, map[i]);
    }
}

static void test_random_pools(n4m_context_t* ctx) {
    enum { POOL = 3 };
    const double thresholds[] = {0, 0.1, 0.2, 0.25, 1.0 / 3, 0.5, 0.6, 1};
    uint64_t state = 0;
    for (int trial = 0; trial < 300; trial++) {
        Image images[POOL];
        n4m_objects_t* objects[POOL];
        for (int i = 0; i < POOL; i++) {
            images[i] = random_image(&state);
            objects[i] = objects_of(ctx, &images[i]);
        }
        const n4m_objects_t* const* pool = (const n4m_objects_t* const*)objects;
        n4m_method_result_t *curve, *by_image;
        OK(n4m_objects_scores(ctx, pool, POOL, thresholds, LENGTH_OF(thresholds), &curve));
        for (int t = 0; t < LENGTH_OF(thresholds); t++) {
            describe("trial %d at %g", trial, thresholds[t]);
            OK(n4m_objects_scores_by_image(ctx, pool, POOL, thresholds[t], &by_image));
            Totals pooled = {.pairs = 0};
            for (int i = 0; i < POOL; i++) {
                Totals alone = {.pairs = 0};
                add_image(&alone, &images[i], thresholds[t]);
                add_image(&pooled, &images[i], thresholds[t]);
                check_scores(by_image, i, alone);
                check_details(ctx, &images[i], objects[i], thresholds[t]);
            }
            check_scores(curve, t, pooled);
            n4m_method_result_destroy(by_image);
        }
        n4m_method_result_destroy(curve);
        for (int i = 0; i < POOL; i++) n4m_objects_destroy(objects[i]);
    }
}

/* Rows and columns alternate along a line. Each row's better overlap is the next row's only other
 * one, so matching every row means giving up all the better overlaps at once. */
static void test_most_pairs_come_before_total_iou(n4m_context_t* ctx) {
    enum { ROWS = 5000, CELLS = 2 * ROWS - 1 };
    static int64_t columns[3][CELLS];
    n4m_matrix_view_t views[3];
    for (int k = 0; k < CELLS; k++) {
        columns[0][k] = k / 2;
        columns[1][k] = (k + 1) / 2;
        columns[2][k] = k % 2 ? 1000000 : 1;
    }
    for (int i = 0; i < 3; i++) views[i] = view_of(columns[i], CELLS, N4M_DTYPE_I64);
    n4m_contingency_t* table = new_table();
    n4m_objects_t* objects;
    n4m_method_result_t* result;
    OK(n4m_contingency_update(ctx, table, &views[0], &views[1], &views[2]));
    OK(n4m_objects_create(ctx, NULL, table, NULL, NULL, &objects));
    OK(n4m_objects_scores(ctx, (const n4m_objects_t*[]){objects}, 1, (double[]){0, 0.5}, 2,
                          &result));
    EQUAL(ROWS, integer_at(result, "tp", 0));
    EQUAL(ROWS - 1, integer_at(result, "tp", 1));
    n4m_method_result_destroy(result);
    n4m_objects_destroy(objects);
    n4m_contingency_destroy(table);
}

static void test_refusals(n4m_context_t* ctx) {
    Image image = {2, {{0, 1}, {0, 1}}, .first = {1, 1}};
    n4m_objects_t *objects = objects_of(ctx, &image), *created = objects;
    const n4m_objects_t* pool[] = {objects, NULL};
    n4m_matrix_view_t labels = view_of(image.labels[0], 2, N4M_DTYPE_I64);
    n4m_matrix_view_t strange = view_of((int64_t[]){0, 2}, 2, N4M_DTYPE_I64);
    n4m_method_result_t* result;
    uint8_t map[2];
    const double half = 0.5, outside[] = {-0.1, 1.1, NAN};
    for (int i = 0; i < LENGTH_OF(outside); i++) {
        INVALID(n4m_objects_scores(ctx, pool, 1, &outside[i], 1, &result));
        INVALID(n4m_objects_scores_by_image(ctx, pool, 1, outside[i], &result));
        INVALID(n4m_objects_list(ctx, objects, N4M_SIDE_REFERENCE, outside[i], &result));
        INVALID(n4m_objects_overlaps(ctx, objects, outside[i], &result));
        INVALID(n4m_objects_error_map(ctx, objects, outside[i], &labels, &labels, map));
    }
    INVALID(n4m_objects_scores(ctx, pool, -1, &half, 1, &result));
    INVALID(n4m_objects_scores(ctx, pool, 1, &half, INT64_MAX, &result));
    INVALID(n4m_objects_list(ctx, objects, (n4m_side_t)2, half, &result));
    INVALID(n4m_objects_error_map(ctx, objects, half, &labels, &strange, map));
    NULL_REFUSED(n4m_objects_scores(NULL, pool, 1, &half, 1, &result));
    NULL_REFUSED(n4m_objects_scores(ctx, NULL, 1, &half, 1, &result));
    NULL_REFUSED(n4m_objects_scores(ctx, pool, 2, &half, 1, &result));
    NULL_REFUSED(n4m_objects_scores(ctx, pool, 1, NULL, 1, &result));
    NULL_REFUSED(n4m_objects_scores_by_image(ctx, pool, 1, half, NULL));
    NULL_REFUSED(n4m_objects_list(ctx, NULL, N4M_SIDE_REFERENCE, half, &result));
    NULL_REFUSED(n4m_objects_overlaps(ctx, NULL, half, &result));
    NULL_REFUSED(n4m_objects_error_map(ctx, objects, half, NULL, &labels, map));
    NULL_REFUSED(n4m_objects_error_map(ctx, objects, half, &labels, &labels, NULL));
    CHECK(!result);

    n4m_contingency_t* table = new_table();
    n4m_config_t* cfg = new_config();
    const int64_t zero = 0;
    OK(n4m_config_set_drop(cfg, N4M_SIDE_REFERENCE, &zero, 1));
    INVALID(n4m_objects_create(ctx, cfg, table, &zero, NULL, &created));
    NULL_REFUSED(n4m_objects_create(ctx, NULL, NULL, NULL, NULL, &created));
    NULL_REFUSED(n4m_objects_create(ctx, NULL, table, NULL, NULL, NULL));
    CHECK(!created);
    n4m_config_destroy(cfg);
    n4m_contingency_destroy(table);
    n4m_objects_destroy(objects);
    n4m_objects_destroy(NULL);
}

int main(void) {
    n4m_context_t* ctx = new_context(0);
    test_random_pools(ctx);
    test_most_pairs_come_before_total_iou(ctx);
    test_refusals(ctx);
    n4m_context_destroy(ctx);
    return 0;
}
