/* Where tensors' memory comes from. */
#ifndef LMMC_MEMORY_H
#define LMMC_MEMORY_H

#include "status.h"

LMMC_BEGIN_DECLS

/* `allocate` returns memory aligned as malloc's is, or null. Both may run on any thread. */
typedef struct lmmc_allocator_t {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block, size_t size);
    void *context;
    uint64_t reserved[5]; /* must be zero */
} lmmc_allocator_t;

typedef struct lmmc_memory_stats_t {
    int64_t live_bytes;   /* held by tensors and running ops, with headers and padding */
    int64_t cached_bytes; /* freed blocks kept for reuse */
    int64_t reserved[6];
} lmmc_memory_stats_t;

/* Copies the struct and uses it for later allocations, which then bypass the cache. Null restores
 * malloc. Each block goes back to the allocator that it came from. */
LMMC_API lmmc_status_t lmmc_set_allocator(const lmmc_allocator_t *allocator);

LMMC_API lmmc_status_t lmmc_memory_stats(lmmc_memory_stats_t *out);

/* Frees the cached blocks. */
LMMC_API void lmmc_empty_cache(void);

LMMC_END_DECLS

#endif
