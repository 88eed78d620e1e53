/* Stops each call at its first progress report, then at later and later ones. */
#include <pthread.h>

#include "faults/faults.h"
#include "support/fixture.h"

typedef struct {
    pthread_t caller;
    int64_t reports_left;
} Progress;

static int32_t stop_when_due(void* data) {
    Progress* progress = data;
    CHECK(pthread_equal(pthread_self(), progress->caller));
    return progress->reports_left-- == 0;
}

/* Returns whether the call was ever stopped. */
static bool sweep(Fixture* f, const Call* call, const char* shape) {
    OK(n4m_context_set_progress(f->good.ctx, NULL, NULL));
    uint64_t expected = fixture_run(f, call);
    int64_t held = resources_held();
    for (int reports = 0;; reports += 1 + reports) {
        describe("%s, %s: stopped at report %d", call->name, shape, reports);
        Progress progress = {pthread_self(), reports};
        OK(n4m_context_set_progress(f->good.ctx, stop_when_due, &progress));
        n4m_status_t status = call->run(&f->good);
        uint64_t digest = fixture_settle(f, call, &f->good, status);
        EQUAL(held, resources_held());
        if (progress.reports_left >= 0) {
            CHECK(digest == expected);
            return reports > 0;
        }
        EQUAL(N4M_ERR_CANCELLED, status);
    }
}

int main(void) {
    Shape large = {"many cells", 400000, .clusters = 1000, .agreement = 55};
    Fixture* f = fixture_create(large, large.n, 1);
    for (const Call* call = CALLS; call->name; call++)
        CHECK(sweep(f, call, large.name) || call == call_named("n4m_measure_find"));
    fixture_destroy(f);

    f = fixture_create(NEEDS_AUCTION, NEEDS_AUCTION.n, 1);
    CHECK(sweep(f, call_named("n4m_preflight_compare"), NEEDS_AUCTION.name));
    fixture_destroy(f);

    for (const Shape* shape = SHAPES; shape->name; shape++) {
        f = fixture_create(*shape, 1000, 3);
        sweep(f, call_named("n4m_contingency_update"), shape->name);
        sweep(f, call_named("n4m_preflight_score"), shape->name);
        if (shape == SHAPES) CHECK(sweep(f, call_named("n4m_preflight_pairwise"), shape->name));
        fixture_destroy(f);
    }
    EQUAL(0, resources_held());
    return 0;
}
