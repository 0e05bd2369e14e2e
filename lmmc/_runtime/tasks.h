/* Users' code on the pool, where a failure must reach the thread that waits. */
#ifndef LMMC_TASKS_H
#define LMMC_TASKS_H

#include <lmmc/kernel.h>

#include "error.h"

/* The first failure of any thread. `status` starts as LMMC_STATUS_OK. */
typedef struct {
    lmmc_status_t status;
    char message[MESSAGE_BYTES];
} failure_t;

/* Runs a kernel's loop, unless some thread has failed. */
void run_loop(const lmmc_kernel_t *kernel, lmmc_dtype_t dtype, void **operands,
              const int64_t *sizes, failure_t *failure);

/* Makes it this thread's, once the others have finished. */
static inline lmmc_status_t raise_failure(const failure_t *failure) {
    return failure->status ? lmmc_set_error(failure->status, failure->message) : LMMC_STATUS_OK;
}

#endif
