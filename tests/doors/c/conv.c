/* Convolution, pooling and embedding. Python's tests cover the kernels that these share. */
#include "check.h"

#define DEFAULT LMMC_DIMS()

TEST(convolution_of_signals_and_images) {
    lmmc_tensor_t x = counting(LMMC_FLOAT32, LMMC_DIMS(1, 3, 4)), y, taps, bias;
    lmmc_tensor_t weight = counting(LMMC_FLOAT32, LMMC_DIMS(1, 1, 2, 2));
    OK(lmmc_conv(&x, &weight, NULL, DEFAULT, DEFAULT, DEFAULT, 1, &y));
    SHAPE(y, 1, 2, 3);
    HOLDS(y, 24, 30, 36, 48, 54, 60);
    OK(lmmc_conv_into(&x, &weight, NULL, LMMC_DIMS(2), LMMC_DIMS(1), LMMC_DIMS(1, 1), 1, &y));
    HOLDS(y, 0, 8, 6, 28, 54, 22);
    lmmc_tensor_destroy(&y);

    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(3, 1, 2), NULL, x.data, 0, &taps));
    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(3), NULL, x.data, 0, &bias));
    OK(lmmc_conv(&x, &taps, &bias, DEFAULT, DEFAULT, LMMC_DIMS(2), 3, &y));
    HOLDS(y, 2, 3, 27, 32, 84, 93);
    lmmc_tensor_destroy(&y);

    FAILS(DIMENSION_MISMATCH, y, lmmc_conv(&x, &taps, NULL, DEFAULT, DEFAULT, DEFAULT, 1, &y));
    FAILS(DIMENSION_MISMATCH, y, lmmc_conv(&x, &bias, NULL, DEFAULT, DEFAULT, DEFAULT, 1, &y));
    FAILS(DIMENSION_MISMATCH, y, lmmc_conv(&bias, &taps, NULL, DEFAULT, DEFAULT, DEFAULT, 3, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_conv(&x, NULL, NULL, DEFAULT, DEFAULT, DEFAULT, 3, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_conv(&x, &taps, NULL, DEFAULT, DEFAULT, DEFAULT, 0, &y));
    CHECK(says("conv: groups must be positive"));
    FAILS(INVALID_ARGUMENT, y, lmmc_conv(&x, &taps, NULL, LMMC_DIMS(0), DEFAULT, DEFAULT, 3, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_conv(&x, &taps, NULL, DEFAULT, LMMC_DIMS(1, 1), DEFAULT, 3, &y));
    FAILS(INVALID_ARGUMENT, y,
          lmmc_conv(&x, &taps, NULL, DEFAULT, DEFAULT, lmmc_dims(NULL, 1), 3, &y));
    lmmc_tensor_destroy(&x);
    lmmc_tensor_destroy(&weight);
}

TEST(pools) {
    lmmc_tensor_t x = counting(LMMC_FLOAT64, LMMC_DIMS(1, 2, 4)), y;
    OK(lmmc_max_pool(&x, LMMC_DIMS(2, 2), DEFAULT, DEFAULT, &y));
    HOLDS(y, 5, 7);
    OK(lmmc_avg_pool_into(&x, LMMC_DIMS(2, 3), LMMC_DIMS(1), DEFAULT, &y));
    HOLDS(y, 3, 4);
    lmmc_tensor_destroy(&y);
    OK(lmmc_avg_pool(&x, LMMC_DIMS(2), DEFAULT, LMMC_DIMS(1), &y));
    HOLDS(y, 0, 1.5, 1.5, 2, 5.5, 3.5);
    OK(lmmc_max_pool_into(&x, LMMC_DIMS(2), LMMC_DIMS(1), DEFAULT, &y));
    HOLDS(y, 1, 2, 3, 5, 6, 7);
    lmmc_tensor_destroy(&y);
    FAILS(DIMENSION_MISMATCH, y, lmmc_max_pool(&x, DEFAULT, DEFAULT, DEFAULT, &y));
    FAILS(DIMENSION_MISMATCH, y, lmmc_max_pool(&x, LMMC_DIMS(5), DEFAULT, DEFAULT, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_avg_pool(&x, LMMC_DIMS(2), DEFAULT, LMMC_DIMS(2), &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_avg_pool(NULL, LMMC_DIMS(2), DEFAULT, DEFAULT, &y));
    lmmc_tensor_destroy(&x);
}

TEST(embedding) {
    lmmc_tensor_t table = counting(LMMC_FLOAT32, LMMC_DIMS(3, 2)), indices, y;
    int32_t rows[] = {2, 0};
    OK(lmmc_tensor_wrap(LMMC_INT32, LMMC_DIMS(2), NULL, rows, 0, &indices));
    OK(lmmc_embedding(&indices, &table, &y));
    HOLDS(y, 4, 5, 0, 1);
    rows[0] = 1, rows[1] = 3;
    FAILS(INDEX_OUT_OF_BOUNDS, *(float *)y.data, lmmc_embedding_into(&indices, &table, &y));
    lmmc_tensor_destroy(&table);
    lmmc_tensor_destroy(&y);
}
