/* A piece of a tensor, as kernels see it. */
#ifndef LMMC_CPU_LOOP_TILE_H
#define LMMC_CPU_LOOP_TILE_H

#include <stdint.h>

/* `rows` by `columns` elements somewhere in memory. Strides are in bytes. */
typedef struct {
    char *data;
    int64_t row_stride, column_stride;
} tile_t;

#define ROW(T, tile, r) ((T *)((tile).data + (r) * (tile).row_stride))

#endif
