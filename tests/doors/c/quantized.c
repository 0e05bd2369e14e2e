/* Quantized weights. */
#include "lists.h"

/* Rows that int4 and fp4 hold exactly, with scales of 1 and 2. */
static lmmc_quantized_t weights_in(lmmc_quantized_format_t format, double largest) {
    double values[] = {largest, 1, -2, 2 * largest, 0, 4};
    lmmc_tensor_t weights = over(LMMC_FLOAT64, LMMC_DIMS(2, 3), values);
    lmmc_quantized_t q;
    OK(lmmc_quantize(&weights, format, 32, &q));
    return q;
}

TEST(each_format_round_trips) {
    const double largest[] = {0, 127, 7, 448, 6};
    for (int format = LMMC_QUANTIZED_INT8; format <= LMMC_QUANTIZED_FP4; format++) {
        lmmc_quantized_t q = weights_in(format, largest[format]);
        lmmc_tensor_t out;
        HOLDS(q.scales, 0x3f80, 0x4000);
        OK(lmmc_dequantize(&q, &out));
        SHAPE(out, 2, 3);
        HOLDS(out, largest[format], 1, -2, 2 * largest[format], 0, 4);
        lmmc_tensor_destroy(&out);
        lmmc_quantized_destroy(&q);
        lmmc_quantized_destroy(&q);
    }
    lmmc_quantized_destroy(NULL);
}

TEST(products_go_either_way) {
    lmmc_quantized_t q = weights_in(LMMC_QUANTIZED_INT4, 7);
    lmmc_tensor_t x = over(LMMC_FLOAT32, LMMC_DIMS(3), (float[]){1, 2, 3}), y, z;
    OK(lmmc_quantized_linear(&x, &q, NULL, &y));
    HOLDS(y, 3, 26);
    OK(lmmc_quantized_matmul(&y, &q, &z));
    HOLDS(z, 385, 3, 98);
    OK(lmmc_quantized_linear_into(&x, &q, &y, &y));
    HOLDS(y, 6, 52);
    q.transposed = 1;
    OK(lmmc_quantized_matmul_into(&x, &q, &y));
    HOLDS(y, 3, 26);
    lmmc_tensor_destroy(&z);
    OK(lmmc_dequantize(&q, &z));
    HOLDS(z, 7, 14, 1, 0, -2, 4);
    lmmc_tensor_destroy(&y);
    lmmc_tensor_destroy(&z);
    lmmc_quantized_destroy(&q);
}

TEST(looks_up_rows) {
    lmmc_quantized_t q = weights_in(LMMC_QUANTIZED_FP4, 6);
    int32_t ids[] = {1, 0};
    lmmc_tensor_t indices = over(LMMC_INT32, LMMC_DIMS(2), ids), out;
    OK(lmmc_quantized_embedding(&indices, &q, &out));
    HOLDS(out, 12, 0, 4, 6, 1, -2);
    ids[1] = 1;
    OK(lmmc_quantized_embedding_into(&indices, &q, &out));
    ids[0] = 0, ids[1] = 2;
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_quantized_embedding_into(&indices, &q, &out));
    HOLDS(out, 12, 0, 4, 12, 0, 4);
    lmmc_tensor_destroy(&out);
    lmmc_quantized_destroy(&q);
}

TEST(refusals_change_nothing) {
    lmmc_quantized_t q = weights_in(LMMC_QUANTIZED_INT8, 127);
    lmmc_tensor_t x = over(LMMC_FLOAT32, LMMC_DIMS(3), (float[]){1, 2, 3}), out = garbage();
    FAILS(INVALID_ARGUMENT, q, lmmc_quantize(NULL, LMMC_QUANTIZED_INT8, 32, &q));
    FAILS(INVALID_ARGUMENT, q, lmmc_quantize(&x, LMMC_QUANTIZED_INT8, 32, NULL));
    FAILS(INVALID_ARGUMENT, q, lmmc_quantize(&x, 5, 32, &q));
    FAILS(INVALID_ARGUMENT, q, lmmc_quantize(&x, LMMC_QUANTIZED_INT8, 0, &q));
    FAILS(INVALID_ARGUMENT, out, lmmc_dequantize(NULL, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_quantized_linear(NULL, &q, NULL, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_quantized_embedding(&x, NULL, &out));
    FAILS(DIMENSION_MISMATCH, out, lmmc_quantized_matmul(&x, &q, &out));
    q.reserved[7] = 1;
    FAILS(INVALID_ARGUMENT, out, lmmc_dequantize(&q, &out));
    CHECK(says("reserved"));
    q.reserved[7] = 0;
    q.dims[0] = 3;
    FAILS(INVALID_ARGUMENT, out, lmmc_quantized_matmul(&x, &q, &out));
    CHECK(says("codes"));
    q.ndim = 17;
    FAILS(DIMENSION_MISMATCH, out, lmmc_dequantize(&q, &out));
    lmmc_quantized_destroy(&q);
    FAILS(DIMENSION_MISMATCH, out, lmmc_quantized_linear(&x, &q, NULL, &out));
}
