/* The float64 tensors and matrices of the LMMC maths library, as adapters over the engine.
 *
 * Their rules are stricter than the engine's. Callers may fill the structs by hand, and strides
 * count elements. A valid struct has data, rank 1 to 8, no zero size or stride, and no count or
 * address that overflows. With `owns_data` set, `data` is a block from malloc.
 *
 * A failed allocation gives LMMC_STATUS_ALLOCATION_FAILED, and any failure that is not named here
 * gives LMMC_STATUS_INVALID_ARGUMENT. A function that makes a struct leaves `out` untouched if it
 * fails, and otherwise overwrites all of it and frees nothing. Its `out` may be an input only
 * if the input does not own its data. */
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

typedef struct lmmc_mat_t {
    size_t rows, cols, stride;
    lmmc_real_t *data;
    int owns_data;
} lmmc_mat_t;

/* Zeros, row-major and owning. `dims` may point into `out`. */
LMMC_API lmmc_status_t lmmc_tensor_nd_create(size_t ndim, const size_t *dims,
                                             lmmc_tensor_nd_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_create(size_t dim0, size_t dim1, size_t dim2,
                                           lmmc_tensor3_t *out);
LMMC_API lmmc_status_t lmmc_mat_create(size_t rows, size_t cols, lmmc_mat_t *out);

/* These accept null, free only when `owns_data` is set, and zero the struct. */
LMMC_API void lmmc_tensor_nd_destroy(lmmc_tensor_nd_t *tensor);
LMMC_API void lmmc_tensor3_destroy(lmmc_tensor3_t *tensor);
LMMC_API void lmmc_mat_destroy(lmmc_mat_t *mat);

/* Borrowed descriptors over the same memory, in each direction. An engine's tensor must be float64
 * with positive strides, and a matrix's rows adjacent elements. One that is read-only gives
 * LMMC_STATUS_READ_ONLY. */
LMMC_API lmmc_status_t lmmc_tensor_from_nd(const lmmc_tensor_nd_t *tensor, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_to_nd(const lmmc_tensor_t *tensor, lmmc_tensor_nd_t *out);
LMMC_API lmmc_status_t lmmc_tensor_from_tensor3(const lmmc_tensor3_t *tensor, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_to_tensor3(const lmmc_tensor_t *tensor, lmmc_tensor3_t *out);
LMMC_API lmmc_status_t lmmc_tensor_from_mat(const lmmc_mat_t *mat, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_to_mat(const lmmc_tensor_t *tensor, lmmc_mat_t *out);

/* `index` has `ndim` entries. */
LMMC_API lmmc_status_t lmmc_tensor_nd_get(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                          lmmc_real_t *out);
LMMC_API lmmc_status_t lmmc_tensor_nd_set(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                          lmmc_real_t value);

/* A view with as many elements. It needs exactly row-major strides, even on axes of size 1. `dims`
 * may point into `out`. */
LMMC_API lmmc_status_t lmmc_tensor_nd_reshape_view(const lmmc_tensor_nd_t *tensor, size_t ndim,
                                                   const size_t *dims, lmmc_tensor_nd_t *out);

/* An owning copy, whose axis `i` is the input's axis `perm[i]`. */
LMMC_API lmmc_status_t lmmc_tensor_nd_permute(const lmmc_tensor_nd_t *tensor, const size_t *perm,
                                              lmmc_tensor_nd_t *out);

/* The owning sum of products over `naxes` pairs of distinct axes of equal sizes. It has the other
 * axes of `a`, then those of `b`, or shape [1] if there are none. With no pairs it is the outer
 * product, and the lists may be null. */
LMMC_API lmmc_status_t lmmc_tensor_nd_contract(const lmmc_tensor_nd_t *a, const lmmc_tensor_nd_t *b,
                                               const size_t *axes_a, const size_t *axes_b,
                                               size_t naxes, lmmc_tensor_nd_t *out);

/* An owning tensor of `mat` times each vector along axis `mode`, whose size goes from `mat->cols`
 * to `mat->rows`. */
LMMC_API lmmc_status_t lmmc_tensor_nd_mode_n_product(const lmmc_tensor_nd_t *tensor,
                                                     const lmmc_mat_t *mat, size_t mode,
                                                     lmmc_tensor_nd_t *out);

/* A view of the caller's memory. */
LMMC_API lmmc_status_t lmmc_tensor3_wrap(size_t dim0, size_t dim1, size_t dim2, size_t stride0,
                                         size_t stride1, size_t stride2, lmmc_real_t *data,
                                         lmmc_tensor3_t *out);

/* A view of a tensor that is row-major without gaps. Unequal counts of elements give
 * LMMC_STATUS_DIMENSION_MISMATCH. */
LMMC_API lmmc_status_t lmmc_tensor3_reshape_view(const lmmc_tensor3_t *tensor, size_t dim0,
                                                 size_t dim1, size_t dim2, lmmc_tensor3_t *out);

/* A view of `begin` to `end` - 1 on each axis, which must not be empty. */
LMMC_API lmmc_status_t lmmc_tensor3_slice_view(const lmmc_tensor3_t *tensor, size_t begin0,
                                               size_t end0, size_t begin1, size_t end1,
                                               size_t begin2, size_t end2, lmmc_tensor3_t *out);

/* These accept any value, NaN included. */
LMMC_API lmmc_status_t lmmc_tensor3_get(const lmmc_tensor3_t *tensor, size_t i, size_t j, size_t k,
                                        lmmc_real_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_set(const lmmc_tensor3_t *tensor, size_t i, size_t j, size_t k,
                                        lmmc_real_t value);
LMMC_API lmmc_status_t lmmc_tensor3_fill(const lmmc_tensor3_t *tensor, lmmc_real_t value);

/* Arithmetic writes the elements of an existing `out`, and leaves its struct alone. It may be an
 * input or overlap one, as if the inputs were read first, but must not overlap itself. Unequal
 * shapes give LMMC_STATUS_DIMENSION_MISMATCH. A non-finite element or result, or a zero divisor,
 * gives LMMC_STATUS_NUMERICAL_FAILURE, and `out` may have been written. `alpha` must be finite. */
LMMC_API lmmc_status_t lmmc_tensor3_add(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                        lmmc_tensor3_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_sub(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                        lmmc_tensor3_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_mul(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                        lmmc_tensor3_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_div(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                        lmmc_tensor3_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_scale(const lmmc_tensor3_t *tensor, lmmc_real_t alpha,
                                          lmmc_tensor3_t *out);

/* Sums along one axis into a matrix of the other two, by the rules of arithmetic. */
LMMC_API lmmc_status_t lmmc_tensor3_sum_axis(const lmmc_tensor3_t *tensor, size_t axis,
                                             lmmc_mat_t *out);

/* A non-finite element, or a sum that overflows on the way, gives LMMC_STATUS_NUMERICAL_FAILURE. */
LMMC_API lmmc_status_t lmmc_tensor3_sum(const lmmc_tensor3_t *tensor, lmmc_real_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_max(const lmmc_tensor3_t *tensor, lmmc_real_t *out);
LMMC_API lmmc_status_t lmmc_tensor3_min(const lmmc_tensor3_t *tensor, lmmc_real_t *out);

/* The root of the sum of squares, with no overflow or underflow on the way. NaN and infinity
 * are results, not failures. */
LMMC_API lmmc_status_t lmmc_tensor3_norm_fro(const lmmc_tensor3_t *tensor, lmmc_real_t *out);

LMMC_END_DECLS

#endif
