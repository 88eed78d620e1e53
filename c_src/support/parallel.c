#include "support/parallel.h"

#include "support/memory.h"
#include "support/threads.h"

typedef struct {
    Task run;
    void* shared;
    int64_t tasks;
    _Atomic int64_t next_task;
    atomic_int first_failed; /* a worker's number plus 1 */
    atomic_int finished;
} Team;

typedef struct {
    Team* team;
    int number;
    Job job;
    Thread thread;
} Worker;

int nm_workers(const Job* job, int64_t work, int64_t grain) {
    if (work < 2 * grain) return 1;
    int64_t threads = job->settings.threads;
    if (threads <= 0) threads = nm_default_threads(job->settings.cpu_quota);
    return (int)MIN(MIN(threads, MAX_WORKERS), work / grain);
}

static void report_failure(Worker* worker) {
    int none = 0;
    atomic_compare_exchange_strong(&worker->team->first_failed, &none, worker->number + 1);
}

static void work(void* argument) {
    Worker* worker = argument;
    Team* team = worker->team;
    while (!nm_should_stop(&worker->job)) {
        int64_t task = atomic_fetch_add(&team->next_task, 1);
        if (task >= team->tasks) break;
        team->run(&worker->job, team->shared, worker->number, task);
    }
    if (worker->job.status) report_failure(worker);
    atomic_fetch_add(&team->finished, 1);
}

static void run_team(Job* job, Team* team, Worker* workers, int count) {
    for (int i = 0; i < count; i++) {
        workers[i] = (Worker){team, i, .thread = {.run = work, .argument = &workers[i]}};
        job_start(&workers[i].job, (Settings){.threads = 1, .isa = job->settings.isa});
        workers[i].job.abort = &team->first_failed;
    }
    /* Worker 0 is the calling thread, the only one that may run the callback. */
    Job* own = &workers[0].job;
    own->settings.progress = job->settings.progress;
    own->settings.progress_data = job->settings.progress_data;
    own->next_progress = job->next_progress;

    int started = 1;
    while (started < count && nm_thread_start(&workers[started].thread)) started++;
    work(&workers[0]);
    for (long attempt = 0; atomic_load(&team->finished) < started; attempt++) {
        if (nm_should_stop(own)) report_failure(&workers[0]);
        nm_thread_pause(attempt);
    }
    for (int i = 1; i < started; i++) nm_thread_join(&workers[i].thread);

    job->next_progress = own->next_progress;
    int failed = atomic_load(&team->first_failed);
    if (failed) nm_fail(job, workers[failed - 1].job.status, "%s", workers[failed - 1].job.message);
}

void nm_parallel(Job* job, int workers, int64_t tasks, Task run, void* shared) {
    if (workers == 1 || tasks <= 1) {
        for (int64_t task = 0; task < tasks && !job->status; task++)
            if (task == 0 || !nm_should_stop(job)) run(job, shared, 0, task);
        return;
    }
    Team team = {.run = run, .shared = shared, .tasks = tasks};
    Worker* members = nm_allocate(job, workers, sizeof *members);
    if (members) run_team(job, &team, members, (int)MIN(workers, tasks));
    nm_free(members);
}

int64_t nm_append_in_order(Job* job, Appender* appender, int64_t task, int64_t count) {
    for (long attempt = 0; atomic_load(&appender->turn) != task; attempt++) {
        if (nm_should_stop(job)) return -1;
        nm_thread_pause(attempt);
    }
    int64_t start = appender->size;
    appender->size += count;
    atomic_store(&appender->turn, task + 1);
    return start;
}
