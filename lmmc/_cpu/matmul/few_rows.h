/* The kernels for a few rows times a large matrix, which they read once and where it lies. */
#ifndef LMMC_CPU_MATMUL_FEW_ROWS_H
#define LMMC_CPU_MATMUL_FEW_ROWS_H

#include <lmmc/dtype.h>

#include "_cpu/loop/tile.h"

enum { FEW_ROWS_LEAST = 64 }; /* the least depth, and the step in columns */

/* totals = a @ b. An element's bits depend on neither the other rows nor the other columns. */
typedef struct {
    double *totals;     /* dense, `rows` by `columns` */
    tile_t a;           /* float32, with adjacent elements in each row */
    tile_t b;           /* with adjacent elements along either axis */
    lmmc_dtype_t dtype; /* of b: float32, bfloat16 or float16 */
    int64_t rows, depth;
    int64_t columns; /* a multiple of FEW_ROWS_LEAST */
} few_rows_t;

#endif
