/* The layers of a transformer, for floating tensors. Half types compute in float32 and round once.
 * The `_into` forms are as in ops.h. */
#ifndef LMMC_NN_H
#define LMMC_NN_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* The rows of a matrix of any dtype that the indices name. None may be negative. */
LMMC_API lmmc_status_t lmmc_embedding(const lmmc_tensor_t *indices, const lmmc_tensor_t *weight,
                                      lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_embedding_into(const lmmc_tensor_t *indices,
                                           const lmmc_tensor_t *weight, const lmmc_tensor_t *out);

/* (x - mean) / sqrt(variance + eps) * weight + bias, over the last `axes` axes. The weight and the
 * bias have the shape of those axes, or are null. The result has the dtype of x. */
LMMC_API lmmc_status_t lmmc_layer_norm(const lmmc_tensor_t *x, int64_t axes,
                                       const lmmc_tensor_t *weight, const lmmc_tensor_t *bias,
                                       double eps, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_layer_norm_into(const lmmc_tensor_t *x, int64_t axes,
                                            const lmmc_tensor_t *weight, const lmmc_tensor_t *bias,
                                            double eps, const lmmc_tensor_t *out);

/* x / sqrt(mean(x^2) + eps) * weight, likewise. */
LMMC_API lmmc_status_t lmmc_rms_norm(const lmmc_tensor_t *x, int64_t axes,
                                     const lmmc_tensor_t *weight, double eps, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_rms_norm_into(const lmmc_tensor_t *x, int64_t axes,
                                          const lmmc_tensor_t *weight, double eps,
                                          const lmmc_tensor_t *out);

/* softmax(query key' * scale + mask) value, for shapes (..., L, E), (..., S, E) and (..., S, V).
 * The result is (..., L, V). Earlier axes broadcast, and where the key or the value has fewer heads
 * (on axis -3) than the query, each serves an equal run of the query's.
 *
 * The mask is null, or broadcasts to (..., L, S). A bool one is true where a query sees a key. If
 * `is_causal`, query i sees no key after key i. A query that sees no key gives zeros. */
LMMC_API lmmc_status_t lmmc_attention(const lmmc_tensor_t *query, const lmmc_tensor_t *key,
                                      const lmmc_tensor_t *value, const lmmc_tensor_t *mask,
                                      double scale, int is_causal, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_attention_into(const lmmc_tensor_t *query, const lmmc_tensor_t *key,
                                           const lmmc_tensor_t *value, const lmmc_tensor_t *mask,
                                           double scale, int is_causal, const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
