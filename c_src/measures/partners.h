#ifndef NM_PARTNERS_H
#define NM_PARTNERS_H

#include <n4m/metrics.h>

#include "measures/scoring.h"

/* For each row that is not noise, its cell in the one-to-one matching; a count of 0 if it has none.
 * Noise is left out. This array and the next last until the scoring is closed. */
const Cell* nm_partners(Scoring* scoring);

/* The same for each column, by either method. */
const Cell* nm_match_columns(Scoring* scoring, n4m_matching_t method);

#endif
