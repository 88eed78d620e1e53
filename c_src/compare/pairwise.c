#include "compare/compare.h"
#include "count/narrow.h"
#include "support/parallel.h"

enum {
    ROWS_PER_WORKER = 1 << 17, /* about 0.1 ms of work: what a thread takes to start and end */
    PAIR_OVERHEAD = 1 << 10,   /* the rows that take as long as making and scoring a small table */
};

typedef struct {
    const Labelings* labelings;
    const Options* options;
    const Measure* measure;
    bool mirrored;
    Narrow* narrow;
    double* scores;
} Pairwise;

static void narrow_labeling(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Pairwise* p = shared;
    p->narrow[task] = nm_narrow(job, &p->labelings->columns[task], p->labelings->n);
}

/* Each task takes one reference and two neighbouring predictions. */
static void score_pairs(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Pairwise* p = shared;
    const Labelings* all = p->labelings;
    int64_t per_row = divide_up(all->predictions, 2), i = task / per_row;
    int64_t first = task % per_row * 2, end = MIN(first + 2, all->predictions);
    if (p->mirrored) first = MAX(first, i);
    const Narrow *reference = &p->narrow[i],
                 *predictions = p->narrow + (all->is_square ? 0 : all->references);

    Table* tables[2] = {NULL, NULL};
    if (end - first == 2 && !all->counts.data &&
        nm_suits_cube(reference, &predictions[first], all->n))
        nm_count_cube(job, reference, &predictions[first], all->n, tables);
    for (int64_t j = first; j < end; j++) {
        Table* table = tables[j - first];
        if (!table) table = nm_count_narrow(job, reference, &predictions[j], all->n, &all->counts);
        double score = nm_score_and_release(job, table, p->options, p->measure);
        p->scores[i * all->predictions + j] = score;
        if (p->mirrored) p->scores[j * all->predictions + i] = score;
    }
}

/* One worker passes its threads on to each task, which suits a few long ones. */
static int workers_for(const Job* job, int64_t tasks, int64_t n) {
    double work = MIN((double)tasks * ((double)n + PAIR_OVERHEAD), 0x1p60);
    int workers = nm_workers(job, (int64_t)work, ROWS_PER_WORKER);
    return tasks < workers ? 1 : workers;
}

void nm_pairwise(Job* job, const Labelings* all, const Options* options, const Measure* measure,
                 double* scores) {
    int64_t count = all->references + (all->is_square ? 0 : all->predictions);
    int64_t tasks = all->references * divide_up(all->predictions, 2);
    Pairwise p = {all,
                  options,
                  measure,
                  all->is_square && measure->symmetric && nm_roles_are_symmetric(&options->roles),
                  nm_allocate_zeroed(job, count, sizeof(Narrow)),
                  scores};
    if (!p.narrow) return;
    nm_parallel(job, workers_for(job, count, all->n), count, narrow_labeling, &p);
    nm_parallel(job, workers_for(job, tasks, all->n), tasks, score_pairs, &p);
    for (int64_t i = 0; i < count; i++) nm_narrow_free(&p.narrow[i]);
    nm_free(p.narrow);
}
