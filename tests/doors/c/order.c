/* Ranking, searching and counting. */
#include "check.h"

#include <math.h>

static lmmc_tensor_t wrap(lmmc_dtype_t dtype, lmmc_dims_t dims, void *data) {
    lmmc_tensor_t tensor;
    OK(lmmc_tensor_wrap(dtype, dims, NULL, data, 0, &tensor));
    return tensor;
}

#define INTS(dims, ...) wrap(LMMC_INT64, dims, (int64_t[]){__VA_ARGS__})
#define FLOATS(dims, ...) wrap(LMMC_FLOAT32, dims, (float[]){__VA_ARGS__})
#define LIST(...) __VA_ARGS__

/* Both forms give these elements, the second in an output that runs backwards. */
#define GIVES(function, arguments, ...)                                                          \
    do {                                                                                         \
        lmmc_tensor_t fresh, reversed;                                                           \
        OK(function(LIST arguments, &fresh));                                                    \
        HOLDS(fresh, __VA_ARGS__);                                                               \
        OK(lmmc_tensor_fill(&fresh, -1));                                                        \
        OK(lmmc_tensor_slice(&fresh, -1, -1, INT64_MIN, -1, &reversed));                         \
        OK(function##_into(LIST arguments, &reversed));                                          \
        HOLDS(reversed, __VA_ARGS__);                                                            \
        lmmc_tensor_destroy(&fresh);                                                             \
    } while (0)

TEST(ranking_is_stable_and_puts_nan_last) {
    lmmc_tensor_t x = FLOATS(LMMC_DIMS(2, 4), 2, NAN, -1, 2, 0.0f, 5, -0.0f, -7);
    GIVES(lmmc_argsort, (&x, -1, 0), 2, 0, 3, 1, 3, 0, 2, 1);
    GIVES(lmmc_argsort, (&x, 0, 1), 0, 0, 1, 0, 1, 1, 0, 1);
    GIVES(lmmc_topk, (&x, 2, 1, 1), 1, 0, 1, 0);
    GIVES(lmmc_topk, (&x, 1, 1, 0), 2, 3);
    GIVES(lmmc_order_statistic, (LMMC_OP_KTHVALUE, &x, 3, 1), 3, 2);
    GIVES(lmmc_order_statistic, (LMMC_OP_MEDIAN, &x, 0, 1), 1, 0);
    GIVES(lmmc_order_statistic, (LMMC_OP_NANMEDIAN, &x, 0, 1), 0, 0);
    GIVES(lmmc_order_statistic, (LMMC_OP_MODE, &x, 0, 1), 3, 2);
}

TEST(an_input_may_be_the_output) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(3), 30, 10, 20);
    OK(lmmc_argsort_into(&x, 0, 0, &x));
    HOLDS(x, 1, 2, 0);
}

TEST(searches_promote) {
    lmmc_tensor_t sequence = INTS(LMMC_DIMS(4), 1, 3, 3, 5);
    lmmc_tensor_t values = FLOATS(LMMC_DIMS(4), 0, 3, 3.5, NAN);
    GIVES(lmmc_searchsorted, (&sequence, &values, 0), 0, 1, 3, 4);
    GIVES(lmmc_searchsorted, (&sequence, &values, 1), 0, 3, 3, 4);
}

TEST(counting_leaves_out_what_names_no_bin) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(5), 2, -1, 0, 2, 3);
    lmmc_tensor_t weights = FLOATS(LMMC_DIMS(5), 0.5, 1, 2, 4, 8);
    GIVES(lmmc_bincount, (&x, NULL, 3), 1, 0, 2);
    GIVES(lmmc_bincount, (&x, &weights, 3), 2, 0, 4.5);
}

TEST(refusals_leave_the_output_alone) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(3), 3, 1, 2), matrix = FLOATS(LMMC_DIMS(2, 1), 1, 2);
    lmmc_tensor_t none = wrap(LMMC_INT64, LMMC_DIMS(0), x.data), out = garbage();
    lmmc_tensor_t pair = wrap(LMMC_COMPLEX64, LMMC_DIMS(1), x.data);
    FAILS(INVALID_ARGUMENT, out, lmmc_argsort(NULL, 0, 0, &out));
    FAILS(INDEX_OUT_OF_BOUNDS, out, lmmc_argsort(&x, 1, 0, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_argsort(&pair, 0, 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_topk(&x, 4, 0, 1, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_order_statistic(LMMC_OP_KTHVALUE, &x, 0, 0, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_order_statistic(LMMC_OP_ADD, &x, 1, 0, &out));
    FAILS(EMPTY_INPUT, out, lmmc_order_statistic(LMMC_OP_MODE, &none, 0, 0, &out));
    FAILS(DIMENSION_MISMATCH, out, lmmc_searchsorted(&matrix, &x, 0, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_bincount(&matrix, NULL, 3, &out));
    FAILS(DIMENSION_MISMATCH, out, lmmc_bincount(&x, &matrix, 3, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_bincount(&x, NULL, -1, &out));
}

TEST(an_output_of_another_shape_is_refused) {
    int64_t elements[2] = {7, 7};
    lmmc_tensor_t x = INTS(LMMC_DIMS(3), 3, 1, 2), out = wrap(LMMC_INT64, LMMC_DIMS(2), elements);
    FAILS(DIMENSION_MISMATCH, elements, lmmc_topk_into(&x, 3, 0, 1, &out));
    FAILS(DIMENSION_MISMATCH, elements, lmmc_order_statistic_into(LMMC_OP_MODE, &x, 0, 0, &out));
    FAILS(DIMENSION_MISMATCH, elements, lmmc_searchsorted_into(&x, &x, 0, &out));
    FAILS(DIMENSION_MISMATCH, elements, lmmc_bincount_into(&x, NULL, 3, &out));
}
