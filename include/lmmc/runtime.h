/* Threads and instruction sets. */
#ifndef LMMC_RUNTIME_H
#define LMMC_RUNTIME_H

#include "status.h"

LMMC_BEGIN_DECLS

/* Both are optional. `init` reports an LMMC_ISA that this CPU cannot honour, which is otherwise
 * ignored. `deinit` stops the workers and empties the cache; the library stays usable. */
LMMC_API lmmc_status_t lmmc_init(void);
LMMC_API lmmc_status_t lmmc_deinit(void);

/* How many threads one op may use, counting the caller's: 1 to 256. Results do not depend on it. */
LMMC_API int lmmc_get_num_threads(void);
LMMC_API lmmc_status_t lmmc_set_num_threads(int count);

/* Does items `begin` to `end` - 1. It may call any function but lmmc_deinit. */
typedef lmmc_status_t (*lmmc_task_t)(void *context, int64_t begin, int64_t end);

/* Shares `count` items among lmmc's threads, and waits. `grain` is how many repay handing them to
 * another thread. Once a task fails no more start, and its status and message are the caller's. */
LMMC_API lmmc_status_t lmmc_parallel_for(int64_t count, int64_t grain, lmmc_task_t task,
                                         void *context);

/* The kernels in use: "baseline", "avx2" or "avx512". */
LMMC_API const char *lmmc_get_isa(void);

LMMC_END_DECLS

#endif
