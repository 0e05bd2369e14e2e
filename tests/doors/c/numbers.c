/* Ranges, identities, and ops with a plain number. */
#include "check.h"

#include <math.h>

/* The call makes `y`, of this dtype and with these elements. */
#define MAKES(call, type, ...)                                                                   \
    do {                                                                                         \
        OK(call);                                                                                \
        CHECK(y.dtype == type);                                                                  \
        HOLDS(y, __VA_ARGS__);                                                                   \
        lmmc_tensor_destroy(&y);                                                                 \
    } while (0)

static lmmc_tensor_t y;

TEST(ranges) {
    MAKES(lmmc_arange(LMMC_INT8, 127, -129, -85, &y), LMMC_INT8, 127, 42, -43, -128);
    MAKES(lmmc_arange(LMMC_FLOAT16, 0, 1, 0.375, &y), LMMC_FLOAT16, 0, 0.375, 0.75);
    MAKES(lmmc_linspace(LMMC_FLOAT64, -1e308, 1e308, 3, &y), LMMC_FLOAT64, -1e308, 0, 1e308);
    MAKES(lmmc_linspace(LMMC_FLOAT32, 2, 9, 1, &y), LMMC_FLOAT32, 2);
    MAKES(lmmc_eye(LMMC_BFLOAT16, 2, 3, &y), LMMC_BFLOAT16, 1, 0, 0, 0, 1, 0);
    MAKES(lmmc_eye(LMMC_BOOL, 3, 1, &y), LMMC_BOOL, 1, 0, 0);
    OK(lmmc_arange(LMMC_INT64, 5, 5, 1, &y));
    SHAPE(y, 0);
    lmmc_tensor_destroy(&y);

    const double steps[] = {0, -1, NAN, INFINITY, 1e-300};
    for (int i = 0; i < COUNT(steps); i++)
        FAILS(INVALID_ARGUMENT, y, lmmc_arange(LMMC_FLOAT32, 0, 1, steps[i], &y));
    FAILS(OUT_OF_RANGE, y, lmmc_arange(LMMC_UINT8, 0, 257, 1, &y));
    FAILS(UNSUPPORTED_DTYPE, y, lmmc_arange(LMMC_BOOL, 0, 1, 1, &y));
    FAILS(UNSUPPORTED_DTYPE, y, lmmc_linspace(LMMC_INT32, 0, 1, 2, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_linspace(LMMC_FLOAT32, 0, 1, INT64_MIN, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_linspace(LMMC_FLOAT32, 0, NAN, 2, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_eye(LMMC_FLOAT32, INT64_MAX, 2, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_eye(LMMC_FLOAT32, 2, 2, NULL));
    FAILS(UNSUPPORTED_DTYPE, y, lmmc_eye((lmmc_dtype_t)99, 2, 2, &y));
}

TEST(a_number_gives_only_its_kind) {
    lmmc_tensor_t bytes = counting(LMMC_UINT8, LMMC_DIMS(3));
    lmmc_tensor_t halves = counting(LMMC_FLOAT16, LMMC_DIMS(3));
    MAKES(lmmc_binary_number(LMMC_OP_MUL, &bytes, 3, &y), LMMC_UINT8, 0, 3, 6);
    MAKES(lmmc_binary_number(LMMC_OP_MUL, &bytes, 0.5, &y), LMMC_FLOAT32, 0, 0.5, 1);
    MAKES(lmmc_binary_number(LMMC_OP_LT, &bytes, 2, &y), LMMC_BOOL, 1, 1, 0);
    MAKES(lmmc_number_binary(LMMC_OP_POW, 2, &halves, &y), LMMC_FLOAT16, 1, 2, 4);
    MAKES(lmmc_number_binary(LMMC_OP_COPYSIGN, 2, &bytes, &y), LMMC_FLOAT32, 2, 2, 2);
    MAKES(lmmc_binary_number(LMMC_OP_COPYSIGN, &bytes, -0.0, &y), LMMC_FLOAT32, 0, -1, -2);
    FAILS(OUT_OF_RANGE, y, lmmc_binary_number(LMMC_OP_ADD, &bytes, 1e19, &y));
    FAILS(OUT_OF_RANGE, y, lmmc_binary_number(LMMC_OP_ADD, &bytes, -0x1p63, &y));
    OK(lmmc_binary_number_into(LMMC_OP_SUB, &halves, 1, &halves));
    OK(lmmc_number_binary_into(LMMC_OP_DIV, -0.0, &halves, &halves));
    CHECK(((uint16_t *)halves.data)[0] == 0 && ((uint16_t *)halves.data)[2] == 0x8000);
    FAILS(OUT_OF_RANGE, y, lmmc_binary_number(LMMC_OP_ADD, &bytes, 256, &y));
    FAILS(DIVISION_BY_ZERO, y, lmmc_binary_number(LMMC_OP_REMAINDER, &bytes, 0, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_binary_number(LMMC_OP_EXP, &bytes, 1, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_number_binary(LMMC_OP_ADD, 1, NULL, &y));
    lmmc_tensor_destroy(&bytes);
    lmmc_tensor_destroy(&halves);
}
