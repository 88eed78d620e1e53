/* The calls that read the list of measures. */
#include "api/api.h"

int32_t n4m_measure_count(void) { return MEASURE_COUNT; }

const char* n4m_measure_name(int32_t index) {
    return index >= 0 && index < MEASURE_COUNT ? nm_measures[index].name : NULL;
}

n4m_status_t n4m_measure_find(n4m_context_t* ctx, const char* name, int32_t* index) {
    START(ctx);
    const Measure* measure = REQUIRE(name) && REQUIRE(index) ? nm_find_measure(&job, name) : NULL;
    if (measure) *index = (int32_t)(measure - nm_measures);
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_measure_info(int32_t index, n4m_measure_info_t* info) {
    if (!info) return N4M_ERR_NULL_POINTER;
    if (index < 0 || index >= MEASURE_COUNT) return N4M_ERR_INVALID_ARGUMENT;
    const Measure* measure = &nm_measures[index];
    *info = (n4m_measure_info_t){.lowest = measure->lowest,
                                 .highest = measure->highest,
                                 .direction = measure->direction,
                                 .needs = measure->needs,
                                 .is_symmetric = measure->symmetric,
                                 .depends_on_label_order = measure->depends_on_label_order};
    return N4M_OK;
}
