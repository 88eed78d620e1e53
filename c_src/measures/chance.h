#ifndef NM_CHANCE_H
#define NM_CHANCE_H

#include "measures/scoring.h"

/* n H(side | the other side), in nats, averaged over all the ways of dealing the items into
 * clusters of these sizes. */
double nm_expected_conditional(Scoring* scoring, int side);

#endif
