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

/* The kernels in use: "baseline", "avx2" or "avx512". */
LMMC_API const char *lmmc_get_isa(void);

LMMC_END_DECLS

#endif
