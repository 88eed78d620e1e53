#ifndef NM_MATCHED_H
#define NM_MATCHED_H

#include <n4m/metrics.h>

#include "measures/scoring.h"

/* For each column, its matched cell; a count of 0 if it has none. Noise is left out. The array
 * lasts until the scoring is closed. */
const Cell* nm_match_columns(Scoring* scoring, n4m_matching_t method);

#endif
