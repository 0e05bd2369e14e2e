/* Gathering and scattering by tensors and masks. */
#include "lists.h"

TEST(gathers_along_any_axes) {
    lmmc_tensor_t t = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3, 2)), out;
    lmmc_tensor_t ends = over(LMMC_INT8, LMMC_DIMS(2), (int8_t[]){-1, 0});
    OK(lmmc_index(&t, TENSORS(NULL, &ends), &out));
    SHAPE(out, 2, 2, 2);
    HOLDS(out, 4, 5, 0, 1, 10, 11, 6, 7);
    lmmc_tensor_destroy(&out);

    OK(lmmc_index(&t, TENSORS(&ends, NULL, &ends), &out));
    SHAPE(out, 2, 3);
    HOLDS(out, 7, 9, 11, 0, 2, 4);
    lmmc_tensor_destroy(&out);

    OK(lmmc_index(&t, NULL, 0, &out));
    HOLDS(out, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&t);
}

TEST(masks_take_as_many_axes_as_they_have) {
    lmmc_tensor_t t = counting(LMMC_INT16, LMMC_DIMS(2, 2, 2)), out;
    lmmc_tensor_t mask = over(LMMC_BOOL, LMMC_DIMS(2, 2), (char[]){0, 1, 1, 0});
    lmmc_tensor_t last = over(LMMC_INT64, LMMC_DIMS(), (int64_t[]){1});
    lmmc_tensor_t yes = over(LMMC_BOOL, LMMC_DIMS(), (char[]){1});
    OK(lmmc_index(&t, TENSORS(&mask), &out));
    HOLDS(out, 2, 3, 4, 5);
    lmmc_tensor_destroy(&out);
    OK(lmmc_index(&t, TENSORS(&mask, &last), &out));
    HOLDS(out, 3, 5);
    lmmc_tensor_destroy(&out);
    OK(lmmc_index(&t, TENSORS(&yes), &out));
    SHAPE(out, 1, 2, 2, 2);
    HOLDS(out, 0, 1, 2, 3, 4, 5, 6, 7);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&t);
}

TEST(scatters_in_order_from_inputs_read_first) {
    lmmc_tensor_t t = counting(LMMC_INT64, LMMC_DIMS(3));
    lmmc_tensor_t places = over(LMMC_INT32, LMMC_DIMS(3), (int32_t[]){2, 0, 0});
    OK(lmmc_index_put(&t, TENSORS(&places), &t));
    HOLDS(t, 2, 1, 0);
    lmmc_tensor_t halves = over(LMMC_FLOAT64, LMMC_DIMS(1, 3), (double[]){7.5, 8.5, 9.5});
    OK(lmmc_index_put(&t, TENSORS(&t), &halves));
    HOLDS(t, 9, 8, 7);
    lmmc_tensor_destroy(&t);
}

TEST(refusals_change_nothing) {
    lmmc_tensor_t t = counting(LMMC_FLOAT64, LMMC_DIMS(3)), out = garbage(), dead = {0};
    lmmc_tensor_t good = over(LMMC_INT64, LMMC_DIMS(2), (int64_t[]){0, 1});
    lmmc_tensor_t bad = over(LMMC_INT64, LMMC_DIMS(2), (int64_t[]){1, 3});
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_index(&t, TENSORS(&bad), &out));
    CHECK(says("index 3"));
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_index(&t, TENSORS(&t), &out));
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_index(&t, TENSORS(NULL, &good), &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_index(&t, TENSORS(&dead), &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_index(NULL, TENSORS(&good), &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_index(&t, NULL, 1, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_index(&t, (const lmmc_tensor_t *[]){NULL}, -1, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_index(&t, TENSORS(&good), NULL));
    FAILS(INVALID_ARGUMENT, t, lmmc_index(&t, TENSORS(&good), &t));
    FAILS(INDEX_OUT_OF_BOUNDS, t, lmmc_index_put(&t, TENSORS(&bad), &good));
    FAILS(DIMENSION_MISMATCH, t, lmmc_index_put(&t, TENSORS(&good), &t));
    FAILS(INVALID_ARGUMENT, t, lmmc_index_put(&t, TENSORS(&good), NULL));
    HOLDS(t, 0, 1, 2);
    lmmc_tensor_destroy(&t);
}
