/* n4m-metrics: scores at every threshold or cut, and estimates from a partial truth.
 * The rules at the top of <n4m/metrics.h> hold here. */
#ifndef N4M_SWEEPS_H
#define N4M_SWEEPS_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sweeps: many nested clusterings of the reference's items, in time n log n ----
 * The result has a row for each clustering: the int64 vector "clusters", and a one-column double
 * matrix for each measure, under its name. "clusters" counts dropped items and their clusters too.
 *
 * The config must select the measures. UNSUPPORTED for one that needs anything but
 * N4M_NEEDS_PAIRS, _ENTROPIES or _OVERLAPS, and above 2^31 - 1 rows. The clusterings have no
 * labels, so noise or dropped labels on the predicted side give INVALID_ARGUMENT. A dropped item,
 * or one whose count is 0, is not scored but still connects others.
 *
 * Scores, thresholds and linkages are f64 or f32 (else DTYPE_MISMATCH), and compared as doubles. */

/* The clusters are the connected components of the links that score at least a threshold.
 * Link i joins the items at the positions left[i] and right[i]; repeats and self-links do no harm.
 * There is a row for each of `thresholds`, or if that is NULL for each distinct score at which the
 * clusters change. The one-column matrix "threshold" holds them, in falling order.
 * INVALID_ARGUMENT for a position outside the reference and for NaN. */
N4M_API n4m_status_t n4m_preflight_score_links(
    n4m_context_t* ctx, const n4m_config_t* cfg, const n4m_matrix_view_t* reference,
    const n4m_matrix_view_t* counts, const n4m_matrix_view_t* left, const n4m_matrix_view_t* right,
    const n4m_matrix_view_t* score, const n4m_matrix_view_t* thresholds,
    n4m_method_result_t** result);

/* A row after each merge. For n items, `linkage` is SciPy's matrix of n - 1 rows: row k holds the
 * two clusters that form cluster n + k, its height and its number of items. Or it has just the
 * first two columns, and may then stop early. SHAPE_MISMATCH for another shape. INVALID_ARGUMENT
 * if a row merges a cluster that does not exist yet or any more, has a negative or NaN height, or
 * gives the wrong number of items. */
N4M_API n4m_status_t n4m_preflight_score_tree(n4m_context_t* ctx, const n4m_config_t* cfg,
                                              const n4m_matrix_view_t* reference,
                                              const n4m_matrix_view_t* counts,
                                              const n4m_matrix_view_t* linkage,
                                              n4m_method_result_t** result);

#ifdef __cplusplus
}
#endif

#endif
