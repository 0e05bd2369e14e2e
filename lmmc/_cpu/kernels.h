/* What the engine sees of the kernels: one table per instruction set. */
#ifndef LMMC_CPU_KERNELS_H
#define LMMC_CPU_KERNELS_H

#include <lmmc/dtype.h>

#include "_core/ops/facts.h"
#include "_cpu/conv/kernels.h"
#include "_cpu/elementwise/formula.h"
#include "_cpu/index/gatherer.h"
#include "_cpu/index/picker.h"
#include "_cpu/matmul/few_rows.h"
#include "_cpu/matmul/multiplier.h"
#include "_cpu/nn/kernels.h"
#include "_cpu/quantized/kernels.h"
#include "_cpu/reduce/reducer.h"
#include "_cpu/scan/scanner.h"
#include "_cpu/sort/kernels.h"
#include "_cpu/sparse/kernels.h"
#include "_runtime/isa.h"

/* `count` adjacent elements of each operand. `out` may be exactly one of the inputs. */
typedef void (*loop_t)(void *out, const void *const *in, int64_t count);

enum { COMPARES_TO_NUMBER = -1 }; /* gives 0 or 1 in the dtype of its inputs */

typedef struct kernels {
    loop_t loops[OP_COUNT][DTYPE_COUNT];
    loop_t mixed_sign_loops[OP_COUNT][2]; /* uint64 with int64, then int64 with uint64 */
    /* A loop that spares some staging, or null. `variant` is COMPARES_TO_NUMBER, or has a bit for
     * each input of which it reads just one value. `dtype` is that of its output. */
    loop_t (*variant_loop)(lmmc_op_t op, lmmc_dtype_t dtype, int variant);
    /* A loop that reads and writes a half type itself, or null. `shared` is 0, or the bit of an
     * input that is one float32. */
    loop_t (*half_loop)(lmmc_op_t op, lmmc_dtype_t dtype, int shared);
    const reducer_t *reducers[OP_COUNT][DTYPE_COUNT];
    const multiplier_t *multipliers[DTYPE_COUNT];
    void (*multiply_few_rows)(const few_rows_t *product);
    formula_t formulas[DTYPE_COUNT];
    const picker_t *picker;
    const scanner_t *scanner;
    const gatherer_t *gatherer;
    const orderer_t *orderer;
    const layer_kernels_t *layer;
    const window_kernels_t *window;
    const quantized_kernels_t *quantized;
    const sparse_kernels_t *sparse[DTYPE_COUNT];
    /* Adjacent elements. The two sides do not overlap. */
    void (*cast)(void *to, lmmc_dtype_t to_dtype, const void *from, lmmc_dtype_t from_dtype,
                 int64_t count);
    void (*copy_tile)(tile_t to, tile_t from, int64_t rows, int64_t columns, int64_t size);
    const struct factorer *factorers[DTYPE_COUNT];
    const struct fft_table *fft_tables[DTYPE_COUNT]; /* by the real dtype */
} kernels_t;

#endif
