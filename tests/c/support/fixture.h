/* Good arguments for every call, and a watch on what a call changes. */
#ifndef TEST_FIXTURE_H
#define TEST_FIXTURE_H

#include "support/calls.h"
#include "support/shapes.h"
#include "support/text_view.h"

enum { JACCARD_CLUSTERS = 8 };

typedef struct {
    n4m_method_result_t* result;
    int32_t index;
    double score, jaccard[JACCARD_CLUSTERS * JACCARD_CLUSTERS];
    int64_t range[2], intersections[JACCARD_CLUSTERS * JACCARD_CLUSTERS],
        sizes[2][JACCARD_CLUSTERS];
} Outputs;

typedef struct {
    Arguments good;
    Sample sample;
    int64_t table_rows, *small_labels[2], *offsets;
    TextView* views;
    n4m_matrix_view_t labelings[3], counts, offsets_view;
    n4m_context_t* inspector; /* has no callback, and keeps the messages of good.ctx intact */
    uint64_t table_digest;
    Outputs outputs;
} Fixture;

/* The table holds the sample's first `table_rows` rows, in batches that are not yet joined. */
Fixture* fixture_create(Shape shape, int64_t table_rows, int32_t threads);
void fixture_destroy(Fixture* fixture);

/* Follows every call. Checks that a failed one left a message and changed nothing, then readies
 * the fixture for the next. Returns a digest of the status and all that the call produced. */
uint64_t fixture_settle(Fixture* fixture, const Call* call, const Arguments* arguments,
                        n4m_status_t status);
/* Runs the call with good arguments, and settles it. */
uint64_t fixture_run(Fixture* fixture, const Call* call);

#endif
