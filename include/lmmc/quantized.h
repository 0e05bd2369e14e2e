/* Quantized weights: a small code for each, and a scale for each group along the last axis.
 *
 * docs/quantization.md gives the formats, their accuracy and the layout. The `_into` forms follow
 * the rules in ops.h. */
#ifndef LMMC_QUANTIZED_H
#define LMMC_QUANTIZED_H

#include "tensor.h"

LMMC_BEGIN_DECLS

typedef enum lmmc_quantized_format_t LMMC_OPEN_ENUM {
    LMMC_QUANTIZED_INT8 = 1,
    LMMC_QUANTIZED_INT4 = 2,
    LMMC_QUANTIZED_FP8 = 3, /* e4m3 */
    LMMC_QUANTIZED_FP4 = 4  /* e2m1 */
} lmmc_quantized_format_t;

/* To use weights from a file, zero one of these and fill it in. Every function checks it. */
typedef struct lmmc_quantized_t {
    lmmc_tensor_t codes;  /* a contiguous uint8 vector */
    lmmc_tensor_t scales; /* a contiguous uint16 vector: the bits of bfloat16 values */
    lmmc_quantized_format_t format;
    int32_t ndim;
    int64_t dims[LMMC_MAX_RANK]; /* of the weights that were quantized */
    int64_t group_size;
    int64_t transposed;   /* if not zero, this stands for the transpose of that matrix */
    uint64_t reserved[8]; /* must be zero */
} lmmc_quantized_t;

/* `weights` is real floating-point, with at least one axis. */
LMMC_API lmmc_status_t lmmc_quantize(const lmmc_tensor_t *weights, lmmc_quantized_format_t format,
                                     int64_t group_size, lmmc_quantized_t *out);

/* Destroys both tensors. Accepts null, and a zeroed or destroyed struct. */
LMMC_API void lmmc_quantized_destroy(lmmc_quantized_t *weights);

/* Each code times its scale, which float32 holds exactly. */
LMMC_API lmmc_status_t lmmc_dequantize(const lmmc_quantized_t *weights, lmmc_tensor_t *out);

/* input @ transpose(weights) + bias, for a matrix of weights. `bias` is null, 0-d or a vector. */
LMMC_API lmmc_status_t lmmc_quantized_linear(const lmmc_tensor_t *input,
                                             const lmmc_quantized_t *weights,
                                             const lmmc_tensor_t *bias, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_quantized_linear_into(const lmmc_tensor_t *input,
                                                  const lmmc_quantized_t *weights,
                                                  const lmmc_tensor_t *bias,
                                                  const lmmc_tensor_t *out);

/* input @ weights. For few rows it is much slower than `linear`, unless `transposed` is set. */
LMMC_API lmmc_status_t lmmc_quantized_matmul(const lmmc_tensor_t *input,
                                             const lmmc_quantized_t *weights, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_quantized_matmul_into(const lmmc_tensor_t *input,
                                                  const lmmc_quantized_t *weights,
                                                  const lmmc_tensor_t *out);

/* For each index, which may not be negative, that row of the matrix in float32. */
LMMC_API lmmc_status_t lmmc_quantized_embedding(const lmmc_tensor_t *indices,
                                                const lmmc_quantized_t *weights,
                                                lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_quantized_embedding_into(const lmmc_tensor_t *indices,
                                                     const lmmc_quantized_t *weights,
                                                     const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
