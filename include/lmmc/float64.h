/* The float64 tensors of the LMMC maths library, as adapters over the engine.
 *
 * Their rules are stricter than the engine's: rank 1 to 8, no zero size or stride, and
 * LMMC_STATUS_INVALID_ARGUMENT for a bad index, shape or descriptor. Callers may fill the structs
 * by hand. With `owns_data` set, `data` is a block from malloc. */
#ifndef LMMC_FLOAT64_H
#define LMMC_FLOAT64_H

#include "tensor.h"

LMMC_BEGIN_DECLS

#define LMMC_TENSOR_MAX_NDIM 8

typedef double lmmc_real_t;

typedef struct lmmc_tensor_nd_t {
    size_t ndim, dims[LMMC_TENSOR_MAX_NDIM], strides[LMMC_TENSOR_MAX_NDIM];
    lmmc_real_t *data;
    int owns_data;
} lmmc_tensor_nd_t;

typedef struct lmmc_tensor3_t {
    size_t dim0, dim1, dim2, stride0, stride1, stride2;
    lmmc_real_t *data;
    int owns_data;
} lmmc_tensor3_t;

/* Zeros, row-major and owning. `dims` may point into `out`. */
LMMC_API lmmc_status_t lmmc_tensor_nd_create(size_t ndim, const size_t *dims,
                                             lmmc_tensor_nd_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_create(size_t dim0, size_t dim1, size_t dim2,
                                           lmmc_tensor3_t *out);

/* These accept null, free only when `owns_data` is set, and zero the struct. */
LMMC_API void lmmc_tensor_nd_destroy(lmmc_tensor_nd_t *tensor);
LMMC_API void lmmc_tensor3_destroy(lmmc_tensor3_t *tensor);

LMMC_API lmmc_status_t lmmc_tensor_nd_get(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                          lmmc_real_t *out);
LMMC_API lmmc_status_t lmmc_tensor_nd_set(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                          lmmc_real_t value);

/* Needs exactly row-major strides. `out` may be `tensor` only if that does not own its data. */
LMMC_API lmmc_status_t lmmc_tensor_nd_reshape_view(const lmmc_tensor_nd_t *tensor, size_t ndim,
                                                   const size_t *dims, lmmc_tensor_nd_t *out);

/* Borrowed descriptors over the same memory, in each direction. */
LMMC_API lmmc_status_t lmmc_tensor_from_nd(const lmmc_tensor_nd_t *tensor, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_to_nd(const lmmc_tensor_t *tensor, lmmc_tensor_nd_t *out);

LMMC_END_DECLS

#endif
