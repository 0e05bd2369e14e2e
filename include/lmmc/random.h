/* Random tensors. A seed gives the numbers that it gives in Python. */
#ifndef LMMC_RANDOM_H
#define LMMC_RANDOM_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* A position in a PCG64 stream. A copy repeats the same numbers. One thread at a time may draw. */
typedef struct lmmc_generator_t {
    uint64_t opaque[4];
} lmmc_generator_t;

LMMC_API lmmc_generator_t lmmc_generator(uint64_t seed);

/* Uniform in [0, 1), and normal with mean 0 and variance 1: float32, float64 or complex. */
LMMC_API lmmc_status_t lmmc_rand(lmmc_generator_t *generator, lmmc_dtype_t dtype, lmmc_dims_t dims,
                                 lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_randn(lmmc_generator_t *generator, lmmc_dtype_t dtype, lmmc_dims_t dims,
                                  lmmc_tensor_t *out);

/* In int64: uniform in [low, high), and the numbers below `count` in a random order. */
LMMC_API lmmc_status_t lmmc_randint(lmmc_generator_t *generator, int64_t low, int64_t high,
                                    lmmc_dims_t dims, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_randperm(lmmc_generator_t *generator, int64_t count,
                                     lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
