/* The kernels that move elements to and from listed places. */
#ifndef LMMC_KERNELS_PICKER_H
#define LMMC_KERNELS_PICKER_H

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

typedef struct {
    void (*gather)(const pieces_t *pieces);
    void (*scatter)(const pieces_t *pieces);
    /* Adds `stride` times each index to its offset. Returns false, with the offsets spoilt, if one
     * is not below `size` after `wrap` has been added to the negative ones. */
    int (*add_offsets)(int64_t *offsets, const int64_t *indices, int64_t count, int64_t size,
                       int64_t wrap, int64_t stride);
    int64_t (*count_true)(const char *mask, int64_t mask_stride, int64_t count);
    /* Lists `first` + i * `stride` for each true i, and gives their number. It may write to all
     * `count` entries. */
    int64_t (*list_true)(int64_t *offsets, const char *mask, int64_t mask_stride, int64_t count,
                         int64_t first, int64_t stride);
} picker_t;

#endif
