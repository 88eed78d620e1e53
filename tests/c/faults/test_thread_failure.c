/* A thread that cannot start costs time and nothing else. */
#include "faults/faults.h"
#include "support/fixture.h"

/* Returns how many starts were failed, one per run. */
static int sweep(Fixture* f, const char* name, const char* shape) {
    const Call* call = call_named(name);
    uint64_t expected = fixture_run(f, call);
    for (int successes = 0;; successes++) {
        describe("%s, %s: thread %d does not start", name, shape, successes);
        fault_arm(THREAD_START, successes);
        CHECK(fixture_run(f, call) == expected);
        if (!fault_disarm(THREAD_START)) return successes;
    }
}

int main(void) {
    int failed = 0;
    for (const Shape* shape = SHAPES; shape->name; shape++) {
        Fixture* f = fixture_create(*shape, 1000, 3);
        failed += sweep(f, "n4m_contingency_update", shape->name);
        if (shape == SHAPES) {
            CHECK(sweep(f, "n4m_preflight_pairwise", shape->name) > 0);
            CHECK(sweep(f, "n4m_encode_offset_text", shape->name) > 0);
        }
        fixture_destroy(f);
    }
    CHECK(failed > 0);
    EQUAL(0, resources_held());
    return 0;
}
