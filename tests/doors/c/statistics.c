/* The reductions that take a parameter, and those that lmmc_reduce reaches. */
#include "check.h"

#include <math.h>

static lmmc_tensor_t matrix(lmmc_dtype_t dtype, void *data) {
    lmmc_tensor_t tensor;
    OK(lmmc_tensor_wrap(dtype, LMMC_DIMS(2, 2), NULL, data, 0, &tensor));
    return tensor;
}

#define GIVES(call, ...)                                                                           \
    OK(call);                                                                                      \
    HOLDS(out, __VA_ARGS__);                                                                       \
    lmmc_tensor_destroy(&out)

TEST(variances) {
    lmmc_tensor_t x = matrix(LMMC_FLOAT64, (double[]){1e15, 1e15 + 4, 1e15 + 6, 1e15 + 6}), out;
    GIVES(lmmc_var(&x, 0, LMMC_DIMS(0), 0, &out), 9, 1);
    GIVES(lmmc_std(&x, 0, LMMC_DIMS(-1), 1, &out), 2, 0);
    GIVES(lmmc_var(&x, 4, LMMC_DIMS(), 0, &out), INFINITY);
    GIVES(lmmc_reduce(LMMC_OP_VAR, &x, LMMC_DIMS(), 0, &out), 8);
    OK(lmmc_tensor_create(LMMC_FLOAT32, LMMC_DIMS(2), &out));
    OK(lmmc_var_into(&x, 1, LMMC_DIMS(1), 0, &out));
    HOLDS(out, 8, 0);
    GIVES(lmmc_std_into(&x, 0, LMMC_DIMS(0), 0, &out), 3, 1);
}

TEST(norms) {
    lmmc_tensor_t x = matrix(LMMC_FLOAT32, (float[]){3, -4, 0, 12}), out;
    GIVES(lmmc_vector_norm(&x, 0, LMMC_DIMS(1), 0, &out), 2, 1);
    GIVES(lmmc_vector_norm(&x, 1, LMMC_DIMS(0), 0, &out), 3, 16);
    GIVES(lmmc_vector_norm(&x, -INFINITY, LMMC_DIMS(1), 0, &out), 3, 0);
    GIVES(lmmc_reduce(LMMC_OP_VECTOR_NORM, &x, LMMC_DIMS(), 0, &out), 13);
    OK(lmmc_tensor_create(LMMC_FLOAT32, LMMC_DIMS(2, 1), &out));
    GIVES(lmmc_vector_norm_into(&x, 2, LMMC_DIMS(1), 1, &out), 5, 12);
}

TEST(reductions_without_a_parameter) {
    lmmc_tensor_t x = matrix(LMMC_UINT8, (uint8_t[]){200, 2, 0, 7}), out;
    lmmc_tensor_t y = matrix(LMMC_FLOAT32, (float[]){1000, -INFINITY, NAN, 2}), row;
    GIVES(lmmc_reduce(LMMC_OP_PROD, &x, LMMC_DIMS(1), 0, &out), 400, 0);
    GIVES(lmmc_reduce(LMMC_OP_COUNT_NONZERO, &x, LMMC_DIMS(), 0, &out), 3);
    GIVES(lmmc_reduce(LMMC_OP_ANY, &x, LMMC_DIMS(0), 0, &out), 1, 1);
    OK(lmmc_reduce(LMMC_OP_ALL, &x, LMMC_DIMS(0), 0, &out));
    CHECK(out.dtype == LMMC_BOOL);
    HOLDS(out, 0, 1);
    lmmc_tensor_destroy(&out);
    GIVES(lmmc_reduce(LMMC_OP_NANSUM, &y, LMMC_DIMS(0), 0, &out), 1000, -INFINITY);
    OK(lmmc_tensor_select(&y, 0, 0, &row));
    GIVES(lmmc_reduce(LMMC_OP_LOGSUMEXP, &row, LMMC_DIMS(), 0, &out), 1000);
}

TEST(refusals) {
    lmmc_tensor_t integers = matrix(LMMC_INT32, (int32_t[4]){0}), empty, out = garbage();
    OK(lmmc_tensor_create(LMMC_FLOAT32, LMMC_DIMS(0, 3), &empty));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_var(&integers, 1, LMMC_DIMS(), 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_std(&empty, 1, LMMC_DIMS(0, 0), 0, &out));
    FAILS(EMPTY_INPUT, out, lmmc_vector_norm(&empty, INFINITY, LMMC_DIMS(0), 0, &out));
    CHECK(lmmc_vector_norm(NULL, 2, LMMC_DIMS(), 0, &out) != LMMC_STATUS_OK);
    CHECK(lmmc_var_into(&empty, 1, LMMC_DIMS(), 0, NULL) != LMMC_STATUS_OK);
    lmmc_tensor_destroy(&empty);
}
