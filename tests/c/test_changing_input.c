/* Labels that another thread changes during a call may spoil its answer, but not memory. */
#include <pthread.h>
#include <stdatomic.h>

#include "support/fixture.h"
#include "support/random.h"

/* The fixture refills its table from the first rows, so those are left alone. */
enum { TABLE_ROWS = 100, ROUNDS = 4 };

static atomic_bool finished;

static void disturb(volatile int64_t* entry, int64_t value) {
    int64_t original = *entry;
    for (int i = 0; i < 200; i++) *entry = value;
    *entry = original;
}

static int64_t random_row(uint64_t* state, const Fixture* f) {
    return TABLE_ROWS + random_below(state, f->sample.n - TABLE_ROWS);
}

static void* scribble(void* data) {
    Fixture* f = data;
    int64_t* arrays[] = {f->sample.labels[0], f->sample.labels[1], f->small_labels[0],
                         f->small_labels[1],  f->sample.counts,    f->offsets,
                         (int64_t*)f->views};
    for (uint64_t state = 0; !finished;) {
        int64_t* array = arrays[random_below(&state, LENGTH_OF(arrays))];
        int64_t row = random_row(&state, f),
                wild = (int64_t)scramble(state) >> random_below(&state, 64);
        disturb(&array[row], wild);
        /* A lasting swap makes a second pass over the labels differ from the first. */
        volatile int64_t* labels = f->sample.labels[row % 2];
        int64_t other = random_row(&state, f), label = labels[row];
        labels[row] = labels[other];
        labels[other] = label;
    }
    return NULL;
}

static void run_disturbed(Fixture* f, const Call* call) {
    n4m_status_t status = call->run(&f->good);
    CHECK(status == N4M_OK || status == N4M_ERR_INVALID_ARGUMENT || status == N4M_ERR_UNSUPPORTED);
    /* Whatever went into the table, it must stay safe to read. */
    if (call_takes(call, "table")) digest_readings(f->inspector, f->good.cfg, f->good.table);
    fixture_settle(f, call, &f->good, status);
}

static void test_shape(Shape shape, const char* only) {
    Fixture* f = fixture_create(shape, TABLE_ROWS, 2);
    OK(n4m_config_set_measures((n4m_config_t*)f->good.cfg, &f->good.measure, 1));
    pthread_t thread;
    finished = false;
    EQUAL(0, pthread_create(&thread, NULL, scribble, f));
    for (int round = 0; round < ROUNDS; round++)
        for (const Call* call = CALLS; call->name; call++) {
            bool reads_labels = !call_takes(call, "table") || call_takes(call, "reference");
            if (only ? call != call_named(only) : !reads_labels) continue;
            describe("%s, %s", call->name, shape.name);
            f->good.counts = round % 2 ? &f->counts : NULL;
            run_disturbed(f, call);
        }
    finished = true;
    EQUAL(0, pthread_join(thread, NULL));
    fixture_destroy(f);
}

int main(void) {
    for (const Shape* shape = SHAPES; shape->name; shape++)
        test_shape(*shape, "n4m_contingency_update");
    test_shape((Shape){"close labels", 50000, .clusters = 100, .agreement = 50}, NULL);
    test_shape(
        (Shape){"scattered labels", 50000, .clusters = 3000, .agreement = 50, .spacing = SCATTERED},
        NULL);
    test_shape((Shape){"many scattered labels", 320001, .clusters = 400000, .spacing = SCATTERED},
               "n4m_preflight_score");
    return 0;
}
