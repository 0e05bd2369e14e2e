/* Factorizations and linear systems.
 *
 * The last two axes are matrices, and any before them are batches, which broadcast. Operands share
 * one dtype: float32, float64, complex64 or complex128. A right-hand side `b` of rank 1 is a
 * vector. NaN, an infinity or an overflow gives LMMC_STATUS_NUMERICAL_FAILURE. */
#ifndef LMMC_LINALG_H
#define LMMC_LINALG_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* x in a x = b, by LU. A pivot of zero gives LMMC_STATUS_SINGULAR_MATRIX. */
LMMC_API lmmc_status_t lmmc_solve(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                  lmmc_tensor_t *out);

/* The same for a triangular `a`, of which only the upper or the lower triangle is read. */
LMMC_API lmmc_status_t lmmc_solve_triangular(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                             int upper, lmmc_tensor_t *out);

/* L and U in one matrix, and in int32 the row from 1 that each was swapped with, as LAPACK gives
 * them. A singular matrix has factors too. */
LMMC_API lmmc_status_t lmmc_lu(const lmmc_tensor_t *a, lmmc_tensor_t *factors,
                               lmmc_tensor_t *pivots);
LMMC_API lmmc_status_t lmmc_lu_solve(const lmmc_tensor_t *factors, const lmmc_tensor_t *pivots,
                                     const lmmc_tensor_t *b, lmmc_tensor_t *out);

/* The lower triangular L with a = L L^H, from the lower triangle of `a`. If there is no finite
 * one, it gives LMMC_STATUS_NOT_POSITIVE_DEFINITE. */
LMMC_API lmmc_status_t lmmc_cholesky(const lmmc_tensor_t *a, lmmc_tensor_t *out);

/* a = q r, where q has min(rows, columns) orthonormal columns and r is upper triangular. */
LMMC_API lmmc_status_t lmmc_qr(const lmmc_tensor_t *a, lmmc_tensor_t *q, lmmc_tensor_t *r);

/* The shortest x that brings a x nearest to b, by QR. `a` must have full rank: if a column (of a
 * wide matrix, a row) depends on earlier ones within rounding, it gives
 * LMMC_STATUS_SINGULAR_MATRIX. */
LMMC_API lmmc_status_t lmmc_lstsq(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                  lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
