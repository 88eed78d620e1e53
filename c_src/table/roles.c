#include "table/roles.h"

#include <inttypes.h>
#include <string.h>

#include "support/memory.h"

static int32_t count_below(const LabelSet* set, int64_t label) {
    int32_t low = 0, high = set->count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (set->labels[middle] < label)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool contains(const LabelSet* set, int64_t label) {
    int32_t place = count_below(set, label);
    return place < set->count && set->labels[place] == label;
}

/* The set's labels that lie between the axis's first and last. */
static LabelSet within(const LabelSet* set, const Axis* axis) {
    if (set->count == 0 || axis->length == 0) return (LabelSet){0};
    int64_t lowest = axis_label(axis, 0), highest = axis_label(axis, axis->length - 1);
    int32_t first = count_below(set, lowest);
    int32_t end = highest == INT64_MAX ? set->count : count_below(set, highest + 1);
    return (LabelSet){end - first, set->labels + first};
}

static bool same_labels(const LabelSet* a, const LabelSet* b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->labels, b->labels, (size_t)a->count * sizeof(int64_t)) == 0);
}

Role nm_role_of(const Roles* roles, int side, int64_t label) {
    if (contains(&roles->drop[side], label)) return ROLE_DROPPED;
    return contains(&roles->noise[side], label) ? ROLE_NOISE : ROLE_CLUSTER;
}

bool nm_roles_are_symmetric(const Roles* roles) {
    return same_labels(&roles->noise[ROW], &roles->noise[COL]) &&
           same_labels(&roles->drop[ROW], &roles->drop[COL]);
}

void nm_check_roles(Job* job, const Roles* roles) {
    for (int side = ROW; side <= COL; side++)
        for (int i = 0; roles->drop[side].count && i < roles->noise[side].count; i++)
            if (contains(&roles->drop[side], roles->noise[side].labels[i]))
                nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                        "the label %" PRId64 " is both noise and dropped; choose one",
                        roles->noise[side].labels[i]);
}

static int64_t items_labelled(const Axis* axis, const LabelSet* set) {
    LabelSet near = within(set, axis);
    int64_t items = 0;
    for (int i = 0; i < near.count; i++) {
        int64_t entry = nm_axis_find(axis, near.labels[i]);
        if (entry >= 0) items += axis->size[entry];
    }
    return items;
}

unsigned nm_mark_roles(const Roles* roles, int side, const Axis* axis, uint8_t* role_at) {
    unsigned found = 0;
    for (Role role = ROLE_NOISE; role <= ROLE_DROPPED; role++) {
        LabelSet near = within(role == ROLE_NOISE ? &roles->noise[side] : &roles->drop[side], axis);
        for (int i = 0; i < near.count; i++) {
            int64_t entry = nm_axis_find(axis, near.labels[i]);
            if (entry < 0) continue;
            role_at[entry] = (uint8_t)role;
            found |= 1U << role;
        }
    }
    return found;
}

/* Adds `repeat` singletons to an axis, and returns the entry that stands for them. */
static uint32_t add_singletons(Axis* axis, int64_t repeat) {
    axis->repeat[axis->length - axis->named] = repeat;
    return (uint32_t)axis->length++;
}

/* Each noise cell holds its total until the margins are added up; see finish_noise_cells. */
static int64_t fill_cells(Job* job, const Table* raw, uint8_t* const role_at[2],
                          int64_t* noise_in_column, Table* scored) {
    Axis* axis = scored->axis;
    int64_t count = 0, noise_in_row = 0, noise_in_both = 0;
    for (int64_t k = 0; k < raw->cell_count && !should_stop_at(job, k); k++) {
        Cell cell = raw->cells[k];
        int row = role_at[ROW][cell.at[ROW]], col = role_at[COL][cell.at[COL]];
        if (row == ROLE_CLUSTER && col == ROLE_CLUSTER)
            scored->cells[count++] = cell;
        else if (row == ROLE_CLUSTER && col == ROLE_NOISE)
            noise_in_row += cell.count;
        else if (row == ROLE_NOISE && col == ROLE_CLUSTER)
            noise_in_column[cell.at[COL]] += cell.count;
        else if (row == ROLE_NOISE && col == ROLE_NOISE)
            noise_in_both += cell.count;

        if (noise_in_row &&
            (k + 1 == raw->cell_count || raw->cells[k + 1].at[ROW] != cell.at[ROW])) {
            uint32_t singletons = add_singletons(&axis[COL], noise_in_row);
            scored->cells[count++] = (Cell){{cell.at[ROW], singletons}, noise_in_row};
            noise_in_row = 0;
        }
    }
    for (uint32_t col = 0; noise_in_column && col < axis[COL].named; col++)
        if (noise_in_column[col])
            scored->cells[count++] = (Cell){{add_singletons(&axis[ROW], noise_in_column[col]), col},
                                            noise_in_column[col]};
    if (noise_in_both)
        scored->cells[count++] = (Cell){
            {add_singletons(&axis[ROW], noise_in_both), add_singletons(&axis[COL], noise_in_both)},
            noise_in_both};
    return count;
}

static void finish_noise_cells(Table* scored) {
    for (int64_t k = 0; k < scored->cell_count; k++)
        if (cell_is_noise(scored, scored->cells[k])) scored->cells[k].count = 1;
}

static void copy_labels(Job* job, const Axis* from, Axis* to) {
    to->length = to->named = from->length;
    to->base = from->base;
    to->labels = from->labels ? nm_allocate(job, from->length, sizeof(int64_t)) : NULL;
    if (to->labels) memcpy(to->labels, from->labels, (size_t)from->length * sizeof(int64_t));
}

Table* nm_apply_roles(Job* job, Table* raw, const Roles* roles) {
    nm_check_roles(job, roles);
    if (job->status) return NULL;
    if (roles_are_empty(roles)) return nm_table_retain(raw);
    int64_t extra[2], dropped = 0; /* at most one noise entry per cluster of the other side */
    for (int side = ROW; side <= COL; side++) {
        int64_t noise = items_labelled(&raw->axis[side], &roles->noise[side]);
        extra[side] = MIN(noise, raw->axis[!side].clusters);
        dropped += items_labelled(&raw->axis[side], &roles->drop[side]);
    }
    if (!dropped && !extra[ROW] && !extra[COL]) return nm_table_retain(raw);

    Scratch scratch = {0};
    Table* scored = nm_table_create(job, raw->axis[ROW].length + extra[ROW],
                                    raw->axis[COL].length + extra[COL], raw->cell_count);
    uint8_t* role_at[2] = {NULL, NULL};
    for (int side = ROW; side <= COL && scored; side++) {
        const Axis* axis = &raw->axis[side];
        copy_labels(job, axis, &scored->axis[side]);
        if (extra[side]) scored->axis[side].repeat = nm_allocate(job, extra[side], sizeof(int64_t));
        role_at[side] = nm_scratch_zeroed(job, &scratch, axis->length, 1);
        if (role_at[side]) nm_mark_roles(roles, side, axis, role_at[side]);
    }
    int64_t* noise_in_column =
        extra[ROW] ? nm_scratch_zeroed(job, &scratch, raw->axis[COL].length, sizeof(int64_t))
                   : NULL;
    int64_t count = job->status ? 0 : fill_cells(job, raw, role_at, noise_in_column, scored);
    nm_scratch_free(&scratch);
    scored = nm_table_seal(job, scored, count, raw->cell_count);
    if (scored && table_has_noise(scored)) finish_noise_cells(scored);
    return scored;
}
