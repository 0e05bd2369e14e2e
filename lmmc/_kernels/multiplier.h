/* The kernels that multiply matrices. */
#ifndef LMMC_KERNELS_MULTIPLIER_H
#define LMMC_KERNELS_MULTIPLIER_H

#include "tile.h"

enum { PANEL_ROWS = 6, SMALL_MATRIX = 8 };

/* c = a @ b, or c += a @ b, for up to PANEL_ROWS rows. Rows are adjacent elements throughout. */
typedef struct {
    tile_t c, a;
    void *b; /* a series of zero-padded panels, each `depth` by the multiplier's `panel_columns` */
    /* If it has data, the whole panels are not in `b` yet. They are copied from here as they are
     * used, which hides the wait for them. It needs all PANEL_ROWS rows. */
    tile_t unpacked;
    int64_t rows, columns, depth;
    int accumulates;
} panels_t;

typedef struct {
    int64_t panel_columns;
    void (*multiply_panels)(const panels_t *panels);
    /* `count` products of up to SMALL_MATRIX columns, `steps` bytes apart in c, a and b. The rows
     * of `b` and `c` are adjacent elements. */
    void (*multiply_small)(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,
                           int64_t depth, int64_t count, const int64_t *steps);
} multiplier_t;

#endif
