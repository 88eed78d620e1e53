/* Noise and dropped labels, and the table that measures read once they are applied. */
#ifndef NM_ROLES_H
#define NM_ROLES_H

#include "table/table.h"

typedef enum { ROLE_CLUSTER, ROLE_NOISE, ROLE_DROPPED } Role;

typedef struct {
    int32_t count;
    int64_t labels[N4M_MAX_SPECIAL_LABELS];
} LabelSet;

typedef struct {
    LabelSet noise[2], drop[2];
} Roles;

Role nm_role_of(const Roles* roles, int side, int64_t label);

/* Whether swapping the sides changes nothing. */
bool nm_roles_are_symmetric(const Roles* roles);

/* The table to score, which the caller releases. Entries keep their places, though those of noise
 * and dropped labels are emptied. The noise in each cluster becomes one cell with a repeat. */
Table* nm_apply_roles(Job* job, Table* raw, const Roles* roles);

#endif
