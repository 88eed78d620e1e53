#include "api/result.h"

#include <string.h>

typedef struct {
    const char* name;
    int32_t kind;
    void* data;
    int64_t rows, cols;
    double scalar;
    void* block; /* which `data` lies in */
} ResultEntry;

/* Most results fit in this many, and so take one allocation. */
enum { FIRST_CAPACITY = 8 };

struct n4m_method_result_s {
    int32_t count, capacity;
    ResultEntry* entries; /* sorted by name; `first_entries` until they outgrow it */
    ResultEntry first_entries[FIRST_CAPACITY];
};

n4m_method_result_t* nm_result_start(Job* job, n4m_method_result_t** result) {
    if (result) *result = NULL;
    require(job, result != NULL, "result");
    n4m_method_result_t* built = nm_allocate(job, 1, sizeof *built);
    if (!built) return NULL;
    built->count = 0;
    built->capacity = FIRST_CAPACITY;
    built->entries = built->first_entries;
    return built;
}

static void free_entries(n4m_method_result_t* result) {
    if (result->entries != result->first_entries) nm_free(result->entries);
}

static void grow(Job* job, n4m_method_result_t* built) {
    ResultEntry* larger = nm_allocate(job, 2 * (int64_t)built->capacity, sizeof *larger);
    if (!larger) return;
    memcpy(larger, built->entries, (size_t)built->count * sizeof *larger);
    free_entries(built);
    built->entries = larger;
    built->capacity *= 2;
}

static void* add(Job* job, n4m_method_result_t* built, ResultEntry entry) {
    if (!job->status && built->count == built->capacity) grow(job, built);
    if (job->status) {
        nm_free(entry.block);
        return NULL;
    }
    int32_t at = built->count++;
    for (; at > 0 && strcmp(built->entries[at - 1].name, entry.name) > 0; at--)
        built->entries[at] = built->entries[at - 1];
    built->entries[at] = entry;
    return entry.data;
}

void nm_result_scalar(Job* job, n4m_method_result_t* built, const char* name, double value) {
    add(job, built, (ResultEntry){name, N4M_RESULT_SCALAR, .scalar = value});
}

void nm_result_adopt(Job* job, n4m_method_result_t* built, const char* name, int32_t kind,
                     void* data, int64_t size) {
    add(job, built, (ResultEntry){name, kind, data, size, 1, .block = data});
}

/* Long arrays start on a huge page, so the columns of a table that is filled row by row would all
 * compete for one set of the cache. Each therefore starts a cache line later than the last. */
static void* add_array(Job* job, n4m_method_result_t* built, const char* name, int32_t kind,
                       int64_t rows, int64_t cols) {
    enum { LONG_ARRAY = 1 << 12, LINE = CACHE_LINE / sizeof(int64_t) };
    if (job->status) return NULL;
    int64_t offset = rows * cols < LONG_ARRAY ? 0 : (int64_t)LINE * built->count;
    int64_t* block = nm_allocate(job, offset + rows * cols, sizeof *block);
    if (!block) return NULL;
    return add(job, built, (ResultEntry){name, kind, block + offset, rows, cols, .block = block});
}

int64_t* nm_result_integers(Job* job, n4m_method_result_t* built, const char* name, int64_t size) {
    return add_array(job, built, name, N4M_RESULT_INT64_VECTOR, size, 1);
}

double* nm_result_matrix(Job* job, n4m_method_result_t* built, const char* name, int64_t rows,
                         int64_t cols) {
    return add_array(job, built, name, N4M_RESULT_DOUBLE_MATRIX, rows, cols);
}

void nm_result_cells(Job* job, n4m_method_result_t* built, const Table* table, const Cell* cells,
                     int64_t count) {
    if (job->status) return;
    int64_t size = 0;
    for (int64_t k = 0; k < count; k++) size += cells[k].count != 0;
    int64_t* reference = nm_result_integers(job, built, "reference", size);
    int64_t* predicted = nm_result_integers(job, built, "predicted", size);
    int64_t* counts = nm_result_integers(job, built, "count", size);
    /* An empty cell is written and then overwritten, which is quicker than a branch. */
    for (int64_t k = 0, place = 0; counts && place < size && !should_stop_at(job, k); k++) {
        reference[place] = axis_label(&table->axis[ROW], cells[k].at[ROW]);
        predicted[place] = axis_label(&table->axis[COL], cells[k].at[COL]);
        counts[place] = cells[k].count;
        place += cells[k].count != 0;
    }
}

void nm_result_interval(Job* job, n4m_method_result_t* built, Interval interval) {
    nm_result_scalar(job, built, "estimate", interval.estimate);
    nm_result_scalar(job, built, "low", interval.low);
    nm_result_scalar(job, built, "high", interval.high);
    nm_result_scalar(job, built, "standard_error", interval.standard_error);
}

static void destroy(n4m_method_result_t* result) {
    if (!result) return;
    for (int32_t i = 0; i < result->count; i++) nm_free(result->entries[i].block);
    free_entries(result);
    nm_free(result);
}

n4m_status_t nm_result_finish(n4m_context_t* ctx, const Job* job, n4m_method_result_t* built,
                              n4m_method_result_t** result) {
    if (job->status)
        destroy(built);
    else
        *result = built;
    return nm_finish(ctx, job);
}

void n4m_method_result_destroy(n4m_method_result_t* result) { destroy(result); }

n4m_status_t n4m_method_result_entry_count(const n4m_method_result_t* result, int32_t* count) {
    GET(result, count, result->count);
}

n4m_status_t n4m_method_result_entry(const n4m_method_result_t* result, int32_t index,
                                     const char** name, int32_t* kind) {
    if (!result || !name || !kind) return N4M_ERR_NULL_POINTER;
    if (index < 0 || index >= result->count) return N4M_ERR_INVALID_ARGUMENT;
    *name = result->entries[index].name;
    *kind = result->entries[index].kind;
    return N4M_OK;
}

/* Declares `entry`, or returns why there is none. */
#define FIND(wanted_kind, has_outputs)                                                             \
    if (!result || !name || !(has_outputs)) return N4M_ERR_NULL_POINTER;                           \
    const ResultEntry* entry = find(result, name, wanted_kind);                                    \
    if (!entry) return N4M_ERR_INVALID_ARGUMENT

static const ResultEntry* find(const n4m_method_result_t* result, const char* name, int32_t kind) {
    for (int32_t i = 0; i < result->count; i++)
        if (result->entries[i].kind == kind && strcmp(result->entries[i].name, name) == 0)
            return &result->entries[i];
    return NULL;
}

n4m_status_t n4m_method_result_get_double_matrix(const n4m_method_result_t* result,
                                                 const char* name, const double** data,
                                                 int64_t* rows, int64_t* cols) {
    FIND(N4M_RESULT_DOUBLE_MATRIX, data && rows && cols);
    *data = entry->data;
    *rows = entry->rows;
    *cols = entry->cols;
    return N4M_OK;
}

n4m_status_t n4m_method_result_get_int_vector(const n4m_method_result_t* result, const char* name,
                                              const int32_t** data, int32_t* size) {
    FIND(N4M_RESULT_INT_VECTOR, data && size);
    *data = entry->data;
    *size = (int32_t)entry->rows;
    return N4M_OK;
}

n4m_status_t n4m_method_result_get_int64_vector(const n4m_method_result_t* result, const char* name,
                                                const int64_t** data, int64_t* size) {
    FIND(N4M_RESULT_INT64_VECTOR, data && size);
    *data = entry->data;
    *size = entry->rows;
    return N4M_OK;
}

n4m_status_t n4m_method_result_get_scalar(const n4m_method_result_t* result, const char* name,
                                          double* value) {
    FIND(N4M_RESULT_SCALAR, value);
    *value = entry->scalar;
    return N4M_OK;
}
