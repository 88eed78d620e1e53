/* Encoding text while each allocation fails in turn, and while each poll cancels. */
#include "faults/faults.h"
#include "support/handles.h"
#include "support/text_sample.h"

static int32_t count_down(void* polls) { return (*(int*)polls)-- == 0; }

/* Returns whether the call got through. */
static bool attempt(n4m_context_t* ctx, const TextSample* s, int64_t labels, n4m_status_t failure) {
    int64_t held = resources_held();
    n4m_method_result_t* result;
    n4m_status_t status = n4m_encode_text(ctx, s->chunks, TEXT_CHUNKS, &result);
    if (failure == N4M_ERR_OUT_OF_MEMORY) CHECK(fault_disarm(ALLOCATION) == (status != N4M_OK));
    if (status == N4M_OK) check_text_codes(result, s, labels);
    CHECK(status == N4M_OK || (status == failure && !result));
    EQUAL(held, resources_held());
    return status == N4M_OK;
}

static void sweep(int64_t n, int64_t labels, int32_t threads) {
    TextSample* s = text_sample_create(n, labels, false);
    n4m_context_t* ctx = new_context(threads);
    for (int successes = 0;; successes++) {
        describe("%d labels: allocation %d fails", (int)labels, successes);
        fault_arm(ALLOCATION, successes);
        if (attempt(ctx, s, labels, N4M_ERR_OUT_OF_MEMORY)) break;
    }
    for (int successes = 0;; successes++) {
        describe("%d labels: poll %d cancels", (int)labels, successes);
        int polls = successes;
        OK(n4m_context_set_progress(ctx, count_down, &polls));
        if (!attempt(ctx, s, labels, N4M_ERR_CANCELLED)) continue;
        CHECK(successes > 0 || threads > 1);
        break;
    }
    n4m_context_destroy(ctx);
    text_sample_destroy(s);
}

int main(void) {
    sweep(140000, 1000, 1);
    sweep(140000, 1000, 2);
    sweep(70000, 1000000, 1);
    sweep(70000, 1000000, 2);
    return 0;
}
