/* Threads share a config and a table, frozen or not, and each gets what one alone would. */
#include <pthread.h>

#include "support/shapes.h"

enum { READERS = 8, ROUNDS = 4 };

typedef struct {
    n4m_config_t* cfg;
    n4m_contingency_t* table;
    uint64_t expected;
} Shared;

static void* read_table(void* data) {
    const Shared* shared = data;
    n4m_context_t* ctx = new_context(2);
    for (int round = 0; round < ROUNDS; round++) {
        CHECK(digest_readings(ctx, shared->cfg, shared->table) == shared->expected);
        n4m_contingency_t* copy = new_table();
        OK(n4m_contingency_merge(ctx, copy, shared->table));
        CHECK(digest_readings(ctx, shared->cfg, copy) == shared->expected);
        OK(n4m_contingency_merge(ctx, copy, copy));
        n4m_contingency_destroy(copy);
    }
    n4m_context_destroy(ctx);
    return NULL;
}

static void read_together(Shared* shared) {
    pthread_t threads[READERS];
    for (int i = 0; i < READERS; i++)
        EQUAL(0, pthread_create(&threads[i], NULL, read_table, shared));
    for (int i = 0; i < READERS; i++) EQUAL(0, pthread_join(threads[i], NULL));
}

int main(void) {
    Sample sample = sample_create((Shape){"shared", 4000, .clusters = 200, .agreement = 50});
    n4m_context_t* ctx = new_context(1);
    Shared shared = {sample_config(&sample), new_table(), 0};

    /* A twin gives the expected bits, so that the readers are the table's first. */
    n4m_contingency_t* twin = new_table();
    sample_update(ctx, twin, &sample, 0, sample.n, false);
    shared.expected = digest_readings(ctx, shared.cfg, twin);
    sample_update(ctx, shared.table, &sample, 0, sample.n - 100, false);
    sample_update(ctx, shared.table, &sample, sample.n - 100, sample.n, false);
    read_together(&shared);
    OK(n4m_contingency_freeze(ctx, shared.table));
    read_together(&shared);

    n4m_contingency_destroy(twin);
    n4m_contingency_destroy(shared.table);
    n4m_config_destroy(shared.cfg);
    n4m_context_destroy(ctx);
    sample_destroy(&sample);
    return 0;
}
