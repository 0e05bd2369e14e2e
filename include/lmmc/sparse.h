/* The product of a sparse matrix and a dense tensor. */
#ifndef LMMC_SPARSE_H
#define LMMC_SPARSE_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* A x, or A' x if `transposed`, where x is a vector or a matrix and A has `columns` columns.
 *
 * A is in compressed rows (CSR). Row i holds values[k] in column indices[k], for each k from
 * offsets[i] up to offsets[i + 1]. The offsets and indices are int32 or int64, and are checked as
 * they are read. A row's columns may be in any order, and may repeat. Compressed columns (CSC) are
 * the compressed rows of the transpose. The dtypes of the values and of x are promoted. */
LMMC_API lmmc_status_t lmmc_sparse_matmul(const lmmc_tensor_t *offsets,
                                          const lmmc_tensor_t *indices, const lmmc_tensor_t *values,
                                          int64_t columns, int transposed, const lmmc_tensor_t *x,
                                          lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
