/* The LMMC maths library's permutation, contraction and mode product, which make new tensors. */
#include "float64.h"

static const lmmc_tensor_nd_t box = {3, {2, 2, 3}, {6, 3, 1}, values, 0};
static const lmmc_tensor_nd_t matrix = {2, {2, 3}, {3, 1}, values, 0};
static const lmmc_tensor_nd_t pair = {1, {2}, {2}, values + 1, 0}; /* 1 and 3 */

/* The tensor is owning and row-major, with these sizes. Then it is destroyed. */
#define FINISH(tensor, ...) finish(&(tensor), SIZES(__VA_ARGS__), COUNT(SIZES(__VA_ARGS__)))

static void finish(lmmc_tensor_nd_t *tensor, const size_t *dims, int ndim) {
    size_t stride = 1;
    CHECK(tensor->ndim == (size_t)ndim && tensor->owns_data == 1);
    for (int axis = ndim - 1; axis >= 0; stride *= dims[axis--])
        CHECK(tensor->dims[axis] == dims[axis] && tensor->strides[axis] == stride);
    lmmc_tensor_nd_destroy(tensor);
}

TEST(permute_copies) {
    lmmc_tensor_nd_t out;
    OK(lmmc_tensor_nd_permute(&box, SIZES(2, 0, 1), &out));
    ND_HOLDS(out, 0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11);
    FINISH(out, 3, 2, 2);
    OK(lmmc_tensor_nd_permute(&pair, SIZES(0), &out));
    CHECK(out.data != pair.data);
    ND_HOLDS(out, 1, 3);
    FINISH(out, 2);
    INVALID(out, lmmc_tensor_nd_permute(&matrix, SIZES(0, 0), &out));
    INVALID(out, lmmc_tensor_nd_permute(&matrix, SIZES(0, 2), &out));
    INVALID(out, lmmc_tensor_nd_permute(&matrix, SIZES(0, SIZE_MAX), &out));
    INVALID(out, lmmc_tensor_nd_permute(&matrix, NULL, &out));
    INVALID(out, lmmc_tensor_nd_permute(&matrix, SIZES(1, 0), NULL));
}

TEST(contract_keeps_the_free_axes_of_a_and_then_of_b) {
    lmmc_tensor_nd_t out;
    OK(lmmc_tensor_nd_contract(&box, &matrix, SIZES(1), SIZES(0), 1, &out));
    ND_HOLDS(out, 9, 12, 15, 12, 17, 22, 15, 22, 29, 27, 42, 57, 30, 47, 64, 33, 52, 71);
    FINISH(out, 2, 3, 3);
    OK(lmmc_tensor_nd_contract(&box, &matrix, SIZES(2, 0), SIZES(1, 0), 2, &out));
    ND_HOLDS(out, 91, 136);
    FINISH(out, 2);
    OK(lmmc_tensor_nd_contract(&matrix, &matrix, SIZES(1, 0), SIZES(1, 0), 2, &out));
    ND_HOLDS(out, 55);
    FINISH(out, 1);
    OK(lmmc_tensor_nd_contract(&pair, &matrix, NULL, NULL, 0, &out));
    ND_HOLDS(out, 0, 1, 2, 3, 4, 5, 0, 3, 6, 9, 12, 15);
    FINISH(out, 2, 2, 3);
}

TEST(contract_refuses_bad_axes_and_ranks) {
    lmmc_tensor_nd_t out = box, one = {1, {1}, {1}, values, 0};
    lmmc_tensor_nd_t eight = {8, {1, 1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}, values, 0};
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(0, 0), SIZES(0, 1), 2, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(0, 1), SIZES(1, 1), 2, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(3), SIZES(0), 1, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(2), SIZES(SIZE_MAX), 1, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(0), SIZES(2), 1, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &one, SIZES(0), SIZES(0), 1, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(0), SIZES(0), SIZE_MAX, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, NULL, SIZES(0), 1, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, SIZES(0), NULL, 1, &out));
    INVALID(out, lmmc_tensor_nd_contract(&box, &box, NULL, NULL, 0, NULL));
    INVALID(out, lmmc_tensor_nd_contract(&eight, &one, NULL, NULL, 0, &out));
    OK(lmmc_tensor_nd_contract(&eight, &eight, SIZES(0, 1, 2, 3), SIZES(7, 6, 5, 4), 4, &out));
    FINISH(out, 1, 1, 1, 1, 1, 1, 1, 1);
}

TEST(mode_n_product_changes_one_axis_in_its_place) {
    lmmc_mat_t padded = {3, 2, 4, values, 0}, row = {1, 3, 3, values + 1, 0};
    lmmc_tensor_nd_t out;
    OK(lmmc_tensor_nd_mode_n_product(&matrix, &padded, 0, &out));
    ND_HOLDS(out, 3, 4, 5, 15, 24, 33, 27, 44, 61);
    FINISH(out, 3, 3);
    OK(lmmc_tensor_nd_mode_n_product(&box, &padded, 1, &out));
    ND_HOLDS(out, 3, 4, 5, 15, 24, 33, 27, 44, 61, 9, 10, 11, 69, 78, 87, 129, 146, 163);
    FINISH(out, 2, 3, 3);
    OK(lmmc_tensor_nd_mode_n_product(&box, &row, 2, &out));
    ND_HOLDS(out, 8, 26, 44, 62);
    FINISH(out, 2, 2, 1);
    INVALID(out, lmmc_tensor_nd_mode_n_product(&box, &row, 0, &out));
    INVALID(out, lmmc_tensor_nd_mode_n_product(&box, &row, 3, &out));
    INVALID(out, lmmc_tensor_nd_mode_n_product(&box, &row, SIZE_MAX, &out));
    INVALID(out, lmmc_tensor_nd_mode_n_product(&box, &row, 2, NULL));
}

TEST(a_result_may_replace_only_a_borrowing_input) {
    lmmc_mat_t mat = {1, 2, 2, values + 1, 0};
    lmmc_tensor_nd_t t = matrix;
    OK(lmmc_tensor_nd_permute(&t, SIZES(1, 0), &t));
    INVALID(t, lmmc_tensor_nd_permute(&t, SIZES(1, 0), &t));
    INVALID(t, lmmc_tensor_nd_contract(&t, &pair, NULL, NULL, 0, &t));
    INVALID(t, lmmc_tensor_nd_contract(&pair, &t, NULL, NULL, 0, &t));
    INVALID(t, lmmc_tensor_nd_mode_n_product(&t, &mat, 1, &t));
    ND_HOLDS(t, 0, 3, 1, 4, 2, 5);
    FINISH(t, 3, 2);
    t = pair;
    OK(lmmc_tensor_nd_contract(&t, &t, SIZES(0), SIZES(0), 1, &t));
    ND_HOLDS(t, 10);
    FINISH(t, 1);
    t = pair;
    OK(lmmc_tensor_nd_mode_n_product(&t, &mat, 0, &t));
    ND_HOLDS(t, 7);
    FINISH(t, 1);
}

/* These claim far more memory than there is, which nothing reads before the result exists. */
TEST(overflow_is_told_from_a_failed_allocation) {
    lmmc_tensor_nd_t out = box, square = {2, {1 << 30, 1 << 30}, {1, 1}, values, 0};
    lmmc_tensor_nd_t line = {1, {1 << 30}, {1}, values, 0};
    lmmc_tensor_nd_t flat = {2, {1, 1 << 30}, {1, 1}, values, 0};
    lmmc_mat_t tall = {1 << 30, 1, 1, values, 0}, taller = {(size_t)1 << 40, 1, 1, values, 0};
    FAILS(ALLOCATION_FAILED, out, lmmc_tensor_nd_permute(&square, SIZES(1, 0), &out));
    FAILS(ALLOCATION_FAILED, out, lmmc_tensor_nd_contract(&line, &line, NULL, NULL, 0, &out));
    FAILS(ALLOCATION_FAILED, out, lmmc_tensor_nd_mode_n_product(&flat, &tall, 0, &out));
    INVALID(out, lmmc_tensor_nd_contract(&square, &line, NULL, NULL, 0, &out));
    INVALID(out, lmmc_tensor_nd_mode_n_product(&flat, &taller, 0, &out));
}
