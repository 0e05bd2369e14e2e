/* One element at a time. An index has an entry per axis; negative ones count from the end. */
#ifndef LMMC_ELEMENT_H
#define LMMC_ELEMENT_H

#include "tensor.h"

LMMC_BEGIN_DECLS

typedef struct lmmc_complex_t {
    double real, imag;
} lmmc_complex_t;

/* The element's address. Whether it may be written is the caller's to check. */
LMMC_API lmmc_status_t lmmc_tensor_at(const lmmc_tensor_t *tensor, lmmc_dims_t index, void **out);

/* These round as `cast` does. `get` refuses a complex tensor. */
LMMC_API lmmc_status_t lmmc_tensor_get(const lmmc_tensor_t *tensor, lmmc_dims_t index, double *out);
LMMC_API lmmc_status_t lmmc_tensor_set(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                       double value);

/* In every setter, a number that an integer dtype cannot hold gives LMMC_STATUS_OUT_OF_RANGE.
 * These getters take only integer and bool tensors. */
LMMC_API lmmc_status_t lmmc_tensor_get_int64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                             int64_t *out);
LMMC_API lmmc_status_t lmmc_tensor_set_int64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                             int64_t value);
LMMC_API lmmc_status_t lmmc_tensor_get_uint64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                              uint64_t *out);
LMMC_API lmmc_status_t lmmc_tensor_set_uint64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                              uint64_t value);

/* The setter refuses an integer or real tensor, which would lose the imaginary part. */
LMMC_API lmmc_status_t lmmc_tensor_get_complex(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                               lmmc_complex_t *out);
LMMC_API lmmc_status_t lmmc_tensor_set_complex(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                               lmmc_complex_t value);

LMMC_END_DECLS

#endif
