/* The calls of <n4m/groups.h> with each allocation failing in turn, and stopped at each report. */
#include "faults/faults.h"
#include "support/group_cases.h"
#include "support/handles.h"

typedef struct {
    n4m_context_t* ctx;
    n4m_config_t* cfg;
    GroupedItems items;
    GroupCall call;
    bool weighted;
} Trial;

static int32_t stop_when_due(void* reports_left) { return (*(int64_t*)reports_left)-- == 0; }

/* The digest of the result, or 0 after the one failure that may happen. Nothing may leak. */
static uint64_t run(const Trial* trial, n4m_status_t failure) {
    int64_t held = resources_held();
    n4m_method_result_t* result;
    n4m_status_t status = score_grouped_items(trial->ctx, trial->cfg, &trial->items, trial->call,
                                              trial->weighted, &result);
    CHECK(status == N4M_OK || (status == failure && !result));
    uint64_t digest = status == N4M_OK ? digest_and_destroy(result) : 0;
    EQUAL(held, resources_held());
    return digest;
}

static void fail_each_allocation(const Trial* trial) {
    uint64_t expected = run(trial, N4M_OK);
    /* Later allocations repeat those of the first groups, so they are sampled. */
    for (int64_t successes = 0;; successes += 1 + successes / 64) {
        fault_arm(ALLOCATION, successes);
        uint64_t digest = run(trial, N4M_ERR_OUT_OF_MEMORY);
        bool struck = fault_disarm(ALLOCATION);
        CHECK(digest == (struck ? 0 : expected));
        if (!struck) return;
    }
}

static void stop_at_each_report(const Trial* trial) {
    uint64_t expected = run(trial, N4M_OK);
    for (int64_t reports = 0;; reports += 1 + reports) {
        int64_t left = reports;
        OK(n4m_context_set_progress(trial->ctx, stop_when_due, &left));
        uint64_t digest = run(trial, N4M_ERR_CANCELLED);
        OK(n4m_context_set_progress(trial->ctx, NULL, NULL));
        CHECK(digest == (left < 0 ? 0 : expected));
        if (left < 0) continue;
        CHECK(reports > 0);
        return;
    }
}

static void sweep(GroupCase wanted, int32_t threads, void (*test)(const Trial*)) {
    Trial trial = {new_context(threads), .items = grouped_items_create(wanted)};
    trial.cfg = sample_config(&trial.items.sample);
    OK(n4m_config_set_measures(trial.cfg, (const char*[]){"pair_f1", "v_measure"}, 2));
    for (int i = 0; i < 2 * GROUP_CALL_COUNT; i++) {
        trial.call = (GroupCall)(i / 2);
        trial.weighted = i % 2;
        describe("%s, call %d, weighted %d", wanted.shape.name, i / 2, i % 2);
        test(&trial);
    }
    grouped_items_destroy(&trial.items);
    n4m_config_destroy(trial.cfg);
    n4m_context_destroy(trial.ctx);
}

int main(void) {
    for (const GroupCase* wanted = GROUP_CASES; wanted->shape.name; wanted++)
        sweep(*wanted, 1, fail_each_allocation);
    GroupCase large = {{"many groups", 300000, .clusters = 12, .agreement = 50}, 1500, 1};
    sweep(large, 1, stop_at_each_report);
    sweep(large, 3, stop_at_each_report);
    EQUAL(0, resources_held());
    return 0;
}
