/* Fails a call's first allocation, then its second, and so on until it needs no more. */
#include "faults/faults.h"
#include "support/fixture.h"

static void sweep(Fixture* f, const Call* call, const char* shape) {
    uint64_t expected = fixture_run(f, call);
    int64_t held = resources_held();
    for (int successes = 0;; successes++) {
        describe("%s, %s: allocation %d fails", call->name, shape, successes);
        fault_arm(ALLOCATION, successes);
        n4m_status_t status = call->run(&f->good);
        bool struck = fault_disarm(ALLOCATION);
        uint64_t digest = fixture_settle(f, call, &f->good, status);
        EQUAL(held, resources_held());
        if (!struck) {
            CHECK(digest == expected);
            CHECK(successes > 0 || !call_takes(call, "result"));
            return;
        }
        EQUAL(N4M_ERR_OUT_OF_MEMORY, status);
    }
}

static void sweep_every_call(Shape shape) {
    Fixture* f = fixture_create(shape, shape.n, 1);
    for (const Call* call = CALLS; call->name; call++) {
        f->good.counts = NULL;
        sweep(f, call, shape.name);
        f->good.counts = &f->counts;
        if (call_takes(call, "counts")) sweep(f, call, shape.name);
    }
    fixture_destroy(f);
}

static void sweep_one_call(Shape shape, int64_t table_rows, const char* name) {
    Fixture* f = fixture_create(shape, table_rows, 2);
    sweep(f, call_named(name), shape.name);
    fixture_destroy(f);
}

/* Both where the cells are listed and where they are tallied. */
static void sweep_counting(Shape shape) {
    Fixture* f = fixture_create(shape, 1000, 2);
    sweep(f, call_named("n4m_contingency_update"), shape.name);
    f->good.counts = NULL;
    f->good.measure = "normalized_mutual_info";
    sweep(f, call_named("n4m_preflight_score"), shape.name);
    fixture_destroy(f);
}

#define CHECK_CREATION_FAILS(handle, call)                                                         \
    do {                                                                                           \
        memset(&(handle), 1, sizeof(handle));                                                      \
        fault_arm(ALLOCATION, 0);                                                                  \
        EQUAL(N4M_ERR_OUT_OF_MEMORY, call);                                                        \
        CHECK(fault_disarm(ALLOCATION) && !(handle));                                              \
    } while (0)

static void test_creating_handles(void) {
    n4m_context_t* ctx;
    n4m_contingency_t* table;
    n4m_config_t *cfg, *original = new_config();
    CHECK_CREATION_FAILS(ctx, n4m_context_create(&ctx));
    CHECK_CREATION_FAILS(table, n4m_contingency_create(&table));
    CHECK_CREATION_FAILS(cfg, n4m_config_create(&cfg));
    CHECK_CREATION_FAILS(cfg, n4m_config_clone(original, &cfg));

    const int64_t noise[] = {7, -1}, *kept;
    int32_t count;
    OK(n4m_config_set_noise(original, N4M_SIDE_PREDICTED, noise, 2));
    fault_arm(ALLOCATION, 0);
    EQUAL(N4M_ERR_OUT_OF_MEMORY, n4m_config_set_noise(original, N4M_SIDE_PREDICTED, noise, 1));
    CHECK(fault_disarm(ALLOCATION));
    OK(n4m_config_get_noise(original, N4M_SIDE_PREDICTED, &kept, &count));
    CHECK(count == 2 && kept[0] == 7 && kept[1] == -1);
    fault_arm(ALLOCATION, 1); /* the copy of the labels */
    EQUAL(N4M_ERR_OUT_OF_MEMORY, n4m_config_clone(original, &cfg));
    CHECK(fault_disarm(ALLOCATION) && !cfg);
    n4m_config_destroy(original);
}

int main(void) {
    test_creating_handles();
    sweep_every_call((Shape){"few clusters", 1000, .clusters = 12, .agreement = 60});
    sweep_every_call((Shape){"hard to match", 3000, .clusters = 1000});
    sweep_one_call(NEEDS_AUCTION, NEEDS_AUCTION.n, "n4m_preflight_compare");
    sweep_every_call(
        (Shape){"scattered", 1000, .clusters = 40, .agreement = 60, .spacing = SCATTERED});
    for (const Shape* shape = SHAPES; shape->name; shape++) sweep_counting(*shape);
    Shape long_enough = {"threads", 140000, .clusters = 20, .agreement = 60, .spacing = SCATTERED};
    sweep_one_call(long_enough, 1000, "n4m_preflight_pairwise");
    sweep_one_call(long_enough, 1000, "n4m_encode_fixed_text");
    EQUAL(0, resources_held());
    return 0;
}
