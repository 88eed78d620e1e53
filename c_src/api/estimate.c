/* The call that estimates a score from a sample of whole clusters. */
#include "measures/estimate.h"

#include "api/result.h"

n4m_status_t n4m_preflight_estimate(n4m_context_t* ctx, const n4m_config_t* cfg,
                                    const n4m_contingency_t* table, const char* measure,
                                    n4m_sampling_t sampling, double level,
                                    n4m_method_result_t** result) {
    START(ctx);
    n4m_method_result_t* built = nm_result_start(&job, result);
    const Measure* found = REQUIRE(measure) ? nm_find_measure(&job, measure) : NULL;
    Table* raw = REQUIRE(table) ? nm_accumulator_total(&job, &table->sum) : NULL;
    Scoring scoring = scoring_open(&job, raw, &nm_config_or_default(cfg)->options);
    Estimate estimate = nm_estimate(&scoring, raw, found, sampling, level);
    nm_result_interval(&job, built, estimate.interval);
    nm_result_scalar(&job, built, "refusal", estimate.refusal);
    scoring_close(&scoring);
    nm_table_release(raw);
    return nm_result_finish(ctx, &job, built, result);
}
