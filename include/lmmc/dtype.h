/* Element types. */
#ifndef LMMC_DTYPE_H
#define LMMC_DTYPE_H

#include "status.h"

LMMC_BEGIN_DECLS

typedef enum lmmc_dtype_t LMMC_OPEN_ENUM {
    LMMC_DTYPE_NONE = 0, /* what a destroyed descriptor holds */
    LMMC_BOOL = 1,
    LMMC_INT8 = 2,
    LMMC_INT16 = 3,
    LMMC_INT32 = 4,
    LMMC_INT64 = 5,
    LMMC_UINT8 = 6,
    LMMC_UINT16 = 7,
    LMMC_UINT32 = 8,
    LMMC_UINT64 = 9,
    LMMC_FLOAT16 = 10,
    LMMC_BFLOAT16 = 11,
    LMMC_FLOAT32 = 12,
    LMMC_FLOAT64 = 13,
    LMMC_COMPLEX64 = 14,
    LMMC_COMPLEX128 = 15,
    /* For storage and conversion: no arithmetic gives a result in these. */
    LMMC_FLOAT8_E4M3FN = 16,
    LMMC_FLOAT8_E5M2 = 17
} lmmc_dtype_t;

#ifndef __cplusplus
__extension__ _Static_assert(sizeof(lmmc_dtype_t) == 4, "lmmc's structs rule out -fshort-enums");
#endif

/* Bytes per element, or 0 for a value that is no dtype. */
LMMC_API size_t lmmc_dtype_size(lmmc_dtype_t dtype);

/* A name such as "float32", or "unknown". */
LMMC_API const char *lmmc_dtype_name(lmmc_dtype_t dtype);

/* The dtype that an op on tensors of these two dtypes gives. */
LMMC_API lmmc_status_t lmmc_promote_types(lmmc_dtype_t a, lmmc_dtype_t b, lmmc_dtype_t *out);

LMMC_END_DECLS

#endif
