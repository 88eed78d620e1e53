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

/* ---- Estimates from a sample of whole clusters ---- */

typedef enum n4m_sampling_t {
    N4M_SAMPLING_SIZE = 1,   /* each cluster was found through a random item */
    N4M_SAMPLING_UNIFORM = 2 /* every cluster had the same chance */
} n4m_sampling_t;

/* Why an estimate has no interval. */
typedef enum n4m_refusal_t {
    N4M_REFUSAL_NONE = 0,
    N4M_REFUSAL_FEW_CLUSTERS = 1,   /* under 30 were sampled */
    N4M_REFUSAL_FEW_ERRORS = 2,     /* under 5 show an error, or a success; or all score alike */
    N4M_REFUSAL_UNEVEN_SIZES = 3,   /* the score rests on large clusters that a sample may miss */
    N4M_REFUSAL_REPEATED_DRAWS = 4, /* draws by size would have found the same clusters often */
    N4M_REFUSAL_NOT_A_SAMPLE = 5    /* the reference drops no item */
} n4m_refusal_t;

/* The score of the whole prediction, where the reference knows some clusters completely and drops
 * all other items. For pair and B-cubed precision, recall and F1; UNSUPPORTED for other measures.
 * The result has the scalars "estimate", "low", "high", "standard_error" and "refusal", an
 * n4m_refusal_t. Where the interval would not hold its level, the call still succeeds with the
 * estimate, and the next three are NaN. */
N4M_API n4m_status_t n4m_preflight_estimate(n4m_context_t* ctx, const n4m_config_t* cfg,
                                            const n4m_contingency_t* table, const char* measure,
                                            n4m_sampling_t sampling, double level,
                                            n4m_method_result_t** result);

#ifdef __cplusplus
}
#endif

#endif
