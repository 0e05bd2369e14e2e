/* Contraction over any axes. */
#ifndef LMMC_CONTRACT_H
#define LMMC_CONTRACT_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

/* The sum of products over pairs of axes, `axes_a[i]` of `a` with `axes_b[i]` of `b`, without
 * conjugation. The result has the other axes of `a`, then those of `b`: no pairs give the outer
 * product. A pair's sizes must be equal, or one of them 1. Negative axes count from the end.
 *
 * An operand is copied only when its strides do not merge into those of matrices. The two forms
 * follow the rules of ops.h. */
LMMC_API lmmc_status_t lmmc_contract(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                     lmmc_dims_t axes_a, lmmc_dims_t axes_b, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_contract_into(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                          lmmc_dims_t axes_a, lmmc_dims_t axes_b,
                                          const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
