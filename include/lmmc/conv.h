/* Convolution and pooling, of signals (N, C, L) or images (N, C, H, W). The axis N may be absent.
 *
 * A list has one entry for each spatial axis, or one for all, or none for the default: a stride and
 * a dilation of 1, and no padding. The `_into` forms are as in ops.h. */
#ifndef LMMC_CONV_H
#define LMMC_CONV_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* As Python's conv1d or conv2d, by the weight's rank. The bias may be null. */
LMMC_API lmmc_status_t lmmc_conv(const lmmc_tensor_t *x, const lmmc_tensor_t *weight,
                                 const lmmc_tensor_t *bias, lmmc_dims_t stride, lmmc_dims_t padding,
                                 lmmc_dims_t dilation, int64_t groups, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_conv_into(const lmmc_tensor_t *x, const lmmc_tensor_t *weight,
                                      const lmmc_tensor_t *bias, lmmc_dims_t stride,
                                      lmmc_dims_t padding, lmmc_dims_t dilation, int64_t groups,
                                      const lmmc_tensor_t *out);

/* The window has one entry for each spatial axis, and is the default stride. An average counts the
 * padding. */
LMMC_API lmmc_status_t lmmc_max_pool(const lmmc_tensor_t *x, lmmc_dims_t window, lmmc_dims_t stride,
                                     lmmc_dims_t padding, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_max_pool_into(const lmmc_tensor_t *x, lmmc_dims_t window,
                                          lmmc_dims_t stride, lmmc_dims_t padding,
                                          const lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_avg_pool(const lmmc_tensor_t *x, lmmc_dims_t window, lmmc_dims_t stride,
                                     lmmc_dims_t padding, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_avg_pool_into(const lmmc_tensor_t *x, lmmc_dims_t window,
                                          lmmc_dims_t stride, lmmc_dims_t padding,
                                          const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
