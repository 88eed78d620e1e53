/* Noise and dropped labels, and the table that measures read once they are applied. */
#ifndef NM_ROLES_H
#define NM_ROLES_H

#include "table/table.h"

typedef enum { ROLE_CLUSTER, ROLE_NOISE, ROLE_DROPPED } Role;

/* Distinct labels in rising order. The config owns them. */
typedef struct {
    int32_t count;
    const int64_t* labels;
} LabelSet;

typedef struct {
    LabelSet noise[2], drop[2];
} Roles;

static inline bool roles_are_empty(const Roles* roles) {
    return !(roles->noise[ROW].count | roles->noise[COL].count | roles->drop[ROW].count |
             roles->drop[COL].count);
}

/* Fails the job if a label is both noise and dropped. */
void nm_check_roles(Job* job, const Roles* roles);

Role nm_role_of(const Roles* roles, int side, int64_t label);

/* Sets role_at[i] for each entry of the axis that is noise or dropped; its sizes are not read.
 * Returns the roles found, as bits 1 << role. */
unsigned nm_mark_roles(const Roles* roles, int side, const Axis* axis, uint8_t* role_at);

/* Whether swapping the sides changes nothing. */
bool nm_roles_are_symmetric(const Roles* roles);

/* The table to score, which the caller releases. Entries keep their places, though those of noise
 * and dropped labels are emptied. The noise in each cluster becomes one cell with a repeat. */
Table* nm_apply_roles(Job* job, Table* raw, const Roles* roles);

#endif
