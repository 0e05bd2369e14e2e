/* The reductions that take a parameter. Axes, `keepdim` and the `_into` forms are as for
 * lmmc_reduce, which gives these with a correction of 1 or an order of 2.
 *
 * The input is floating or complex, and the result is real, of the same precision. */
#ifndef LMMC_STATISTICS_H
#define LMMC_STATISTICS_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* The sum of squared distances from the mean, divided by max(0, count - correction). */
LMMC_API lmmc_status_t lmmc_var(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                int keepdim, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_var_into(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                     int keepdim, const lmmc_tensor_t *out);

/* Its square root. */
LMMC_API lmmc_status_t lmmc_std(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                int keepdim, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_std_into(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                     int keepdim, const lmmc_tensor_t *out);

/* sum(|x|^order)^(1 / order), which overflows or underflows only if the result does. Order 0 counts
 * the non-zero elements, and INFINITY and -INFINITY give the greatest and least |x|. A negative or
 * infinite order has no answer for no elements, which is LMMC_STATUS_EMPTY_INPUT. */
LMMC_API lmmc_status_t lmmc_vector_norm(const lmmc_tensor_t *x, double order, lmmc_dims_t axes,
                                        int keepdim, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_vector_norm_into(const lmmc_tensor_t *x, double order, lmmc_dims_t axes,
                                             int keepdim, const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
