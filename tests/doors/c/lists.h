/* For the tests of functions that take many small tensors. */
#ifndef LISTS_H
#define LISTS_H

#include "check.h"

/* Two arguments: an array of tensors, and its length. */
#define TENSORS(...) (const lmmc_tensor_t *[]){__VA_ARGS__}, COUNT(((const void *[]){__VA_ARGS__}))

static inline lmmc_tensor_t over(lmmc_dtype_t dtype, lmmc_dims_t dims, void *data) {
    lmmc_tensor_t tensor;
    OK(lmmc_tensor_wrap(dtype, dims, NULL, data, 0, &tensor));
    return tensor;
}

#endif
