/* Numbered tasks on threads that live for one call. */
#ifndef NM_PARALLEL_H
#define NM_PARALLEL_H

#include "support/job.h"

enum { MAX_WORKERS = 64 };

/* `job` is the worker's own. Tasks start in order, and `worker` is below the count asked for. */
typedef void (*Task)(Job* job, void* shared, int worker, int64_t task);

/* How many workers to use if each needs `grain` units of work to repay its start. */
int nm_workers(const Job* job, int64_t work, int64_t grain);

/* Runs tasks until one fails; that failure becomes the job's. */
void nm_parallel(Job* job, int workers, int64_t tasks, Task run, void* shared);

/* Lets tasks append to one array in task order, whichever ends first. */
typedef struct {
    _Atomic int64_t turn;
    int64_t size;
} Appender;

/* Where this task's `count` elements go; -1 if the job stops. Every task must ask once. */
int64_t nm_append_in_order(Job* job, Appender* appender, int64_t task, int64_t count);

#endif
