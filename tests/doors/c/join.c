/* Concatenation and stacking. */
#include "lists.h"

TEST(concatenates_with_promotion) {
    lmmc_tensor_t a = counting(LMMC_INT8, LMMC_DIMS(2, 2)), out;
    lmmc_tensor_t b = over(LMMC_FLOAT32, LMMC_DIMS(2, 1), (float[]){0.5f, 1.5f});
    lmmc_tensor_t none = over(LMMC_BOOL, LMMC_DIMS(0), NULL);
    OK(lmmc_concatenate(TENSORS(&none, &a, &b), -1, &out));
    CHECK(out.dtype == LMMC_FLOAT32);
    SHAPE(out, 2, 3);
    HOLDS(out, 0, 1, 0.5, 2, 3, 1.5);
    OK(lmmc_concatenate_into(TENSORS(&b, &a), 1, &out));
    HOLDS(out, 0.5, 0, 1, 1.5, 2, 3);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&a);
}

TEST(stacks_from_inputs_read_first) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(2, 2)), top, bottom, out;
    OK(lmmc_tensor_select(&t, 0, 0, &top));
    OK(lmmc_tensor_select(&t, 0, 1, &bottom));
    OK(lmmc_stack(TENSORS(&top, &bottom, &top), -1, &out));
    SHAPE(out, 2, 3);
    HOLDS(out, 0, 2, 0, 1, 3, 1);
    OK(lmmc_stack_into(TENSORS(&bottom, &top), 0, &t));
    HOLDS(t, 2, 3, 0, 1);
    lmmc_tensor_destroy(&out);
    lmmc_tensor_destroy(&t);
}

TEST(refusals_change_nothing) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(2)), out = garbage(), dead = {0};
    lmmc_tensor_t half = over(LMMC_FLOAT32, LMMC_DIMS(1), (float[]){0.5f});
    FAILS(DIMENSION_MISMATCH, out, lmmc_stack(TENSORS(&t, &half), 0, &out));
    CHECK(says("(2,) and (1,)"));
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_concatenate(TENSORS(&t), 1, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_concatenate(TENSORS(&t, &dead), 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_concatenate(TENSORS(&t, NULL), 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_concatenate(NULL, 1, 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_concatenate(NULL, 0, 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_concatenate(TENSORS(&t), 0, NULL));
    FAILS(INVALID_ARGUMENT, t, lmmc_concatenate(TENSORS(&t), 0, &t));
    FAILS(DIMENSION_MISMATCH, t, lmmc_concatenate_into(TENSORS(&t, &t), 0, &t));
    FAILS(UNSUPPORTED_DTYPE, t, lmmc_concatenate_into(TENSORS(&half, &half), 0, &t));
    HOLDS(t, 0, 1);
    lmmc_tensor_destroy(&t);
}
