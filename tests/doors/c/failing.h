/* An allocator that refuses one request. */
#ifndef FAILING_H
#define FAILING_H

#include <lmmc/memory.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

static atomic_long requests_until_failure;

static inline void *allocate_or_fail(void *context, size_t size) {
    (void)context;
    return requests_until_failure-- == 0 ? NULL : malloc(size);
}

static inline void release_block(void *context, void *block, size_t size) {
    (void)context, (void)size;
    free(block);
}

/* Only the one fails, so a failure that is ignored does not hide behind the next. */
static inline void fail_after(long requests) {
    requests_until_failure = requests;
    lmmc_set_allocator(&(lmmc_allocator_t){.allocate = allocate_or_fail, .release = release_block});
}

/* Whether the failure was reached. */
static inline bool stop_failing(void) {
    lmmc_set_allocator(NULL);
    return requests_until_failure < 0;
}

#endif
