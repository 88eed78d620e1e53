/* Scoring groups that have been counted. Each group's table goes to the ordinary measures. */
#include "compare/groups.h"

#include <math.h>

enum {
    /* Work is reckoned in items counted, about a nanosecond each. */
    WORK_PER_WORKER = 1 << 17,
    WORK_PER_SCORE = 100,
    TASKS_PER_WORKER = 16, /* evens out groups of unequal size */
    MAX_GROUPS_PER_TASK = 256,
    MIN_GROUPS_FOR_LOG_CACHE = 32, /* fewer do not repay clearing it */
    STACK_BYTES = 1 << 13,         /* the tallies of a small group */
    POLLED_CELLS = 64, /* smaller groups are scored too quickly to repay a look at the clock */
};

void nm_score_row(Job* job, Table* raw, const ScoreSheet* sheet, int64_t row, LogCache* logs) {
    STACK_SCRATCH(scratch, STACK_BYTES);
    Scoring scoring = scoring_open(job, raw, sheet->options);
    scoring.scratch = scratch;
    scoring.logs = logs;
    if (!job->status) {
        sheet->n[row] = scoring.n;
        for (int side = ROW; side <= COL; side++)
            sheet->clusters[side][row] =
                scoring.clusters[side] - axis_noise(&scoring.table->axis[side]);
        for (int i = 0; i < sheet->measure_count; i++)
            sheet->scores[i][row] = nm_score(&scoring, sheet->measures[i]);
    }
    scoring_close(&scoring);
}

int nm_workers_for_groups(const Job* job, const ScoreSheet* sheet, int64_t groups, int64_t size) {
    double work = (double)size + (double)groups * sheet->measure_count * WORK_PER_SCORE;
    int workers = nm_workers(job, (int64_t)MIN(work, 0x1p60), WORK_PER_WORKER);
    return groups < workers ? 1 : workers;
}

/* What a worker keeps from group to group. Each is allocated apart, to share no cache line. */
typedef struct {
    GroupReader reader;
    LogCache* logs;
} Desk;

typedef struct {
    const Grouped* grouped;
    const ScoreSheet* sheet;
    int64_t first_row, groups_per_task;
    bool needs_only_pairs;
    Desk* desks[MAX_WORKERS];
} GroupScoring;

static bool needs_only_pairs(const ScoreSheet* sheet) {
    for (int i = 0; i < sheet->measure_count; i++)
        if (!sheet->measures[i]->of_pairs) return false;
    const LabelSet* noise = sheet->options->roles.noise;
    return noise[ROW].count == 0 && noise[COL].count == 0;
}

/* Spares a Scoring, whose setting up takes as long as the ARI of a small group. */
static void score_pairs(const GroupPairs* found, const ScoreSheet* sheet, int64_t row) {
    Pairs pairs = {wide(found->together),
                   {wide(found->within[ROW]), wide(found->within[COL])},
                   pairs_among(found->n)};
    sheet->n[row] = found->n;
    for (int side = ROW; side <= COL; side++) sheet->clusters[side][row] = found->clusters[side];
    for (int i = 0; i < sheet->measure_count; i++)
        sheet->scores[i][row] = found->n ? sheet->measures[i]->of_pairs(&pairs) : NAN;
}

static Desk* new_desk(Job* job, const GroupScoring* all) {
    Desk* desk = nm_allocate_zeroed(job, 1, sizeof *desk);
    if (!desk) return NULL;
    desk->reader.roles = &all->sheet->options->roles;
    if (!all->needs_only_pairs && all->grouped->group_count >= MIN_GROUPS_FOR_LOG_CACHE)
        desk->logs = nm_allocate_zeroed(job, 1, sizeof *desk->logs);
    return desk;
}

static void free_desk(Desk* desk) {
    if (!desk) return;
    nm_scratch_free(&desk->reader.memory);
    nm_free(desk->logs);
    nm_free(desk);
}

static void score_some_groups(Job* job, void* shared, int worker, int64_t task) {
    GroupScoring* all = shared;
    if (!all->desks[worker]) all->desks[worker] = new_desk(job, all);
    Desk* desk = all->desks[worker];
    int64_t end = MIN((task + 1) * all->groups_per_task, all->grouped->group_count);
    for (int64_t group = task * all->groups_per_task; group < end && !job->status; group++) {
        GroupPairs pairs;
        if (all->needs_only_pairs &&
            nm_read_group_pairs(job, all->grouped, group, &desk->reader, &pairs)) {
            score_pairs(&pairs, all->sheet, all->first_row + group);
            continue;
        }
        Table* table = nm_read_group(job, all->grouped, group, &desk->reader);
        if (!table || (table->cell_count >= POLLED_CELLS && nm_should_stop(job))) return;
        nm_score_row(job, table, all->sheet, all->first_row + group, desk->logs);
    }
}

void nm_score_groups(Job* job, const Grouped* grouped, const ScoreSheet* sheet, int64_t first_row) {
    if (job->status) return;
    int64_t groups = grouped->group_count;
    int workers = nm_workers_for_groups(job, sheet, groups, grouped->most_cells);
    int64_t per_task = MIN(groups / workers / TASKS_PER_WORKER + 1, MAX_GROUPS_PER_TASK);
    GroupScoring all = {grouped, sheet, first_row, per_task, needs_only_pairs(sheet), {NULL}};
    nm_parallel(job, workers, divide_up(groups, per_task), score_some_groups, &all);
    for (int worker = 0; worker < workers; worker++) free_desk(all.desks[worker]);
}
