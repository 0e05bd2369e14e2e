/* New tensors of evenly spaced numbers, and the identity. */
#ifndef LMMC_RANGES_H
#define LMMC_RANGES_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* start, start + step and so on, up to but not including `stop`. They are worked out as doubles. */
LMMC_API lmmc_status_t lmmc_arange(lmmc_dtype_t dtype, double start, double stop, double step,
                                   lmmc_tensor_t *out);

/* `count` numbers from `start` to `end`, with both ends exact, in a floating or complex dtype. */
LMMC_API lmmc_status_t lmmc_linspace(lmmc_dtype_t dtype, double start, double end, int64_t count,
                                     lmmc_tensor_t *out);

/* Ones on the diagonal, and zeros elsewhere. */
LMMC_API lmmc_status_t lmmc_eye(lmmc_dtype_t dtype, int64_t rows, int64_t columns,
                                lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
