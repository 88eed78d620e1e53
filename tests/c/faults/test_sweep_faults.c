/* Sweeps and estimates run out of memory at each allocation, and are stopped at each report. */
#include "faults/faults.h"
#include "support/handles.h"
#include "support/hierarchies.h"

typedef enum { LINKS, CHOSEN_THRESHOLDS, TREE, ESTIMATE, KINDS } Kind;

typedef struct {
    n4m_context_t* ctx;
    n4m_config_t* cfg;
    Sample sample;
    n4m_contingency_t* table;
    LinkViews links;
    n4m_matrix_view_t linkage;
} Inputs;

static Inputs inputs_create(int64_t n) {
    Inputs in = {new_context(2),
                 new_sweep_config(),
                 sample_create((Shape){"entities", n, .clusters = n / 4, .agreement = 50}),
                 new_table(),
                 random_links(n, n, 1000, 1),
                 random_linkage(n, RANDOM_TREE, 1)};
    OK(n4m_config_set_noise(in.cfg, N4M_SIDE_REFERENCE, in.sample.labels[0], 1));
    OK(n4m_config_set_drop(in.cfg, N4M_SIDE_REFERENCE, in.sample.labels[0] + 1, 1));
    sample_update(in.ctx, in.table, &in.sample, 0, n, true);
    return in;
}

static void inputs_destroy(Inputs* in) {
    n4m_context_destroy(in->ctx);
    n4m_config_destroy(in->cfg);
    sample_destroy(&in->sample);
    n4m_contingency_destroy(in->table);
    links_destroy(&in->links);
    free(in->linkage.data);
}

static n4m_status_t call(const Inputs* in, Kind kind, n4m_method_result_t** result) {
    n4m_matrix_view_t reference = view_of(in->sample.labels[0], in->sample.n, N4M_DTYPE_I64);
    n4m_matrix_view_t counts = view_of(in->sample.counts, in->sample.n, N4M_DTYPE_I64);
    const LinkViews* links = &in->links;
    if (kind == ESTIMATE)
        return n4m_preflight_estimate(in->ctx, in->cfg, in->table, "bcubed_f1", N4M_SAMPLING_SIZE,
                                      0.95, result);
    if (kind == TREE)
        return n4m_preflight_score_tree(in->ctx, in->cfg, &reference, &counts, &in->linkage,
                                        result);
    return n4m_preflight_score_links(in->ctx, in->cfg, &reference, &counts, &links->left,
                                     &links->right, &links->score,
                                     kind == LINKS ? NULL : &links->score, result);
}

static uint64_t undisturbed_digest(const Inputs* in, Kind kind) {
    n4m_method_result_t* result;
    OK(n4m_context_set_progress(in->ctx, NULL, NULL));
    OK(call(in, kind, &result));
    return digest_and_destroy(result);
}

static void fail_each_allocation(const Inputs* in, Kind kind) {
    uint64_t expected = undisturbed_digest(in, kind);
    int64_t held = resources_held();
    for (int successes = 0;; successes++) {
        describe("kind %d: allocation %d fails", (int)kind, successes);
        n4m_method_result_t* result;
        fault_arm(ALLOCATION, successes);
        n4m_status_t status = call(in, kind, &result);
        if (!fault_disarm(ALLOCATION)) {
            CHECK(successes > 0 && digest_and_destroy(result) == expected);
            return;
        }
        EQUAL(N4M_ERR_OUT_OF_MEMORY, status);
        CHECK(!result && resources_held() == held);
    }
}

static int32_t stop_when_due(void* reports_left) { return (*(int64_t*)reports_left)-- == 0; }

static void stop_at_each_report(const Inputs* in, Kind kind) {
    uint64_t expected = undisturbed_digest(in, kind);
    int64_t held = resources_held();
    /* Waiting for threads adds any number of reports, and the digest must not depend on them. */
    OK(n4m_context_set_num_threads(in->ctx, 1));
    for (int reports = 0;; reports += reports < 50 ? 1 : reports) {
        describe("kind %d: stopped at report %d", (int)kind, reports);
        n4m_method_result_t* result;
        int64_t reports_left = reports;
        OK(n4m_context_set_progress(in->ctx, stop_when_due, &reports_left));
        n4m_status_t status = call(in, kind, &result);
        if (reports_left >= 0) {
            CHECK(reports > 0 && digest_and_destroy(result) == expected);
            break;
        }
        EQUAL(N4M_ERR_CANCELLED, status);
        CHECK(!result && resources_held() == held);
    }
    OK(n4m_context_set_num_threads(in->ctx, 2));
}

int main(void) {
    Inputs small = inputs_create(1000), large = inputs_create(140000);
    for (Kind kind = LINKS; kind < KINDS; kind++) {
        fail_each_allocation(&small, kind);
        if (kind != CHOSEN_THRESHOLDS) stop_at_each_report(&large, kind);
    }
    inputs_destroy(&small);
    inputs_destroy(&large);
    EQUAL(0, resources_held());
    return 0;
}
