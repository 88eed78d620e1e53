/* Short ways to make handles and read results, for calls that must succeed. */
#ifndef TEST_HANDLES_H
#define TEST_HANDLES_H

#include "support/check.h"

n4m_context_t* new_context(int32_t threads);
n4m_config_t* new_config(void);
n4m_contingency_t* new_table(void);

double scalar_of(const n4m_method_result_t* result, const char* name);
const int64_t* integers_of(const n4m_method_result_t* result, const char* name, int64_t* size);

/* A hash of every name, size and bit in the result, which it destroys. */
uint64_t digest_and_destroy(n4m_method_result_t* result);
/* The digest of a table's cells. */
uint64_t digest_table(n4m_context_t* ctx, const n4m_contingency_t* table);
/* The digest of all that can be read from a table. */
uint64_t digest_readings(n4m_context_t* ctx, const n4m_config_t* cfg,
                         const n4m_contingency_t* table);

#endif
