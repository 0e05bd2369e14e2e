/* The kernels that multiply matrices. */
#ifndef LMMC_CPU_MATMUL_MULTIPLIER_H
#define LMMC_CPU_MATMUL_MULTIPLIER_H

#include "_cpu/loop/tile.h"

enum { PANEL_ROWS = 6, TINY_MATRIX = 8 }; /* panels are fastest by multiples of PANEL_ROWS */

/* c = a @ b, or c += a @ b. The rows of `c` are adjacent elements, and `a` may lie in any way. */
typedef struct {
    tile_t c, a;
    /* A series of panels, each `depth` by the multiplier's `panel_columns`. The last is padded
     * with zeros to whole vectors. */
    void *b;
    /* If it has data, the panels are not in `b` yet. They are copied from its rows of adjacent
     * elements as they are first used, which hides the wait for them. */
    tile_t unpacked;
    int64_t rows, columns, depth;
    int accumulates;
} panels_t;

typedef struct {
    int64_t panel_columns;
    void (*multiply_panels)(const panels_t *panels);
    /* `count` products of up to TINY_MATRIX columns, `steps` bytes apart in c, a and b. The rows
     * of `b` and `c` are adjacent elements. */
    void (*multiply_tiny)(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,
                          int64_t depth, int64_t count, const int64_t *steps);
    /* Has vectors along the depth, for columns too few to fill one. It reads `unpacked` and not
     * `b`. The columns of that, and the rows of `a`, are adjacent elements. */
    void (*multiply_dots)(const panels_t *panels);
    int64_t lanes; /* in a vector */
} multiplier_t;

#endif
