/* One row of facts per dtype. */
#ifndef LMMC_CORE_TENSOR_DTYPE_FACTS_H
#define LMMC_CORE_TENSOR_DTYPE_FACTS_H

#include <lmmc/dtype.h>

/* In promotion order. They are bits so that an op can list the kinds that it takes. */
enum { KIND_BOOL = 1, KIND_INTEGER = 2, KIND_FLOAT = 4, KIND_COMPLEX = 8 };

typedef struct {
    const char *name;
    int size, kind, is_signed;
    lmmc_dtype_t compute; /* what arithmetic on it runs in */
    lmmc_dtype_t real;    /* the dtype of its real part */
    const char *safetensors_code, *npy_code; /* null if the format lacks it */
} dtype_facts_t;

enum { DTYPE_COUNT = LMMC_FLOAT8_E5M2 + 1 };

static const dtype_facts_t DTYPES[DTYPE_COUNT] = {
    [LMMC_DTYPE_NONE] = {"unknown", 0, 0, 0, LMMC_DTYPE_NONE, LMMC_DTYPE_NONE, NULL, NULL},
    [LMMC_BOOL] = {"bool", 1, KIND_BOOL, 0, LMMC_BOOL, LMMC_BOOL, "BOOL", "b1"},
    [LMMC_INT8] = {"int8", 1, KIND_INTEGER, 1, LMMC_INT8, LMMC_INT8, "I8", "i1"},
    [LMMC_INT16] = {"int16", 2, KIND_INTEGER, 1, LMMC_INT16, LMMC_INT16, "I16", "i2"},
    [LMMC_INT32] = {"int32", 4, KIND_INTEGER, 1, LMMC_INT32, LMMC_INT32, "I32", "i4"},
    [LMMC_INT64] = {"int64", 8, KIND_INTEGER, 1, LMMC_INT64, LMMC_INT64, "I64", "i8"},
    [LMMC_UINT8] = {"uint8", 1, KIND_INTEGER, 0, LMMC_UINT8, LMMC_UINT8, "U8", "u1"},
    [LMMC_UINT16] = {"uint16", 2, KIND_INTEGER, 0, LMMC_UINT16, LMMC_UINT16, "U16", "u2"},
    [LMMC_UINT32] = {"uint32", 4, KIND_INTEGER, 0, LMMC_UINT32, LMMC_UINT32, "U32", "u4"},
    [LMMC_UINT64] = {"uint64", 8, KIND_INTEGER, 0, LMMC_UINT64, LMMC_UINT64, "U64", "u8"},
    [LMMC_FLOAT16] = {"float16", 2, KIND_FLOAT, 1, LMMC_FLOAT32, LMMC_FLOAT16, "F16", "f2"},
    [LMMC_BFLOAT16] = {"bfloat16", 2, KIND_FLOAT, 1, LMMC_FLOAT32, LMMC_BFLOAT16, "BF16", NULL},
    [LMMC_FLOAT32] = {"float32", 4, KIND_FLOAT, 1, LMMC_FLOAT32, LMMC_FLOAT32, "F32", "f4"},
    [LMMC_FLOAT64] = {"float64", 8, KIND_FLOAT, 1, LMMC_FLOAT64, LMMC_FLOAT64, "F64", "f8"},
    [LMMC_COMPLEX64] = {"complex64", 8, KIND_COMPLEX, 1, LMMC_COMPLEX64, LMMC_FLOAT32, "C64", "c8"},
    [LMMC_COMPLEX128] = {"complex128", 16, KIND_COMPLEX, 1, LMMC_COMPLEX128, LMMC_FLOAT64,
                         NULL, "c16"},
    [LMMC_FLOAT8_E4M3FN] = {"float8_e4m3fn", 1, KIND_FLOAT, 1, LMMC_FLOAT32, LMMC_FLOAT8_E4M3FN,
                            "F8_E4M3", NULL},
    [LMMC_FLOAT8_E5M2] = {"float8_e5m2", 1, KIND_FLOAT, 1, LMMC_FLOAT32, LMMC_FLOAT8_E5M2,
                          "F8_E5M2", NULL},
};

#endif
