/* Contraction over any axes. */
#include "check.h"

TEST(the_result_has_the_free_axes_of_each_operand) {
    lmmc_tensor_t a = counting(LMMC_INT32, LMMC_DIMS(2, 2, 3));
    lmmc_tensor_t b = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3)), out;
    OK(lmmc_contract(&a, &b, LMMC_DIMS(-1, 0), LMMC_DIMS(1, 0), &out));
    CHECK(out.dtype == LMMC_FLOAT32);
    SHAPE(out, 2);
    HOLDS(out, 91, 136);
    lmmc_tensor_destroy(&out);
    OK(lmmc_contract(&b, &b, LMMC_DIMS(0, 1), LMMC_DIMS(0, 1), &out));
    CHECK(out.ndim == 0);
    HOLDS(out, 55);
    lmmc_tensor_destroy(&out);
    OK(lmmc_contract(&b, &a, LMMC_DIMS(), LMMC_DIMS(), &out));
    SHAPE(out, 2, 3, 2, 2, 3);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&a);
    lmmc_tensor_destroy(&b);
}

TEST(the_output_may_be_an_input_or_a_view_of_one) {
    lmmc_tensor_t a = counting(LMMC_FLOAT64, LMMC_DIMS(2, 2)), transposed;
    OK(lmmc_tensor_transpose(&a, 0, 1, &transposed));
    OK(lmmc_contract_into(&a, &a, LMMC_DIMS(1), LMMC_DIMS(0), &transposed));
    HOLDS(a, 2, 6, 3, 11);
    FAILS(INVALID_ARGUMENT, a, lmmc_contract(&a, &transposed, LMMC_DIMS(), LMMC_DIMS(), &a));
    FAILS(INVALID_ARGUMENT, a, lmmc_contract(&transposed, &a, LMMC_DIMS(), LMMC_DIMS(), &a));
    lmmc_tensor_destroy(&a);
}

TEST(bad_arguments_are_refused) {
    lmmc_tensor_t a = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3)), out = garbage(), nine;
    lmmc_dims_t none = LMMC_DIMS(), first = LMMC_DIMS(0), both = LMMC_DIMS(0, 1);
    FAILS(DIMENSION_MISMATCH, out, lmmc_contract(&a, &a, first, LMMC_DIMS(1), &out));
    CHECK(says("axes (0,) of shape (2, 3) with axes (1,) of shape (2, 3)"));
    FAILS(DIMENSION_MISMATCH, out, lmmc_contract(&a, &a, first, both, &out));
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_contract(&a, &a, first, LMMC_DIMS(2), &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_contract(&a, &a, LMMC_DIMS(0, -2), both, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_contract(&a, &a, lmmc_dims(NULL, 1), first, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_contract(&a, NULL, none, none, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_contract(&a, &a, none, none, NULL));
    FAILS(INVALID_ARGUMENT, out, lmmc_contract_into(&a, &a, none, none, NULL));
    FAILS(DIMENSION_MISMATCH, a, lmmc_contract_into(&a, &a, first, first, &a));
    OK(lmmc_tensor_expand(&a, LMMC_DIMS(1, 1, 1, 1, 1, 1, 1, 2, 3), &nine));
    FAILS(INVALID_ARGUMENT, out, lmmc_contract(&nine, &nine, none, none, &out));
    lmmc_tensor_destroy(&a);
}
