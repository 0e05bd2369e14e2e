/* Normalisation and attention. */
#include "check.h"

TEST(layer_norm_centres_and_scales_each_row) {
    lmmc_tensor_t x = counting(LMMC_FLOAT32, LMMC_DIMS(2, 2)), out, row;
    OK(lmmc_layer_norm(&x, 1, NULL, NULL, 0, &out));
    HOLDS(out, -1, 1, -1, 1);
    OK(lmmc_tensor_select(&x, 0, 1, &row));
    OK(lmmc_layer_norm_into(&x, 1, &row, &row, 0.75, &out));
    HOLDS(out, 1, 4.5, 1, 4.5);
    OK(lmmc_layer_norm_into(&x, 1, NULL, &row, 0, &x));
    HOLDS(x, 1, 4, 1, 4);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&x);
}

TEST(rms_norm_takes_several_axes_in_any_layout) {
    lmmc_tensor_t x = counting(LMMC_FLOAT16, LMMC_DIMS(2, 2)), out, transposed;
    OK(lmmc_rms_norm(&x, 2, NULL, 0.5, &out));
    CHECK(out.dtype == LMMC_FLOAT16);
    HOLDS(out, 0, 0.5, 1, 1.5);
    OK(lmmc_tensor_transpose(&out, 0, 1, &transposed));
    OK(lmmc_rms_norm_into(&x, 2, &x, 0.5, &transposed));
    HOLDS(out, 0, 2, 0.5, 4.5);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&x);
}

TEST(attention_averages_the_values_that_a_query_sees) {
    lmmc_tensor_t x = counting(LMMC_FLOAT64, LMMC_DIMS(2, 2)), out;
    lmmc_tensor_t mask = counting(LMMC_BOOL, LMMC_DIMS(2, 1));
    OK(lmmc_attention(&x, &x, &x, NULL, 0, 1, &out));
    HOLDS(out, 0, 1, 1, 2);
    OK(lmmc_attention_into(&x, &x, &x, &mask, 1000, 0, &out));
    HOLDS(out, 0, 0, 2, 3);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&mask);
    lmmc_tensor_destroy(&x);
}

TEST(neighbouring_heads_share_a_key) {
    lmmc_tensor_t query = counting(LMMC_FLOAT32, LMMC_DIMS(4, 1, 1)), out;
    lmmc_tensor_t shared = counting(LMMC_FLOAT32, LMMC_DIMS(2, 1, 1));
    OK(lmmc_attention(&query, &shared, &shared, NULL, 1, 0, &out));
    SHAPE(out, 4, 1, 1);
    HOLDS(out, 0, 0, 1, 1);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&shared);
    lmmc_tensor_destroy(&query);
}

TEST(bad_arguments_are_refused) {
    lmmc_tensor_t x = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3)), out = garbage();
    lmmc_tensor_t whole = counting(LMMC_INT32, LMMC_DIMS(2, 3));
    FAILS(DIMENSION_MISMATCH, out, lmmc_layer_norm(&x, 3, NULL, NULL, 0, &out));
    FAILS(DIMENSION_MISMATCH, out, lmmc_layer_norm(&x, 1, NULL, &x, 0, &out));
    CHECK(says("the bias must have shape (3,), not (2, 3)"));
    FAILS(DIMENSION_MISMATCH, out, lmmc_rms_norm(&x, 0, NULL, 0, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_rms_norm(&x, 2, &whole, 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_rms_norm(NULL, 1, NULL, 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_layer_norm_into(&x, 1, NULL, NULL, 0, NULL));
    FAILS(INVALID_ARGUMENT, out, lmmc_attention(&x, &x, NULL, NULL, 1, 0, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_attention(&x, &whole, &x, NULL, 1, 0, &out));
    FAILS(DIMENSION_MISMATCH, out, lmmc_attention(&x, &x, &x, &x, 1, 0, &out));
    CHECK(says("mask of shape (2, 3) does not broadcast to the scores' shape (2, 2)"));
    lmmc_tensor_destroy(&whole);
    lmmc_tensor_destroy(&x);
}
