#include "support/handles.h"

#include "support/random.h"

n4m_context_t* new_context(int32_t threads) {
    n4m_context_t* ctx;
    OK(n4m_context_create(&ctx));
    OK(n4m_context_set_num_threads(ctx, threads));
    return ctx;
}

n4m_config_t* new_config(void) {
    n4m_config_t* cfg;
    OK(n4m_config_create(&cfg));
    return cfg;
}

n4m_contingency_t* new_table(void) {
    n4m_contingency_t* table;
    OK(n4m_contingency_create(&table));
    return table;
}

double scalar_of(const n4m_method_result_t* result, const char* name) {
    double value;
    OK(n4m_method_result_get_scalar(result, name, &value));
    return value;
}

const int64_t* integers_of(const n4m_method_result_t* result, const char* name, int64_t* size) {
    const int64_t* data;
    OK(n4m_method_result_get_int64_vector(result, name, &data, size));
    return data;
}

static uint64_t absorb(uint64_t digest, const void* data, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, (const char*)data + (size_t)i * size, size);
        digest = scramble(digest + 1) ^ word;
    }
    return scramble(digest + (uint64_t)count);
}

static uint64_t absorb_entry(uint64_t digest, const n4m_method_result_t* result, const char* name,
                             int32_t kind) {
    int64_t rows, cols;
    if (kind == N4M_RESULT_SCALAR)
        return absorb(digest, &(double){scalar_of(result, name)}, 1, sizeof(double));
    if (kind == N4M_RESULT_INT64_VECTOR) {
        const int64_t* integers = integers_of(result, name, &rows);
        return absorb(digest, integers, rows, sizeof *integers);
    }
    if (kind == N4M_RESULT_INT_VECTOR) {
        const int32_t* codes;
        int32_t size;
        OK(n4m_method_result_get_int_vector(result, name, &codes, &size));
        return absorb(digest, codes, size, sizeof *codes);
    }
    const double* reals;
    OK(n4m_method_result_get_double_matrix(result, name, &reals, &rows, &cols));
    return absorb(digest, reals, rows * cols, sizeof *reals);
}

uint64_t digest_and_destroy(n4m_method_result_t* result) {
    uint64_t digest = 0;
    int32_t count, kind;
    const char *name, *previous = "";
    OK(n4m_method_result_entry_count(result, &count));
    for (int32_t i = 0; i < count; i++, previous = name) {
        OK(n4m_method_result_entry(result, i, &name, &kind));
        CHECK(strcmp(previous, name) < 0);
        digest = absorb_entry(absorb(digest, name, (int64_t)strlen(name), 1), result, name, kind);
    }
    n4m_method_result_destroy(result);
    return digest;
}

uint64_t digest_table(n4m_context_t* ctx, const n4m_contingency_t* table) {
    n4m_method_result_t* result;
    OK(n4m_contingency_export(ctx, table, &result));
    return digest_and_destroy(result);
}

uint64_t digest_readings(n4m_context_t* ctx, const n4m_config_t* cfg,
                         const n4m_contingency_t* table) {
    n4m_method_result_t* results[6];
    OK(n4m_contingency_summary(ctx, cfg, table, &results[0]));
    OK(n4m_preflight_compare(ctx, cfg, table, &results[1]));
    OK(n4m_preflight_matching(ctx, cfg, table, N4M_MATCHING_ONE_TO_ONE, &results[2]));
    OK(n4m_preflight_matching(ctx, cfg, table, N4M_MATCHING_MAJORITY, &results[3]));
    OK(n4m_preflight_clusters(ctx, cfg, table, N4M_SIDE_REFERENCE, &results[4]));
    OK(n4m_preflight_clusters(ctx, cfg, table, N4M_SIDE_PREDICTED, &results[5]));
    uint64_t digest = digest_table(ctx, table);
    for (int i = 0; i < LENGTH_OF(results); i++)
        digest = scramble(digest) ^ digest_and_destroy(results[i]);
    return digest;
}
