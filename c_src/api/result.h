/* Building a result. After the job fails, these do nothing and return NULL. Names are static. */
#ifndef NM_RESULT_H
#define NM_RESULT_H

#include "api/api.h"
#include "measures/jackknife.h"

/* Clears *result, which must be given. */
n4m_method_result_t* nm_result_start(Job* job, n4m_method_result_t** result);

void nm_result_scalar(Job* job, n4m_method_result_t* built, const char* name, double value);
int64_t* nm_result_integers(Job* job, n4m_method_result_t* built, const char* name, int64_t size);
double* nm_result_matrix(Job* job, n4m_method_result_t* built, const char* name, int64_t rows,
                         int64_t cols);
/* Takes over a vector from nm_allocate, also after a failure. */
void nm_result_adopt(Job* job, n4m_method_result_t* built, const char* name, int32_t kind,
                     void* data, int64_t size);

/* Adds "reference", "predicted" and "count" for those of the cells whose count is not 0. */
void nm_result_cells(Job* job, n4m_method_result_t* built, const Table* table, const Cell* cells,
                     int64_t count);

void nm_result_interval(Job* job, n4m_method_result_t* built, Interval interval);

/* Hands the result over if the job succeeded, and destroys it otherwise. */
n4m_status_t nm_result_finish(n4m_context_t* ctx, const Job* job, n4m_method_result_t* built,
                              n4m_method_result_t** result);

#endif
