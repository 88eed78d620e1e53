/* A context keeps its settings and the last error. */
#include "support/handles.h"

static void check_settings(const n4m_context_t* ctx, int32_t threads, uint64_t seed,
                           n4m_backend_t backend, const void* data) {
    int32_t got_threads;
    uint64_t got_seed;
    n4m_backend_t got_backend;
    OK(n4m_context_get_num_threads(ctx, &got_threads));
    OK(n4m_context_get_seed(ctx, &got_seed));
    OK(n4m_context_get_backend(ctx, &got_backend));
    CHECK(got_threads == threads && got_seed == seed && got_backend == backend);
    CHECK(n4m_context_get_user_data(ctx) == data);
}

static void test_settings(n4m_context_t* ctx) {
    check_settings(ctx, 0, 0, N4M_BACKEND_AUTO, NULL);
    void* unreadable = (void*)1;
    OK(n4m_context_set_num_threads(ctx, -3));
    OK(n4m_context_set_seed(ctx, UINT64_MAX));
    OK(n4m_context_set_user_data(ctx, unreadable));
    for (int number = -1; number <= N4M_BACKEND_METAL + 1; number++) {
        n4m_backend_t backend = (n4m_backend_t)number;
        bool known = number >= 0 && number <= N4M_BACKEND_METAL,
             available = known && number <= N4M_BACKEND_NATIVE_CPU;
        n4m_context_clear_error(ctx);
        EQUAL(available, n4m_backend_is_available(backend));
        EQUAL(available ? N4M_OK
              : known   ? N4M_ERR_BACKEND_UNAVAILABLE
                        : N4M_ERR_INVALID_ARGUMENT,
              n4m_context_set_backend(ctx, backend));
        EQUAL(available, *n4m_context_last_error(ctx) == '\0');
    }
    check_settings(ctx, -3, UINT64_MAX, N4M_BACKEND_NATIVE_CPU, unreadable);
}

static void test_last_error(n4m_context_t* ctx) {
    int32_t index;
    CHECK(strcmp(n4m_context_last_error(ctx), "") == 0);
    INVALID(n4m_measure_find(ctx, "adjusted_rand", &index));
    OK(n4m_measure_find(ctx, "purity", &index));
    CHECK(strstr(n4m_context_last_error(ctx), "'adjusted_rand_index'"));
    n4m_context_clear_error(ctx);
    CHECK(strcmp(n4m_context_last_error(ctx), "") == 0);
}

static void test_null_pointers(n4m_context_t* ctx) {
    NULL_REFUSED(n4m_context_create(NULL));
    NULL_REFUSED(n4m_contingency_create(NULL));
    NULL_REFUSED(n4m_context_set_num_threads(NULL, 1));
    NULL_REFUSED(n4m_context_get_num_threads(NULL, &(int32_t){0}));
    NULL_REFUSED(n4m_context_get_num_threads(ctx, NULL));
    NULL_REFUSED(n4m_context_set_seed(NULL, 1));
    NULL_REFUSED(n4m_context_get_seed(NULL, &(uint64_t){0}));
    NULL_REFUSED(n4m_context_get_seed(ctx, NULL));
    NULL_REFUSED(n4m_context_set_backend(NULL, N4M_BACKEND_AUTO));
    NULL_REFUSED(n4m_context_get_backend(NULL, &(n4m_backend_t){0}));
    NULL_REFUSED(n4m_context_get_backend(ctx, NULL));
    NULL_REFUSED(n4m_context_set_user_data(NULL, ctx));
    NULL_REFUSED(n4m_context_set_progress(NULL, NULL, NULL));
    CHECK(!n4m_context_get_user_data(NULL));
    CHECK(strcmp(n4m_context_last_error(NULL), "") == 0);
    n4m_context_clear_error(NULL);
    n4m_context_destroy(NULL);
    n4m_contingency_destroy(NULL);
}

int main(void) {
    n4m_context_t* ctx;
    OK(n4m_context_create(&ctx));
    test_last_error(ctx);
    test_settings(ctx);
    test_null_pointers(ctx);
    n4m_context_destroy(ctx);
    return 0;
}
