/* n4m-metrics: instance segmentations, scored by the objects that they find.
 * The rules at the top of <n4m/metrics.h> hold here, and:
 *
 *  - An object is a label other than the background. Its size counts the pixels that the other
 *    side calls background, and leaves out dropped ones.
 *  - At a threshold `iou`, two objects may match if they overlap and their intersection over union
 *    is at least `iou`. The matching is one to one, with the most pairs and then the largest
 *    total IoU. A threshold outside [0, 1] gives INVALID_ARGUMENT.
 */
#ifndef N4M_OBJECTS_H
#define N4M_OBJECTS_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The objects of one image and their overlaps. It never changes, and serves every threshold. */
typedef struct n4m_objects_s n4m_objects_t;

/* From the table of one image's pixels, which is not needed afterwards. Each background points to
 * that side's label, usually 0, or is NULL if the side has none. The config's noise labels are
 * background too, and its dropped labels mark pixels to ignore. INVALID_ARGUMENT for a label that
 * is both background and dropped. */
N4M_API n4m_status_t n4m_objects_create(n4m_context_t* ctx, const n4m_config_t* cfg,
                                        const n4m_contingency_t* table,
                                        const int64_t* reference_background,
                                        const int64_t* predicted_background,
                                        n4m_objects_t** objects);
N4M_API void n4m_objects_destroy(n4m_objects_t* objects);

/* The scores of the images together, with a row for each threshold. Numerators and denominators
 * are each added up over the images. An array may be NULL only if it has no elements.
 * int64 vectors: "tp", "fp", "fn".
 * One-column double matrices: "precision", "recall", "f1", "average_precision",
 * "segmentation_quality", "panoptic_quality", and three that ignore the threshold:
 * "mean_best_iou", "aggregated_jaccard", "seg". */
N4M_API n4m_status_t n4m_objects_scores(n4m_context_t* ctx, const n4m_objects_t* const* images,
                                        int64_t n_images, const double* ious, int64_t n_ious,
                                        n4m_method_result_t** result);
/* The same entries at one threshold, with a row for each image. */
N4M_API n4m_status_t n4m_objects_scores_by_image(n4m_context_t* ctx,
                                                 const n4m_objects_t* const* images,
                                                 int64_t n_images, double iou,
                                                 n4m_method_result_t** result);

/* A row for each object of one side, sorted by label: the int64 vectors "label", "size" and
 * "matched" (0 or 1), and the one-column double matrix "best_iou", its highest with any object. */
N4M_API n4m_status_t n4m_objects_list(n4m_context_t* ctx, const n4m_objects_t* objects,
                                      n4m_side_t side, double iou, n4m_method_result_t** result);

/* A row for each two objects that overlap, sorted by label: the one-column double matrix "iou",
 * the int64 vectors "reference", "predicted" and "count" (of shared pixels), and three of 0 or 1:
 *   "matched"
 *   "split"     the reference object holds most of this predicted object, and most of another
 *   "merge"     the predicted object holds most of this reference object, and most of another */
N4M_API n4m_status_t n4m_objects_overlaps(n4m_context_t* ctx, const n4m_objects_t* objects,
                                          double iou, n4m_method_result_t** result);

/* Where a pixel's two labels differ in kind, dropped comes first, then missed, spurious, matched.
 */
typedef enum n4m_pixel_t {
    N4M_PIXEL_BACKGROUND = 0, /* on both sides */
    N4M_PIXEL_MATCHED = 1,    /* in a matched object of either side */
    N4M_PIXEL_MISSED = 2,     /* in a reference object that has no match */
    N4M_PIXEL_SPURIOUS = 3,   /* in a predicted object that has no match */
    N4M_PIXEL_DROPPED = 4
} n4m_pixel_t;

/* Writes an n4m_pixel_t for each pixel of the image, or of any part of it. INVALID_ARGUMENT for a
 * label that the image lacks. Unlike other calls, one that fails may have written part of `map`. */
N4M_API n4m_status_t n4m_objects_error_map(n4m_context_t* ctx, const n4m_objects_t* objects,
                                           double iou, const n4m_matrix_view_t* reference,
                                           const n4m_matrix_view_t* predicted, uint8_t* map);

#ifdef __cplusplus
}
#endif

#endif
