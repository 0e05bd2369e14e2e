/* Views: other arrangements of the same memory.
 *
 * Each gives a borrowed descriptor, valid while the storage lives, at no allocation and no atomic.
 * `out` may be `tensor`, which then keeps its ownership. Negative axes count from the end. */
#ifndef LMMC_VIEW_H
#define LMMC_VIEW_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* The same arrangement again. Retain it for a second owner. */
LMMC_API lmmc_status_t lmmc_tensor_alias(const lmmc_tensor_t *tensor, lmmc_tensor_t *out);

/* One size may be -1. Gives LMMC_STATUS_NEEDS_COPY when no strides can describe the result. */
LMMC_API lmmc_status_t lmmc_tensor_reshape(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                           lmmc_tensor_t *out);

LMMC_API lmmc_status_t lmmc_tensor_permute(const lmmc_tensor_t *tensor, lmmc_dims_t axes,
                                           lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_transpose(const lmmc_tensor_t *tensor, int64_t axis0,
                                             int64_t axis1, lmmc_tensor_t *out);

/* Python's start:stop:step, clamped the same way, so INT64_MIN and INT64_MAX leave an end open. */
LMMC_API lmmc_status_t lmmc_tensor_slice(const lmmc_tensor_t *tensor, int64_t axis, int64_t start,
                                         int64_t stop, int64_t step, lmmc_tensor_t *out);

/* Fixes one axis at `index` and drops it. */
LMMC_API lmmc_status_t lmmc_tensor_select(const lmmc_tensor_t *tensor, int64_t axis, int64_t index,
                                          lmmc_tensor_t *out);

/* The same two, returned by value. In Cython's `prange`, only a variable that is assigned is
 * private to its thread. After a failure the view is invalid, and its `data` is null. */
LMMC_API lmmc_tensor_t lmmc_tensor_sliced(const lmmc_tensor_t *tensor, int64_t axis, int64_t start,
                                          int64_t stop, int64_t step);
LMMC_API lmmc_tensor_t lmmc_tensor_selected(const lmmc_tensor_t *tensor, int64_t axis,
                                            int64_t index);

/* Broadcasts to `dims`, where -1 keeps a size. */
LMMC_API lmmc_status_t lmmc_tensor_expand(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                          lmmc_tensor_t *out);

/* Drops those of `axes` that have size 1. An empty list means all axes. */
LMMC_API lmmc_status_t lmmc_tensor_squeeze(const lmmc_tensor_t *tensor, lmmc_dims_t axes,
                                           lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_unsqueeze(const lmmc_tensor_t *tensor, int64_t axis,
                                             lmmc_tensor_t *out);

/* The same bytes as another dtype. If the sizes differ, the last axis must be contiguous, and
 * shrinks or grows to match. */
LMMC_API lmmc_status_t lmmc_tensor_reinterpret(const lmmc_tensor_t *tensor, lmmc_dtype_t dtype,
                                               lmmc_tensor_t *out);

/* Any sizes and strides, starting `offset` elements from `tensor->data`. The view must lie inside
 * the storage or, for wrapped memory, between the first and last address of `tensor`. */
LMMC_API lmmc_status_t lmmc_tensor_as_strided(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                              lmmc_dims_t strides, int64_t offset,
                                              lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
