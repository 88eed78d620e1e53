/* Fails each allocation of each call on objects in turn, and stops it at each progress report. */
#include <n4m/objects.h>

#include "faults/faults.h"
#include "support/handles.h"
#include "support/random.h"
#include "support/shapes.h"

enum { SCORES, BY_IMAGE, LIST, OVERLAPS, ERROR_MAP, CALL_COUNT };

typedef struct {
    n4m_context_t* ctx;
    n4m_contingency_t* table;
    n4m_matrix_view_t labels[2];
    uint8_t* map;
} Scene;

/* Creates the objects, and makes one call on them. A threshold of 0 needs the solver. */
static n4m_status_t run(const Scene* s, int call, uint64_t* digest) {
    const int64_t background = 0;
    n4m_objects_t* objects;
    n4m_method_result_t* result = NULL;
    n4m_status_t status =
        n4m_objects_create(s->ctx, NULL, s->table, &background, &background, &objects);
    CHECK(!objects == (status != N4M_OK));
    if (status) return status;
    const n4m_objects_t* pool[] = {objects, objects};
    if (call == SCORES)
        status = n4m_objects_scores(s->ctx, pool, 2, (double[]){0, 0.6}, 2, &result);
    if (call == BY_IMAGE) status = n4m_objects_scores_by_image(s->ctx, pool, 2, 0, &result);
    if (call == LIST) status = n4m_objects_list(s->ctx, objects, N4M_SIDE_PREDICTED, 0, &result);
    if (call == OVERLAPS) status = n4m_objects_overlaps(s->ctx, objects, 0, &result);
    if (call == ERROR_MAP)
        status = n4m_objects_error_map(s->ctx, objects, 0, &s->labels[0], &s->labels[1], s->map);
    n4m_objects_destroy(objects);
    CHECK(!result || status == N4M_OK);
    *digest = result ? digest_and_destroy(result) : 0;
    for (int64_t i = 0; call == ERROR_MAP && !status && i < s->labels[0].rows; i++)
        *digest = scramble(*digest) ^ s->map[i];
    return status;
}

static void sweep_allocations(const Scene* s, int call, uint64_t expected) {
    int64_t held = resources_held();
    for (int successes = 0;; successes++) {
        describe("call %d: allocation %d fails", call, successes);
        uint64_t digest = 0;
        fault_arm(ALLOCATION, successes);
        n4m_status_t status = run(s, call, &digest);
        bool struck = fault_disarm(ALLOCATION);
        EQUAL(held, resources_held());
        EQUAL(struck ? N4M_ERR_OUT_OF_MEMORY : N4M_OK, status);
        if (struck) continue;
        CHECK(successes > 0 && digest == expected);
        return;
    }
}

static int32_t stop_when_due(void* reports_left) { return (*(int*)reports_left)-- == 0; }

static void sweep_cancellations(const Scene* s, int call, uint64_t expected) {
    int64_t held = resources_held();
    for (int reports = 0;; reports += 1 + reports / 4) {
        describe("call %d: stopped at report %d", call, reports);
        uint64_t digest = 0;
        int reports_left = reports;
        OK(n4m_context_set_progress(s->ctx, stop_when_due, &reports_left));
        n4m_status_t status = run(s, call, &digest);
        OK(n4m_context_set_progress(s->ctx, NULL, NULL));
        EQUAL(held, resources_held());
        EQUAL(reports_left < 0 ? N4M_ERR_CANCELLED : N4M_OK, status);
        if (status) continue;
        CHECK(reports > 0 && digest == expected);
        return;
    }
}

static void sweep_every_call(Shape shape, void (*sweep)(const Scene*, int, uint64_t)) {
    Sample sample = sample_create(shape);
    Scene s = {new_context(2), new_table(), .map = allocate(shape.n, 1)};
    for (int side = 0; side < 2; side++)
        s.labels[side] = view_of(sample.labels[side], shape.n, N4M_DTYPE_I64);
    sample_update(s.ctx, s.table, &sample, 0, shape.n, false);
    for (int call = 0; call < CALL_COUNT; call++) {
        uint64_t expected = 0;
        OK(run(&s, call, &expected));
        sweep(&s, call, expected);
    }
    free(s.map);
    n4m_contingency_destroy(s.table);
    n4m_context_destroy(s.ctx);
    sample_destroy(&sample);
}

int main(void) {
    sweep_every_call((Shape){"contested", 2000, .clusters = 100, .agreement = 30},
                     sweep_allocations);
    sweep_every_call((Shape){"many overlaps", 270000, .clusters = 1000, .agreement = 70},
                     sweep_cancellations);
    EQUAL(0, resources_held());
    return 0;
}
