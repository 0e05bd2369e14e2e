/* Joining one or more tensors, of any dtypes, which promote.
 *
 * The `_into` forms follow the rules in ops.h. */
#ifndef LMMC_JOIN_H
#define LMMC_JOIN_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* End to end along an axis. Their other sizes match, except that a tensor of shape (0) fits any. */
LMMC_API lmmc_status_t lmmc_concatenate(const lmmc_tensor_t *const *tensors, int64_t count,
                                        int64_t axis, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_concatenate_into(const lmmc_tensor_t *const *tensors, int64_t count,
                                             int64_t axis, const lmmc_tensor_t *out);

/* Along a new axis, which is `axis` of the result. They have one shape. */
LMMC_API lmmc_status_t lmmc_stack(const lmmc_tensor_t *const *tensors, int64_t count, int64_t axis,
                                  lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_stack_into(const lmmc_tensor_t *const *tensors, int64_t count,
                                       int64_t axis, const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
