#ifndef NM_OPTIONS_H
#define NM_OPTIONS_H

#include "table/roles.h"

typedef struct {
    n4m_average_t average;
    double base, beta;
    Roles roles;
} Options;

#define EULER 2.718281828459045
#define DEFAULT_OPTIONS {.average = N4M_AVERAGE_GEOMETRIC, .base = EULER, .beta = 1}

#endif
