/* Your own loops as an op, with any rank and strides, broadcasting, promotion and threads. */
#ifndef LMMC_KERNEL_H
#define LMMC_KERNEL_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* `operands` has the inputs and then the result, each row-major, without gaps, and in the loop's
 * dtype. The loop must fill the result and write nothing else. It runs on any thread, and may be
 * skipped or repeated, so it must depend on its arguments alone. `sizes` has the signature's sizes,
 * each once, in the order in which they first appear. If there are none, the operands are runs of
 * sizes[0] elements. */
typedef lmmc_status_t (*lmmc_loop_t)(void **operands, const int64_t *sizes);

/* The signature names the last axes of one to four inputs and of the result, as in "(n),()->(n)" or
 * "(m,3),(3)->(m)". Earlier axes broadcast. An operand has at most 4 such axes, and a signature at
 * most 8 sizes. */
typedef struct lmmc_kernel_t {
    const char *name;
    const char *signature;
    lmmc_loop_t loops[32]; /* by dtype, and null where there is none */
    uint64_t reserved[4];
} lmmc_kernel_t;

/* It takes the narrowest loop whose dtype holds the inputs' promoted one. The result has that
 * loop's dtype, except that half types keep theirs. If no operand has more than one named axis,
 * `axis` says where that is; otherwise it must be -1. The `_into` form is as in ops.h. */
LMMC_API lmmc_status_t lmmc_kernel_run(const lmmc_kernel_t *kernel,
                                       const lmmc_tensor_t *const *inputs, int count, int64_t axis,
                                       lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_kernel_run_into(const lmmc_kernel_t *kernel,
                                            const lmmc_tensor_t *const *inputs, int count,
                                            int64_t axis, const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
