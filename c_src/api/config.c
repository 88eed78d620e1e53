#include <math.h>

#include "api/api.h"

#define MEASURE_NAME(name, symmetric) #name,
static const n4m_config_t DEFAULTS = {
    DEFAULT_OPTIONS, MEASURE_COUNT, {PAIR_MEASURES(MEASURE_NAME) TABLE_MEASURES(MEASURE_NAME)}};

const n4m_config_t* nm_config_or_default(const n4m_config_t* cfg) { return cfg ? cfg : &DEFAULTS; }

static n4m_status_t copy_config(const n4m_config_t* cfg, n4m_config_t** copy) {
    if (copy) *copy = cfg ? nm_new_handle(cfg, sizeof *cfg) : NULL;
    return !cfg || !copy ? N4M_ERR_NULL_POINTER : *copy ? N4M_OK : N4M_ERR_OUT_OF_MEMORY;
}

n4m_status_t n4m_config_create(n4m_config_t** cfg) { return copy_config(&DEFAULTS, cfg); }

n4m_status_t n4m_config_clone(const n4m_config_t* cfg, n4m_config_t** copy) {
    return copy_config(cfg, copy);
}

void n4m_config_destroy(n4m_config_t* cfg) { nm_free(cfg); }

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

static n4m_status_t set_labels(LabelSet* sets, n4m_side_t side, const int64_t* labels,
                               int32_t count) {
    if (!sets || (!labels && count > 0)) return N4M_ERR_NULL_POINTER;
    if ((unsigned)side > COL || count < 0 || count > N4M_MAX_SPECIAL_LABELS)
        return N4M_ERR_INVALID_ARGUMENT;
    sets[side].count = count;
    for (int32_t i = 0; i < count; i++) sets[side].labels[i] = labels[i];
    return N4M_OK;
}

static n4m_status_t get_labels(const LabelSet* sets, n4m_side_t side, const int64_t** labels,
                               int32_t* count) {
    if (!sets || !labels || !count) return N4M_ERR_NULL_POINTER;
    if ((unsigned)side > COL) return N4M_ERR_INVALID_ARGUMENT;
    *labels = sets[side].labels;
    *count = sets[side].count;
    return N4M_OK;
}

n4m_status_t n4m_config_set_noise(n4m_config_t* cfg, n4m_side_t side, const int64_t* labels,
                                  int32_t count) {
    return set_labels(cfg ? cfg->options.roles.noise : NULL, side, labels, count);
}

n4m_status_t n4m_config_get_noise(const n4m_config_t* cfg, n4m_side_t side, const int64_t** labels,
                                  int32_t* count) {
    return get_labels(cfg ? cfg->options.roles.noise : NULL, side, labels, count);
}

n4m_status_t n4m_config_set_drop(n4m_config_t* cfg, n4m_side_t side, const int64_t* labels,
                                 int32_t count) {
    return set_labels(cfg ? cfg->options.roles.drop : NULL, side, labels, count);
}

n4m_status_t n4m_config_get_drop(const n4m_config_t* cfg, n4m_side_t side, const int64_t** labels,
                                 int32_t* count) {
    return get_labels(cfg ? cfg->options.roles.drop : NULL, side, labels, count);
}
