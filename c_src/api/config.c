#include <math.h>

#include "api/api.h"

#define MEASURE_NAME(name, ...) #name,
static const n4m_config_t DEFAULTS = {.options = DEFAULT_OPTIONS,
                                      .measure_count = MEASURE_COUNT,
                                      .measures = {ALL_MEASURES(MEASURE_NAME)}};

const n4m_config_t* nm_config_or_default(const n4m_config_t* cfg) { return cfg ? cfg : &DEFAULTS; }

/* Puts the distinct labels in rising order, and returns how many there are. */
static int32_t sort_labels(Job* job, int64_t* labels, int32_t count) {
    const uint64_t sign = UINT64_C(1) << 63;
    Entry* entries = count > 1 ? nm_allocate(job, 2 * (int64_t)count, sizeof *entries) : NULL;
    if (!entries) return count;
    for (int32_t i = 0; i < count; i++) entries[i] = (Entry){(uint64_t)labels[i] ^ sign, 1};
    nm_sort(job, entries, entries + count, count);
    int32_t distinct = (int32_t)nm_add_equal_keys(entries, count);
    for (int32_t i = 0; i < distinct; i++) labels[i] = (int64_t)(entries[i].key ^ sign);
    nm_free(entries);
    return distinct;
}

static n4m_status_t set_labels(n4m_config_t* cfg, Role role, n4m_side_t side, const int64_t* labels,
                               int32_t count) {
    if (!cfg || (!labels && count > 0)) return N4M_ERR_NULL_POINTER;
    if ((unsigned)side > COL || count < 0 || count > N4M_MAX_SPECIAL_LABELS)
        return N4M_ERR_INVALID_ARGUMENT;
    Job job;
    job_start(&job, (Settings){0});
    int64_t* block = count ? nm_allocate(&job, 2 * (int64_t)count, sizeof *block) : NULL;
    LabelSet set = {0};
    if (block) {
        for (int32_t i = 0; i < count; i++) block[i] = block[count + i] = labels[i];
        set = (LabelSet){sort_labels(&job, block + count, count), block + count};
    }
    if (job.status) {
        nm_free(block);
        return job.status;
    }
    LabelList* lists = role == ROLE_NOISE ? cfg->noise : cfg->drop;
    LabelSet* sets = role == ROLE_NOISE ? cfg->options.roles.noise : cfg->options.roles.drop;
    nm_free(lists[side].labels);
    lists[side] = (LabelList){count, block};
    sets[side] = set;
    return N4M_OK;
}

n4m_status_t n4m_config_create(n4m_config_t** cfg) {
    if (!cfg) return N4M_ERR_NULL_POINTER;
    *cfg = nm_new_handle(&DEFAULTS, sizeof DEFAULTS);
    return *cfg ? N4M_OK : N4M_ERR_OUT_OF_MEMORY;
}

void n4m_config_destroy(n4m_config_t* cfg) {
    for (int side = ROW; cfg && side <= COL; side++) {
        nm_free(cfg->noise[side].labels);
        nm_free(cfg->drop[side].labels);
    }
    nm_free(cfg);
}

n4m_status_t n4m_config_clone(const n4m_config_t* cfg, n4m_config_t** copy) {
    if (copy) *copy = NULL;
    if (!cfg || !copy) return N4M_ERR_NULL_POINTER;
    n4m_config_t* clone = nm_new_handle(cfg, sizeof *cfg);
    if (!clone) return N4M_ERR_OUT_OF_MEMORY;
    for (int side = ROW; side <= COL; side++)
        clone->noise[side] = clone->drop[side] =
            (LabelList){0}; /* those blocks are the original's */
    n4m_status_t status = N4M_OK;
    for (n4m_side_t side = N4M_SIDE_REFERENCE; side <= N4M_SIDE_PREDICTED && !status; side++) {
        LabelList noise = cfg->noise[side], drop = cfg->drop[side];
        status = set_labels(clone, ROLE_NOISE, side, noise.labels, noise.count);
        if (!status) status = set_labels(clone, ROLE_DROPPED, side, drop.labels, drop.count);
    }
    if (status)
        n4m_config_destroy(clone);
    else
        *copy = clone;
    return status;
}

n4m_status_t n4m_config_set_measures(n4m_config_t* cfg, const char* const* names, int32_t count) {
    if (!cfg || (!names && count > 0)) return N4M_ERR_NULL_POINTER;
    if (count < 0) return N4M_ERR_INVALID_ARGUMENT;
    Job job;
    job_start(&job, (Settings){0});
    bool wanted[MEASURE_COUNT] = {false};
    for (int32_t i = 0; i < count; i++) {
        const Measure* measure = REQUIRE(names[i]) ? nm_find_measure(&job, names[i]) : NULL;
        if (!measure) return job.status;
        wanted[measure - nm_measures] = true;
    }
    cfg->measure_count = 0;
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (wanted[i]) cfg->measures[cfg->measure_count++] = nm_measures[i].name;
    return N4M_OK;
}

n4m_status_t n4m_config_get_measures(const n4m_config_t* cfg, const char* const** names,
                                     int32_t* count) {
    if (!cfg || !names || !count) return N4M_ERR_NULL_POINTER;
    *names = cfg->measures;
    *count = cfg->measure_count;
    return N4M_OK;
}

#define SET(option, is_valid)                                                                      \
    if (!cfg) return N4M_ERR_NULL_POINTER;                                                         \
    if (!(is_valid)) return N4M_ERR_INVALID_ARGUMENT;                                              \
    cfg->options.option = option;                                                                  \
    return N4M_OK

n4m_status_t n4m_config_set_average(n4m_config_t* cfg, n4m_average_t average) {
    SET(average, (unsigned)average <= N4M_AVERAGE_MAX);
}

n4m_status_t n4m_config_get_average(const n4m_config_t* cfg, n4m_average_t* average) {
    GET(cfg, average, cfg->options.average);
}

n4m_status_t n4m_config_set_base(n4m_config_t* cfg, double base) {
    SET(base, isfinite(base) && base > 1);
}

n4m_status_t n4m_config_get_base(const n4m_config_t* cfg, double* base) {
    GET(cfg, base, cfg->options.base);
}

n4m_status_t n4m_config_set_beta(n4m_config_t* cfg, double beta) {
    SET(beta, isfinite(beta) && beta >= 0);
}

n4m_status_t n4m_config_get_beta(const n4m_config_t* cfg, double* beta) {
    GET(cfg, beta, cfg->options.beta);
}

static n4m_status_t get_labels(const LabelList* lists, n4m_side_t side, const int64_t** labels,
                               int32_t* count) {
    if (!lists || !labels || !count) return N4M_ERR_NULL_POINTER;
    if ((unsigned)side > COL) return N4M_ERR_INVALID_ARGUMENT;
    *labels = lists[side].labels;
    *count = lists[side].count;
    return N4M_OK;
}

n4m_status_t n4m_config_set_noise(n4m_config_t* cfg, n4m_side_t side, const int64_t* labels,
                                  int32_t count) {
    return set_labels(cfg, ROLE_NOISE, side, labels, count);
}

n4m_status_t n4m_config_get_noise(const n4m_config_t* cfg, n4m_side_t side, const int64_t** labels,
                                  int32_t* count) {
    return get_labels(cfg ? cfg->noise : NULL, side, labels, count);
}

n4m_status_t n4m_config_set_drop(n4m_config_t* cfg, n4m_side_t side, const int64_t* labels,
                                 int32_t count) {
    return set_labels(cfg, ROLE_DROPPED, side, labels, count);
}

n4m_status_t n4m_config_get_drop(const n4m_config_t* cfg, n4m_side_t side, const int64_t** labels,
                                 int32_t* count) {
    return get_labels(cfg ? cfg->drop : NULL, side, labels, count);
}
