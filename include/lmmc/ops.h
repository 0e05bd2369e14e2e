/* Computation, with broadcasting and promotion.
 *
 * The plain forms allocate a row-major result. The `_into` forms write to an existing tensor of the
 * result's shape, which may be an input or overlap one: a write acts as if all inputs were read
 * first. Its dtype may differ, but not by a lower kind (complex, float, integer, bool). */
#ifndef LMMC_OPS_H
#define LMMC_OPS_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_API lmmc_status_t lmmc_unary(lmmc_op_t op, const lmmc_tensor_t *x, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_unary_into(lmmc_op_t op, const lmmc_tensor_t *x,
                                       const lmmc_tensor_t *out);

LMMC_API lmmc_status_t lmmc_binary(lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                   lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_binary_into(lmmc_op_t op, const lmmc_tensor_t *a,
                                        const lmmc_tensor_t *b, const lmmc_tensor_t *out);

/* A binary op with a plain number, second or first. As in Python, a floating x keeps its dtype. So
 * does an integer x, if the number is whole and has at most 64 bits. */
LMMC_API lmmc_status_t lmmc_binary_number(lmmc_op_t op, const lmmc_tensor_t *x, double number,
                                          lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_binary_number_into(lmmc_op_t op, const lmmc_tensor_t *x, double number,
                                               const lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_number_binary(lmmc_op_t op, double number, const lmmc_tensor_t *x,
                                          lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_number_binary_into(lmmc_op_t op, double number, const lmmc_tensor_t *x,
                                               const lmmc_tensor_t *out);

LMMC_API lmmc_status_t lmmc_ternary(lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                    const lmmc_tensor_t *c, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_ternary_into(lmmc_op_t op, const lmmc_tensor_t *a,
                                         const lmmc_tensor_t *b, const lmmc_tensor_t *c,
                                         const lmmc_tensor_t *out);

/* Any elementwise op, such as one of four inputs. `count` must be the number that it takes. */
LMMC_API lmmc_status_t lmmc_elementwise(lmmc_op_t op, const lmmc_tensor_t *const *inputs, int count,
                                        lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_elementwise_into(lmmc_op_t op, const lmmc_tensor_t *const *inputs,
                                             int count, const lmmc_tensor_t *out);

/* An empty list of axes means all of them. `keepdim` leaves each reduced axis at size 1. */
LMMC_API lmmc_status_t lmmc_reduce(lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes,
                                   int keepdim, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_reduce_into(lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes,
                                        int keepdim, const lmmc_tensor_t *out);

/* The matrix product over the last two axes; earlier ones broadcast. A vector on the left is a
 * row, and on the right a column. */
LMMC_API lmmc_status_t lmmc_matmul(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                   lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_matmul_into(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                        const lmmc_tensor_t *out);

/* The sum of products of two vectors, without conjugation. */
LMMC_API lmmc_status_t lmmc_dot(const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_dot_into(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                     const lmmc_tensor_t *out);

/* A name such as "add", or "unknown". */
LMMC_API const char *lmmc_op_name(lmmc_op_t op);

LMMC_END_DECLS

#endif
