/* One comparison from start to end: the steps that the R, Octave and JavaScript bindings share.
 * Take them in the order below. After a failure the rest do nothing, so one look at call_error
 * suffices. Vectors are borrowed until call_close. */
#ifndef CALL_H
#define CALL_H

#include <n4m/metrics.h>

typedef struct Call Call;

typedef enum { CALL_REFERENCE, CALL_PREDICTED, CALL_WEIGHTS, CALL_GROUPS } CallInput;
typedef enum { CALL_NOISE, CALL_DROP } CallRole;

/* NULL if out of memory. `progress` may be NULL. */
Call* call_open(n4m_progress_fn progress, void* data);

void call_set_options(Call* call, const char* average, double base, double beta);
void call_set_input(Call* call, CallInput input, const void* data, size_t n, n4m_dtype_t dtype);
/* Refuses the lowest value of an I32 or I64 side, which is how R stores NA. */
void call_refuse_na(Call* call, n4m_side_t side);
/* Adds to the noise or dropped labels of one side. */
void call_mark(Call* call, CallRole role, n4m_side_t side, const void* data, size_t n,
               n4m_dtype_t dtype);

void call_count(Call* call);

void call_score(Call* call, const char* const* measures, int32_t count, double* scores);
/* An entry of n4m_contingency_summary. */
double call_summary(Call* call, const char* name);
/* `method` is "one_to_one", "majority" or "none". Returns the number of pairs. */
size_t call_match(Call* call, const char* method);
/* Their "reference", "predicted" or "count"; NULL if there are none. */
const int64_t* call_matched(Call* call, const char* name);

/* In place of call_count and the steps after it: scores each group of CALL_GROUPS on its own.
 * Returns the number of groups. */
size_t call_score_groups(Call* call, const char* const* measures, int32_t count);
/* Their "group" or "n", and one measure's scores; NULL if there are none. */
const int64_t* call_groups(Call* call, const char* name);
const double* call_group_scores(Call* call, const char* measure);

n4m_status_t call_status(const Call* call);
/* NULL if nothing has failed. */
const char* call_error(const Call* call);
/* Accepts NULL. */
void call_close(Call* call);

#endif
