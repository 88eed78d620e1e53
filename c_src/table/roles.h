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

/* The set's labels from `lowest` to `highest`. */
LabelSet nm_labels_between(const LabelSet* set, int64_t lowest, int64_t highest);

/* Fails the job if a label is both noise and dropped. */
void nm_check_roles(Job* job, const Roles* roles);

Role nm_role_of(const Roles* roles, int side, int64_t label);

/* Whether swapping the sides changes nothing. */
bool nm_roles_are_symmetric(const Roles* roles);

/* The table to score, which the caller releases. Entries keep their places, though those of noise
 * and dropped labels are emptied. The noise in each cluster becomes one cell with a repeat. */
Table* nm_apply_roles(Job* job, Table* raw, const Roles* roles);

#endif
