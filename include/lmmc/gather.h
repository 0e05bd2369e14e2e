/* Gathering and scattering along one axis, and finding the non-zero elements.
 *
 * `index` holds integers, of which negative ones count from the end. It has the tensor's rank, and
 * is no larger on the other axes. Its element at (i, j) names the tensor's at (index[i, j], j) for
 * axis 0, and at (i, index[i, j]) for axis 1. A 0-d tensor counts as a vector of one element.
 * To move whole rows, expand a vector of indices: that costs no more than indexing by it.
 *
 * The `_into` forms follow the rules in ops.h. */
#ifndef LMMC_GATHER_H
#define LMMC_GATHER_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

/* The named elements, in the index's shape. */
LMMC_API lmmc_status_t lmmc_gather(const lmmc_tensor_t *tensor, int64_t axis,
                                   const lmmc_tensor_t *index, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_gather_into(const lmmc_tensor_t *tensor, int64_t axis,
                                        const lmmc_tensor_t *index, const lmmc_tensor_t *out);

/* The tensor with each named element replaced by, or combined with, the value at the index's own
 * position. `op` is one of the LMMC_OP_SCATTER ids. `values` has the tensor's dtype, and is either
 * 0-d or no smaller than the index. Duplicates take effect in the index's order, and floats
 * round once, at the end. With the tensor as `out`, nothing is copied. */
LMMC_API lmmc_status_t lmmc_scatter(lmmc_op_t op, const lmmc_tensor_t *tensor, int64_t axis,
                                    const lmmc_tensor_t *index, const lmmc_tensor_t *values,
                                    lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_scatter_into(lmmc_op_t op, const lmmc_tensor_t *tensor, int64_t axis,
                                         const lmmc_tensor_t *index, const lmmc_tensor_t *values,
                                         const lmmc_tensor_t *out);

/* An int64 matrix with a row of coordinates for each non-zero element, in row-major order. Each of
 * its columns is contiguous. */
LMMC_API lmmc_status_t lmmc_nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
