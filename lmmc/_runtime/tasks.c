#include "tasks.h"

#include <lmmc/runtime.h>
#include <stdio.h>

#include "pool.h"

static int has_failed(const failure_t *failure) {
    return __atomic_load_n(&failure->status, __ATOMIC_RELAXED) != LMMC_STATUS_OK;
}

/* `errors` is error_count() from before the work. A name goes in front of the message. */
static void record(failure_t *failure, lmmc_status_t status, unsigned errors, const char *name) {
    lmmc_status_t none = LMMC_STATUS_OK;
    if (__atomic_compare_exchange_n(&failure->status, &none, status, 0, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
        snprintf(failure->message, MESSAGE_BYTES, "%s%s%s", name, *name ? ": " : "",
                 error_count() != errors ? lmmc_last_error() : lmmc_status_string(status));
}

void run_loop(const lmmc_kernel_t *kernel, lmmc_dtype_t dtype, void **operands,
              const int64_t *sizes, failure_t *failure) {
    if (has_failed(failure)) return;
    unsigned errors = error_count();
    lmmc_status_t status = kernel->loops[dtype](operands, sizes);
    if (status) record(failure, status, errors, kernel->name);
}

typedef struct {
    lmmc_task_t task;
    void *context;
    failure_t failure;
} job_t;

static void run_piece(void *context, int64_t begin, int64_t end, int slot) {
    job_t *job = context;
    (void)slot;
    if (has_failed(&job->failure)) return;
    unsigned errors = error_count();
    lmmc_status_t status = job->task(job->context, begin, end);
    if (status) record(&job->failure, status, errors, "");
}

lmmc_status_t lmmc_parallel_for(int64_t count, int64_t grain, lmmc_task_t task, void *context) {
    if (task == NULL || count < 0 || count >> 52 || grain < 1)
        return lmmc_private_fail(LMMC_STATUS_INVALID_ARGUMENT, "parallel_for: it needs a task, a "
                                 "count from 0 to 2^52, and a grain of at least 1");
    job_t job;
    job.task = task, job.context = context, job.failure.status = LMMC_STATUS_OK;
    if (count > grain) pool_run(run_piece, &job, count, grain, lmmc_get_num_threads());
    else if (count) run_piece(&job, 0, count, 0);
    return raise_failure(&job.failure);
}
