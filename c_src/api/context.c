#include <stdio.h>
#include <string.h>

#include "api/api.h"

n4m_status_t nm_finish(n4m_context_t* ctx, const Job* job) {
    if (ctx && job->status) (void)snprintf(ctx->error, sizeof ctx->error, "%s", job->message);
    return job->status;
}

void* nm_new_handle(const void* initial, size_t size) {
    Job job;
    job_start(&job, (Settings){0});
    void* handle = nm_allocate(&job, 1, size);
    return handle ? memcpy(handle, initial, size) : NULL;
}

static bool is_available(n4m_backend_t backend) {
    return (unsigned)backend <= N4M_BACKEND_NATIVE_CPU;
}

static const char* backend_name(n4m_backend_t backend) {
    static const char* const names[] = {"auto",   "reference_cpu", "native_cpu", "blas",
                                        "openmp", "cuda",          "opencl",     "metal"};
    return (unsigned)backend < LENGTH_OF(names) ? names[backend] : "unknown_backend";
}

int n4m_backend_is_available(n4m_backend_t backend) { return is_available(backend); }

const char* n4m_backend_to_string(n4m_backend_t backend) { return backend_name(backend); }

n4m_status_t n4m_context_create(n4m_context_t** ctx) {
    if (!ctx) return N4M_ERR_NULL_POINTER;
    *ctx = nm_new_handle(&(n4m_context_t){.settings.isa = nm_best_isa()}, sizeof **ctx);
    if (*ctx) (*ctx)->settings.cpu_quota = &(*ctx)->cpu_quota;
    return *ctx ? N4M_OK : N4M_ERR_OUT_OF_MEMORY;
}

void n4m_context_destroy(n4m_context_t* ctx) { nm_free(ctx); }

const char* n4m_context_last_error(const n4m_context_t* ctx) { return ctx ? ctx->error : ""; }

void n4m_context_clear_error(n4m_context_t* ctx) {
    if (ctx) ctx->error[0] = '\0';
}

n4m_status_t n4m_context_set_num_threads(n4m_context_t* ctx, int32_t threads) {
    if (!ctx) return N4M_ERR_NULL_POINTER;
    ctx->settings.threads = threads;
    return N4M_OK;
}

n4m_status_t n4m_context_get_num_threads(const n4m_context_t* ctx, int32_t* threads) {
    GET(ctx, threads, ctx->settings.threads);
}

n4m_status_t n4m_context_set_seed(n4m_context_t* ctx, uint64_t seed) {
    if (!ctx) return N4M_ERR_NULL_POINTER;
    ctx->seed = seed;
    return N4M_OK;
}

n4m_status_t n4m_context_get_seed(const n4m_context_t* ctx, uint64_t* seed) {
    GET(ctx, seed, ctx->seed);
}

n4m_status_t n4m_context_set_user_data(n4m_context_t* ctx, void* data) {
    if (!ctx) return N4M_ERR_NULL_POINTER;
    ctx->user_data = data;
    return N4M_OK;
}

void* n4m_context_get_user_data(const n4m_context_t* ctx) { return ctx ? ctx->user_data : NULL; }

n4m_status_t n4m_context_set_backend(n4m_context_t* ctx, n4m_backend_t backend) {
    START(ctx);
    if ((unsigned)backend > N4M_BACKEND_METAL)
        nm_fail(&job, N4M_ERR_INVALID_ARGUMENT, "unknown backend %d", (int)backend);
    if (!is_available(backend))
        nm_fail(&job, N4M_ERR_BACKEND_UNAVAILABLE, "this library has no %s backend",
                backend_name(backend));
    if (!job.status) {
        ctx->backend = backend;
        ctx->settings.isa = backend == N4M_BACKEND_REFERENCE_CPU ? ISA_BASELINE : nm_best_isa();
    }
    return nm_finish(ctx, &job);
}

n4m_status_t n4m_context_get_backend(const n4m_context_t* ctx, n4m_backend_t* backend) {
    GET(ctx, backend, ctx->backend);
}

n4m_status_t n4m_context_set_progress(n4m_context_t* ctx, n4m_progress_fn progress, void* data) {
    if (!ctx) return N4M_ERR_NULL_POINTER;
    ctx->settings.progress = progress;
    ctx->settings.progress_data = data;
    return N4M_OK;
}
