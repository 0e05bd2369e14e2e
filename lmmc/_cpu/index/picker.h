/* The kernels that move elements to and from listed places. */
#ifndef LMMC_CPU_INDEX_PICKER_H
#define LMMC_CPU_INDEX_PICKER_H

#include <stdint.h>

/* `count` pieces of `bytes` each. On one side they are `step` apart, and on the other at `offsets`
 * from `base`. They move in order. */
typedef struct {
    char *even;
    int64_t step;
    char *base;
    const int64_t *offsets;
    int64_t count, bytes;
} pieces_t;

typedef void (*mover_t)(const pieces_t *pieces);

typedef struct {
    mover_t gather, scatter;
    /* Each offset is its start, which may be the offset itself, plus `stride` times its index.
     * Returns false, with the offsets spoilt, if an index is not below `size` after `wrap` has been
     * added to the negative ones. */
    int (*add_offsets)(int64_t *offsets, const int64_t *starts, const int64_t *indices,
                       int64_t count, int64_t size, int64_t wrap, int64_t stride);
    /* Where the first index lies that is below `lowest` or not below `size`, or else `count`. */
    int64_t (*first_outside)(const int64_t *indices, int64_t count, int64_t lowest, int64_t size);
    int64_t (*count_true)(const char *mask, int64_t mask_stride, int64_t count);
    /* Lists `first` + i * `stride` for each true i, and gives their number. It may write to all
     * `count` entries. */
    int64_t (*list_true)(int64_t *offsets, const char *mask, int64_t mask_stride, int64_t count,
                         int64_t first, int64_t stride);
} picker_t;

#endif
