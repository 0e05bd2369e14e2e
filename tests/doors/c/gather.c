/* Gathering and scattering along one axis, and finding the non-zero elements. */
#include "lists.h"

TEST(gathers_along_either_axis) {
    lmmc_tensor_t t = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3)), out;
    lmmc_tensor_t index = over(LMMC_INT8, LMMC_DIMS(2, 2), (int8_t[]){1, -1, 0, 1});
    OK(lmmc_gather(&t, -1, &index, &out));
    SHAPE(out, 2, 2);
    HOLDS(out, 1, 2, 3, 4);
    OK(lmmc_gather_into(&t, 0, &index, &out));
    HOLDS(out, 3, 4, 0, 4);
    OK(lmmc_gather_into(&out, 1, &index, &out));
    HOLDS(out, 4, 4, 0, 4);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&t);
}

TEST(scatters_combine_in_order) {
    lmmc_tensor_t t = counting(LMMC_INT16, LMMC_DIMS(3)), out;
    lmmc_tensor_t index = over(LMMC_INT64, LMMC_DIMS(3), (int64_t[]){2, -1, 0});
    lmmc_tensor_t values = over(LMMC_INT16, LMMC_DIMS(4), (int16_t[]){5, -3, 7, 9});
    lmmc_tensor_t two = over(LMMC_INT16, LMMC_DIMS(), (int16_t[]){2});
    OK(lmmc_scatter(LMMC_OP_SCATTER, &t, 0, &index, &values, &out));
    HOLDS(out, 7, 1, -3);
    OK(lmmc_scatter_into(LMMC_OP_SCATTER_ADD, &t, 0, &index, &values, &out));
    HOLDS(out, 7, 1, 4);
    OK(lmmc_scatter_into(LMMC_OP_SCATTER_MUL, &out, 0, &index, &two, &out));
    HOLDS(out, 14, 1, 16);
    OK(lmmc_scatter_into(LMMC_OP_SCATTER_MIN, &t, 0, &index, &values, &out));
    HOLDS(out, 0, 1, -3);
    OK(lmmc_scatter_into(LMMC_OP_SCATTER_MAX, &t, 0, &index, &t, &t));
    HOLDS(t, 2, 1, 2);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&t);
}

TEST(lists_the_non_zero_elements) {
    lmmc_tensor_t t = over(LMMC_FLOAT64, LMMC_DIMS(2, 3), (double[]){0, 2, -0.0, 1e-300, 0, -1});
    lmmc_tensor_t out;
    OK(lmmc_nonzero(&t, &out));
    SHAPE(out, 3, 2);
    HOLDS(out, 0, 1, 1, 0, 1, 2);
    FAILS(INVALID_ARGUMENT, out, lmmc_nonzero(&out, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_nonzero(NULL, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_nonzero(&t, NULL));
    lmmc_tensor_destroy(&out);
}

TEST(refusals_change_nothing) {
    lmmc_tensor_t t = counting(LMMC_FLOAT64, LMMC_DIMS(3)), out = garbage();
    lmmc_tensor_t good = over(LMMC_INT64, LMMC_DIMS(3), (int64_t[]){2, 1, 0});
    lmmc_tensor_t bad = over(LMMC_INT64, LMMC_DIMS(3), (int64_t[]){1, 0, -4});
    lmmc_tensor_t values = over(LMMC_FLOAT64, LMMC_DIMS(3), (double[]){7, 8, 9});
    lmmc_tensor_t few = over(LMMC_FLOAT64, LMMC_DIMS(2), (double[]){7, 8});
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_gather(&t, 0, &bad, &out));
    CHECK(says("index -4"));
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_gather(&t, 1, &good, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_gather(&t, 0, &t, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_gather(&t, 0, NULL, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_scatter(op_named("gather"), &t, 0, &good, &t, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_scatter(LMMC_OP_SCATTER, &t, 0, &good, NULL, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_scatter(LMMC_OP_SCATTER, &t, 0, &good, &good, &out));
    FAILS(DIMENSION_MISMATCH, out, lmmc_scatter(LMMC_OP_SCATTER, &t, 0, &good, &few, &out));
    FAILS(INDEX_OUT_OF_BOUNDS, t, lmmc_gather_into(&values, 0, &bad, &t));
    FAILS(INDEX_OUT_OF_BOUNDS, t,
          lmmc_scatter_into(LMMC_OP_SCATTER, &values, 0, &bad, &values, &t));
    HOLDS(t, 0, 1, 2);
    lmmc_tensor_destroy(&t);
}
