/* The thread pool. */
#ifndef LMMC_POOL_H
#define LMMC_POOL_H

#include <stdint.h>

/* Does items `begin` to `end` - 1. No two threads of one run have the same `slot`. */
typedef void (*pool_task_t)(void *context, int64_t begin, int64_t end, int slot);

/* Does `count` items, in pieces of about `grain`, on the caller and at most `threads` - 1 workers.
 * It cannot fail: a caller that finds the pool taken, or cannot start a worker, works alone. */
void pool_run(pool_task_t task, void *context, int64_t count, int64_t grain, int threads);

/* Waits for the run in progress and ends the workers. A later run starts new ones. */
void pool_stop(void);

#endif
