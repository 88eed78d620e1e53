/* A row of scores for each group of items, or each sample of a batch, in one call.
 * The rules at the top of <n4m/metrics.h> hold here, and:
 *
 *  - A row has the same bits as n4m_preflight_compare gives for those items alone, so a label may
 *    mean different things in different rows. The config's noise and dropped labels apply to all.
 *  - The result has a one-column double matrix for each measure that the config selects, under the
 *    measure's name, and the int64 vectors "n", "reference_clusters" and "predicted_clusters", as
 *    n4m_contingency_summary defines them.
 *  - A row with nothing to score, since its items are dropped or have counts of 0, is kept. Its
 *    "n" is 0 and its scores are NaN.
 */
#ifndef N4M_GROUPS_H
#define N4M_GROUPS_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `groups` is a vector of labels that says which group each item is in; the items may come in any
 * order. The int64 vector "group" lists the groups, rising as int64_t. SHAPE_MISMATCH if the
 * vectors differ in length. UNSUPPORTED if the reference clusters of all groups together number
 * more than 2^31 - 1. */
N4M_API n4m_status_t n4m_preflight_groups(n4m_context_t* ctx, const n4m_config_t* cfg,
                                          const n4m_matrix_view_t* reference,
                                          const n4m_matrix_view_t* predicted,
                                          const n4m_matrix_view_t* groups,
                                          const n4m_matrix_view_t* counts,
                                          n4m_method_result_t** result);

/* Each row of the matrices is a sample. SHAPE_MISMATCH if their shapes differ. */
N4M_API n4m_status_t n4m_preflight_batch(n4m_context_t* ctx, const n4m_config_t* cfg,
                                         const n4m_matrix_view_t* reference,
                                         const n4m_matrix_view_t* predicted,
                                         const n4m_matrix_view_t* counts,
                                         n4m_method_result_t** result);

/* For samples that differ in length or lie apart. `references`, `predictions` and `counts`, unless
 * that is NULL, are arrays of n_samples vectors. Several may view the same labels, as when many
 * runs are scored against one reference. SHAPE_MISMATCH if a sample's vectors differ in length;
 * INVALID_ARGUMENT for a negative n_samples. */
N4M_API n4m_status_t n4m_preflight_samples(n4m_context_t* ctx, const n4m_config_t* cfg,
                                           const n4m_matrix_view_t* references,
                                           const n4m_matrix_view_t* predictions,
                                           const n4m_matrix_view_t* counts, int64_t n_samples,
                                           n4m_method_result_t** result);

#ifdef __cplusplus
}
#endif

#endif
