#include "support/job.h"

#include <stdarg.h>
#include <stdio.h>

#include "support/threads.h"

static const double PROGRESS_SECONDS = 0.02;

void nm_fail(Job* job, n4m_status_t status, const char* format, ...) {
    if (job->status) return;
    job->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(job->message, sizeof job->message, format, arguments);
    va_end(arguments);
}

static bool caller_says_stop(Job* job) {
    if (!job->settings.progress) return false;
    double now = nm_seconds();
    if (now < job->next_progress) return false;
    bool stop = job->next_progress > 0 && job->settings.progress(job->settings.progress_data);
    job->next_progress = now + PROGRESS_SECONDS;
    return stop;
}

bool nm_should_stop(Job* job) {
    if (job->status) return true;
    if ((job->abort && atomic_load(job->abort)) || caller_says_stop(job))
        nm_fail(job, N4M_ERR_CANCELLED, "the progress callback stopped the call");
    return job->status != N4M_OK;
}
