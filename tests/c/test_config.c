/* A config keeps valid options, and is not changed by refused ones. */
#include <math.h>

#include "support/handles.h"

typedef struct {
    n4m_status_t (*set)(n4m_config_t*, n4m_side_t, const int64_t*, int32_t);
    n4m_status_t (*get)(const n4m_config_t*, n4m_side_t, const int64_t**, int32_t*);
} Role;

static void check_options(const n4m_config_t* cfg, n4m_average_t average, double base, double beta,
                          int32_t measures) {
    n4m_average_t got_average;
    double got_base, got_beta;
    const char* const* names;
    int32_t count;
    OK(n4m_config_get_average(cfg, &got_average));
    OK(n4m_config_get_base(cfg, &got_base));
    OK(n4m_config_get_beta(cfg, &got_beta));
    OK(n4m_config_get_measures(cfg, &names, &count));
    EQUAL(average, got_average);
    CLOSE(base, got_base);
    CLOSE(beta, got_beta);
    EQUAL(measures, count);
}

static void test_options(n4m_config_t* cfg) {
    check_options(cfg, N4M_AVERAGE_GEOMETRIC, exp(1), 1, n4m_measure_count());
    n4m_config_t* copy;
    OK(n4m_config_set_average(cfg, N4M_AVERAGE_MAX));
    OK(n4m_config_set_base(cfg, 2));
    OK(n4m_config_set_beta(cfg, 0));
    OK(n4m_config_set_measures(cfg, (const char* const[]){"purity", "rand_index", "purity"}, 3));
    INVALID(n4m_config_set_average(cfg, (n4m_average_t)4));
    INVALID(n4m_config_set_average(cfg, (n4m_average_t)-1));
    INVALID(n4m_config_set_base(cfg, 1));
    const double bad[] = {-1, NAN, INFINITY};
    for (int i = 0; i < LENGTH_OF(bad); i++) {
        INVALID(n4m_config_set_base(cfg, bad[i]));
        INVALID(n4m_config_set_beta(cfg, bad[i]));
    }
    INVALID(n4m_config_set_measures(cfg, (const char* const[]){"purity", "nonsense"}, 2));
    INVALID(n4m_config_set_measures(cfg, (const char* const[]){"purity"}, -1));
    NULL_REFUSED(n4m_config_set_measures(cfg, (const char* const[]){"purity", NULL}, 2));
    NULL_REFUSED(n4m_config_set_measures(cfg, NULL, 1));

    OK(n4m_config_clone(cfg, &copy));
    OK(n4m_config_set_measures(cfg, NULL, 0));
    check_options(copy, N4M_AVERAGE_MAX, 2, 0, 2);
    check_options(cfg, N4M_AVERAGE_MAX, 2, 0, 0);
    n4m_config_destroy(copy);
}

static void test_role(n4m_config_t* cfg, Role role, n4m_side_t side) {
    static int64_t given[N4M_MAX_SPECIAL_LABELS + 1];
    const int64_t* labels;
    int32_t count;
    OK(role.get(cfg, side, &labels, &count));
    EQUAL(0, count);
    for (int i = 0; i < LENGTH_OF(given); i++) given[i] = INT64_MAX - i;
    OK(role.set(cfg, side, given, N4M_MAX_SPECIAL_LABELS));
    memset(given, 0, sizeof given);

    INVALID(role.set(cfg, side, given, N4M_MAX_SPECIAL_LABELS + 1));
    INVALID(role.set(cfg, side, given, -1));
    INVALID(role.set(cfg, (n4m_side_t)2, given, 1));
    INVALID(role.get(cfg, (n4m_side_t)-1, &labels, &count));
    NULL_REFUSED(role.set(NULL, side, given, 1));
    NULL_REFUSED(role.set(cfg, side, NULL, 1));
    NULL_REFUSED(role.get(NULL, side, &labels, &count));
    NULL_REFUSED(role.get(cfg, side, NULL, &count));
    NULL_REFUSED(role.get(cfg, side, &labels, NULL));
    EQUAL(0, count);

    OK(role.get(cfg, side, &labels, &count));
    EQUAL(N4M_MAX_SPECIAL_LABELS, count);
    for (int i = 0; i < count; i++) EQUAL(INT64_MAX - i, labels[i]);

    n4m_config_t* copy;
    OK(n4m_config_clone(cfg, &copy));
    OK(role.set(cfg, side, labels + 1, 2)); /* the config's own array */
    OK(role.get(cfg, side, &labels, &count));
    CHECK(count == 2 && labels[0] == INT64_MAX - 1 && labels[1] == INT64_MAX - 2);
    OK(role.get(copy, side, &labels, &count));
    CHECK(count == N4M_MAX_SPECIAL_LABELS && labels[0] == INT64_MAX);
    n4m_config_destroy(copy);
}

static void test_null_pointers(n4m_config_t* cfg) {
    n4m_config_t* copy = cfg;
    NULL_REFUSED(n4m_config_create(NULL));
    NULL_REFUSED(n4m_config_clone(cfg, NULL));
    NULL_REFUSED(n4m_config_clone(NULL, &copy));
    CHECK(!copy);
    n4m_config_destroy(NULL);

#define OPTION(name, type, value)                                                                  \
    NULL_REFUSED(n4m_config_set_##name(NULL, value));                                              \
    NULL_REFUSED(n4m_config_get_##name(NULL, &(type){0}));                                         \
    NULL_REFUSED(n4m_config_get_##name(cfg, NULL))
    OPTION(average, n4m_average_t, N4M_AVERAGE_MIN);
    OPTION(base, double, 2);
    OPTION(beta, double, 2);

    const char* const* names = NULL;
    int32_t count = -1;
    NULL_REFUSED(n4m_config_set_measures(NULL, NULL, 0));
    NULL_REFUSED(n4m_config_get_measures(NULL, &names, &count));
    NULL_REFUSED(n4m_config_get_measures(cfg, NULL, &count));
    NULL_REFUSED(n4m_config_get_measures(cfg, &names, NULL));
    CHECK(!names && count == -1);
}

int main(void) {
    const Role roles[] = {{n4m_config_set_noise, n4m_config_get_noise},
                          {n4m_config_set_drop, n4m_config_get_drop}};
    n4m_config_t* cfg = new_config();
    test_options(cfg);
    for (int i = 0; i < LENGTH_OF(roles); i++) {
        test_role(cfg, roles[i], N4M_SIDE_REFERENCE);
        test_role(cfg, roles[i], N4M_SIDE_PREDICTED);
    }
    test_null_pointers(cfg);
    n4m_config_destroy(cfg);
    return 0;
}
