/* The calls that read the list of measures. */
#include "api/api.h"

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
