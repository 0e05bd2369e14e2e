/* Computation: new results, existing outputs and refusals. */
#include "check.h"

static lmmc_tensor_t wrap(lmmc_dtype_t dtype, lmmc_dims_t dims, void *data) {
    lmmc_tensor_t tensor;
    OK(lmmc_tensor_wrap(dtype, dims, NULL, data, 0, &tensor));
    return tensor;
}

#define INTS(dims, ...) wrap(LMMC_INT32, dims, (int32_t[]){__VA_ARGS__})
#define FLOATS(dims, ...) wrap(LMMC_FLOAT32, dims, (float[]){__VA_ARGS__})

/* Leaves in `out` the new result, after checking that the `_into` form gives the same. */
#define BOTH_FORMS(plain, into, ...)                                                             \
    lmmc_tensor_destroy(&out);                                                                   \
    OK(plain(__VA_ARGS__, &out));                                                                \
    OK(lmmc_tensor_create(out.dtype, lmmc_tensor_shape(&out), &again));                          \
    OK(into(__VA_ARGS__, &again));                                                               \
    compare_and_destroy()

static lmmc_tensor_t out, again;

static void compare_and_destroy(void) {
    CHECK(out.flags == LMMC_OWNS_DATA && lmmc_tensor_is_contiguous(&out));
    CHECK(!memcmp(out.data, again.data, lmmc_tensor_numel(&out) * lmmc_dtype_size(out.dtype)));
    lmmc_tensor_destroy(&again);
}

TEST(elementwise_ops_broadcast_and_promote) {
    lmmc_tensor_t squares = INTS(LMMC_DIMS(3), 1, 4, 9), column = FLOATS(LMMC_DIMS(2, 1), 0.5, 5);
    lmmc_tensor_t mask = wrap(LMMC_BOOL, LMMC_DIMS(3), (bool[]){true, false, true});
    BOTH_FORMS(lmmc_unary, lmmc_unary_into, LMMC_OP_SQRT, &squares);
    CHECK(out.dtype == LMMC_FLOAT32);
    HOLDS(out, 1, 2, 3);
    BOTH_FORMS(lmmc_binary, lmmc_binary_into, LMMC_OP_SUB, &squares, &column);
    SHAPE(out, 2, 3);
    HOLDS(out, 0.5, 3.5, 8.5, -4, -1, 4);
    BOTH_FORMS(lmmc_binary, lmmc_binary_into, LMMC_OP_LT, &squares, &column);
    CHECK(out.dtype == LMMC_BOOL);
    HOLDS(out, 0, 0, 0, 1, 1, 0);
    BOTH_FORMS(lmmc_ternary, lmmc_ternary_into, LMMC_OP_WHERE, &mask, &squares, &column);
    HOLDS(out, 1, 0.5, 9, 1, 5, 9);
    lmmc_tensor_destroy(&out);
}

TEST(an_op_of_four_inputs) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(3), 1, 4, 9), half = FLOATS(LMMC_DIMS(), 0.5);
    lmmc_tensor_t four = INTS(LMMC_DIMS(), 4), result = garbage();
    const lmmc_tensor_t *terms[] = {&x, &x, &x, &half}, *close[] = {&x, &four, &half, &half};
    BOTH_FORMS(lmmc_elementwise, lmmc_elementwise_into, LMMC_OP_ADDCMUL, terms, 4);
    HOLDS(out, 1.5, 12, 49.5);
    BOTH_FORMS(lmmc_elementwise, lmmc_elementwise_into, LMMC_OP_ISCLOSE, close, 4);
    HOLDS(out, 0, 1, 0);
    BOTH_FORMS(lmmc_elementwise, lmmc_elementwise_into, LMMC_OP_NEG, terms, 1);
    HOLDS(out, -1, -4, -9);
    lmmc_tensor_destroy(&out);
    FAILS(INVALID_ARGUMENT, result, lmmc_elementwise(LMMC_OP_ADDCMUL, terms, 3, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_elementwise(LMMC_OP_ADDCMUL, NULL, 4, &result));
    terms[3] = NULL;
    FAILS(INVALID_ARGUMENT, result, lmmc_elementwise(LMMC_OP_ADDCMUL, terms, 4, &result));
}

TEST(scans) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(2, 3), 3, 1, 4, 1, 5, 9), y = FLOATS(LMMC_DIMS(2), 7, 7);
    lmmc_tensor_t result = garbage();
    BOTH_FORMS(lmmc_scan, lmmc_scan_into, LMMC_OP_CUMSUM, &x, -1);
    CHECK(out.dtype == LMMC_INT64);
    HOLDS(out, 3, 4, 8, 1, 6, 15);
    BOTH_FORMS(lmmc_scan, lmmc_scan_into, LMMC_OP_CUMARGMAX, &x, 0);
    HOLDS(out, 0, 0, 0, 0, 1, 1);
    lmmc_tensor_destroy(&out);
    OK(lmmc_scan_into(LMMC_OP_SOFTMAX, &y, 0, &y));
    HOLDS(y, 0.5, 0.5);
    OK(lmmc_scan_into(LMMC_OP_CUMPROD, &x, 0, &x));
    HOLDS(x, 3, 1, 4, 3, 5, 36);
    FAILS(INVALID_ARGUMENT, result, lmmc_scan(LMMC_OP_SUM, &x, 0, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_scan(LMMC_OP_CUMSUM, NULL, 0, &result));
    FAILS(INDEX_OUT_OF_BOUNDS, result, lmmc_scan(LMMC_OP_CUMSUM, &x, 2, &result));
    FAILS(UNSUPPORTED_DTYPE, result, lmmc_scan(LMMC_OP_SOFTMAX, &x, 0, &result));
}

TEST(reductions) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(2, 3), 3, 1, 4, 1, 5, 9);
    BOTH_FORMS(lmmc_reduce, lmmc_reduce_into, LMMC_OP_SUM, &x, LMMC_DIMS(), 0);
    CHECK(out.ndim == 0 && out.dtype == LMMC_INT64);
    HOLDS(out, 23);
    BOTH_FORMS(lmmc_reduce, lmmc_reduce_into, LMMC_OP_AMAX, &x, LMMC_DIMS(-1), 2);
    SHAPE(out, 2, 1);
    HOLDS(out, 4, 9);
    BOTH_FORMS(lmmc_reduce, lmmc_reduce_into, LMMC_OP_ARGMIN, &x, LMMC_DIMS(0), 0);
    HOLDS(out, 1, 0, 0);
    lmmc_tensor_destroy(&out);
}

TEST(products) {
    lmmc_tensor_t a = FLOATS(LMMC_DIMS(2, 3), 1, 2, 3, 4, 5, 6), b;
    lmmc_tensor_t v = INTS(LMMC_DIMS(3), 1, 0, -2);
    OK(lmmc_tensor_transpose(&a, 0, 1, &b));
    BOTH_FORMS(lmmc_matmul, lmmc_matmul_into, &a, &b);
    HOLDS(out, 14, 32, 32, 77);
    OK(lmmc_matmul_into(&out, &out, &out));
    HOLDS(out, 1220, 2912, 2912, 6953);
    BOTH_FORMS(lmmc_matmul, lmmc_matmul_into, &a, &v);
    HOLDS(out, -5, -8);
    BOTH_FORMS(lmmc_dot, lmmc_dot_into, &v, &v);
    HOLDS(out, 5);
    lmmc_tensor_destroy(&out);
}

TEST(a_write_reads_its_inputs_first) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(4), 1, 2, 4, 8), head, tail, reversed;
    OK(lmmc_tensor_slice(&x, 0, 0, 3, 1, &head));
    OK(lmmc_tensor_slice(&x, 0, 1, 4, 1, &tail));
    OK(lmmc_binary_into(LMMC_OP_ADD, &tail, &head, &tail));
    HOLDS(x, 1, 3, 6, 12);
    OK(lmmc_tensor_slice(&x, 0, INT64_MAX, INT64_MIN, -1, &reversed));
    OK(lmmc_tensor_copy(&reversed, &x));
    HOLDS(x, 12, 6, 3, 1);
}

TEST(copy_broadcasts_and_converts) {
    lmmc_tensor_t row = FLOATS(LMMC_DIMS(2), 1.5, -2.5), target = INTS(LMMC_DIMS(2, 2), 0, 0, 0, 0);
    OK(lmmc_tensor_copy(&row, &target));
    HOLDS(target, 1, -2, 1, -2);
    FAILS(DIMENSION_MISMATCH, row, lmmc_tensor_copy(&target, &row));
}

TEST(only_a_borrowed_input_may_be_replaced_by_the_result) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(2), 1, 2), y = x;
    OK(lmmc_binary(LMMC_OP_ADD, &x, &x, &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_binary(LMMC_OP_ADD, &y, &x, &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_reduce(LMMC_OP_SUM, &x, LMMC_DIMS(), 0, &x));
    HOLDS(x, 2, 4);
    lmmc_tensor_destroy(&x);
}

TEST(the_engines_private_ids_are_refused) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(1), 1), result = garbage();
    const char *names[] = {"copy", "matmul", "max_pool", "conv_weight"};
    for (int i = 0; i < COUNT(names); i++) {
        FAILS(INVALID_ARGUMENT, result, lmmc_unary(op_named(names[i]), &x, &result));
        FAILS(INVALID_ARGUMENT, result, lmmc_binary(op_named(names[i]), &x, &x, &result));
    }
}

TEST(an_op_must_suit_its_function) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(1), 1), result = garbage();
    FAILS(INVALID_ARGUMENT, result, lmmc_unary(LMMC_OP_ADD, &x, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_unary(LMMC_OP_SUM, &x, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_unary(0, &x, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_ternary(-1, &x, &x, &x, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_reduce(LMMC_OP_NEG, &x, LMMC_DIMS(), 0, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_reduce(100000, &x, LMMC_DIMS(), 0, &result));
}

TEST(a_refused_op_leaves_the_descriptor) {
    lmmc_tensor_t x = INTS(LMMC_DIMS(2), 1, 0), y = FLOATS(LMMC_DIMS(3), 1, 2, 3);
    lmmc_tensor_t none = wrap(LMMC_FLOAT32, LMMC_DIMS(0), NULL), result = garbage();
    FAILS(DIMENSION_MISMATCH, result, lmmc_binary(LMMC_OP_ADD, &x, &y, &result));
    CHECK(says("add: shapes (2,) and (3,)"));
    FAILS(DIMENSION_MISMATCH, result, lmmc_matmul(&x, &y, &result));
    FAILS(DIMENSION_MISMATCH, result, lmmc_dot(&x, &y, &result));
    FAILS(UNSUPPORTED_DTYPE, result, lmmc_unary(LMMC_OP_BITWISE_NOT, &y, &result));
    FAILS(DIVISION_BY_ZERO, result, lmmc_binary(LMMC_OP_REMAINDER, &x, &x, &result));
    FAILS(EMPTY_INPUT, result, lmmc_reduce(LMMC_OP_AMAX, &none, LMMC_DIMS(), 0, &result));
    FAILS(INDEX_OUT_OF_BOUNDS, result, lmmc_reduce(LMMC_OP_SUM, &x, LMMC_DIMS(1), 0, &result));
    FAILS(INVALID_ARGUMENT, result, lmmc_reduce(LMMC_OP_SUM, &x, lmmc_dims(NULL, 1), 0, &result));
}

TEST(a_refused_write_leaves_the_elements) {
    int32_t values[] = {6, 0};
    lmmc_tensor_t x = wrap(LMMC_INT32, LMMC_DIMS(2), values), first, repeated;
    OK(lmmc_tensor_select(&x, 0, 0, &first));
    OK(lmmc_tensor_expand(&first, LMMC_DIMS(2), &repeated));
    FAILS(DIVISION_BY_ZERO, values, lmmc_binary_into(LMMC_OP_FLOOR_DIVIDE, &x, &x, &x));
    FAILS(UNSUPPORTED_DTYPE, values, lmmc_unary_into(LMMC_OP_SQRT, &x, &x));
    FAILS(DIMENSION_MISMATCH, values, lmmc_unary_into(LMMC_OP_NEG, &first, &x));
    FAILS(OVERLAP, values, lmmc_unary_into(LMMC_OP_NEG, &x, &repeated));
    OK(lmmc_tensor_fill(&repeated, 7));
    HOLDS(x, 7, 0);
}
