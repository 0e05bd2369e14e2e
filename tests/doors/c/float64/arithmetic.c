/* Arithmetic and reductions on the LMMC maths library's tensors of three axes. */
#include "float64.h"

/* Four adjacent elements. */
#define QUAD(...) ((lmmc_tensor3_t){2, 1, 2, 2, 2, 1, (double[4]){__VA_ARGS__}, 0})
#define NUMERICAL(output, call) FAILS(NUMERICAL_FAILURE, output, call)

typedef lmmc_status_t binary_t(const lmmc_tensor3_t *, const lmmc_tensor3_t *, lmmc_tensor3_t *);
static binary_t *const BINARY[] = {lmmc_tensor3_add, lmmc_tensor3_sub, lmmc_tensor3_mul,
                                   lmmc_tensor3_div};
static const double NOT_FINITE[] = {NAN, INFINITY, -INFINITY};
static const lmmc_tensor3_t box = {2, 2, 3, 6, 3, 1, values, 0};

TEST(arithmetic_follows_the_strides_of_each_tensor) {
    double memory[7] = {0};
    lmmc_tensor3_t a = {2, 1, 2, 1, SIZE_MAX, 4, values + 2, 0}; /* 2, 6, 3 and 7 */
    lmmc_tensor3_t b = QUAD(1, 2, -4, 8), out = {2, 1, 2, 2, 1, 4, memory, 0};
    OK(lmmc_tensor3_add(&a, &b, &out));
    CHECK(!memcmp(memory, (double[]){3, 0, -1, 0, 8, 0, 15}, sizeof memory));
    OK(lmmc_tensor3_sub(&a, &b, &out));
    TENSOR3_HOLDS(out, 1, 4, 7, -1);
    OK(lmmc_tensor3_mul(&a, &b, &out));
    TENSOR3_HOLDS(out, 2, 12, -12, 56);
    OK(lmmc_tensor3_div(&a, &b, &out));
    TENSOR3_HOLDS(out, 2, 3, -0.75, 0.875);
    OK(lmmc_tensor3_scale(&a, -0.5, &out));
    TENSOR3_HOLDS(out, -1, -3, -1.5, -3.5);
}

TEST(the_output_may_be_an_input_or_overlap_one) {
    lmmc_tensor3_t owner, head, tail;
    OK(lmmc_tensor3_create(1, 1, 4, &owner));
    OK(lmmc_tensor3_fill(&owner, 1));
    OK(lmmc_tensor3_add(&owner, &owner, &owner));
    OK(lmmc_tensor3_scale(&owner, 2, &owner));
    OK(lmmc_tensor3_slice_view(&owner, 0, 1, 0, 1, 0, 3, &head));
    OK(lmmc_tensor3_slice_view(&owner, 0, 1, 0, 1, 1, 4, &tail));
    OK(lmmc_tensor3_add(&head, &tail, &tail));
    TENSOR3_HOLDS(owner, 4, 8, 8, 8);
    lmmc_tensor3_destroy(&owner);
}

TEST(only_an_input_may_overlap_itself) {
    double memory[] = {1, 2, 3};
    lmmc_tensor3_t window = {2, 1, 2, 1, 1, 1, memory, 0}, out = QUAD(0);
    OK(lmmc_tensor3_mul(&window, &window, &out));
    TENSOR3_HOLDS(out, 1, 4, 4, 9);
    INVALID(memory, lmmc_tensor3_add(&out, &out, &window));
    INVALID(memory, lmmc_tensor3_scale(&out, 2, &window));
    INVALID(memory, lmmc_tensor3_sum_axis(&out, 1, &(lmmc_mat_t){2, 2, 1, memory, 0}));
}

TEST(nothing_broadcasts) {
    lmmc_tensor3_t quad = QUAD(1, 2, 3, 4), row = {1, 1, 2, 2, 2, 1, values + 1, 0};
    for (int i = 0; i < COUNT(BINARY); i++) {
        FAILS(DIMENSION_MISMATCH, *quad.data, BINARY[i](&row, &quad, &quad));
        FAILS(DIMENSION_MISMATCH, *quad.data, BINARY[i](&quad, &row, &quad));
        FAILS(DIMENSION_MISMATCH, values, BINARY[i](&quad, &quad, &row));
    }
    FAILS(DIMENSION_MISMATCH, *quad.data, lmmc_tensor3_scale(&row, 2, &quad));
}

TEST(a_non_finite_element_is_a_numerical_failure) {
    lmmc_tensor3_t good = QUAD(1, 2, 3, 4), zeros = QUAD(0), out = QUAD(0);
    lmmc_mat_t mat = {1, 2, 2, out.data, 0};
    double value = 7;
    for (int i = 0; i < 4 * COUNT(NOT_FINITE); i++) {
        lmmc_tensor3_t bad = QUAD(1, 2, 3, 4);
        bad.data[i % 4] = NOT_FINITE[i / 4];
        for (int j = 0; j < COUNT(BINARY); j++) {
            NUMERICAL(out, BINARY[j](&bad, &good, &out));
            NUMERICAL(out, BINARY[j](&zeros, &bad, &out));
        }
        NUMERICAL(out, lmmc_tensor3_scale(&bad, 0, &out));
        NUMERICAL(mat, lmmc_tensor3_sum_axis(&bad, 0, &mat));
        NUMERICAL(value, lmmc_tensor3_sum(&bad, &value));
        NUMERICAL(value, lmmc_tensor3_max(&bad, &value));
        NUMERICAL(value, lmmc_tensor3_min(&bad, &value));
        NUMERICAL(bad, lmmc_tensor3_div(&good, &bad, &bad));
        INVALID(*good.data, lmmc_tensor3_scale(&good, NOT_FINITE[i / 4], &good));
    }
}

TEST(so_is_a_non_finite_result_or_a_zero_divisor) {
    lmmc_tensor3_t huge = QUAD(1e308, 1e308, 1e308, 1e308), out = QUAD(0);
    lmmc_mat_t mat = {1, 2, 2, out.data, 0};
    double value = 7;
    NUMERICAL(out, lmmc_tensor3_add(&huge, &huge, &out));
    NUMERICAL(out, lmmc_tensor3_sub(&huge, &QUAD(0, 0, 0, -1e308), &out));
    NUMERICAL(out, lmmc_tensor3_mul(&huge, &QUAD(1, -2, 1, 1), &out));
    NUMERICAL(out, lmmc_tensor3_div(&huge, &QUAD(1, 1, 0.1, 1), &out));
    NUMERICAL(out, lmmc_tensor3_div(&huge, &QUAD(1, 1, 1, -0.0), &out));
    NUMERICAL(out, lmmc_tensor3_div(&QUAD(0), &QUAD(0, 1, 1, 1), &out));
    NUMERICAL(out, lmmc_tensor3_scale(&huge, 2, &out));
    NUMERICAL(mat, lmmc_tensor3_sum_axis(&huge, 0, &mat));
    NUMERICAL(value, lmmc_tensor3_sum(&huge, &value));

    /* Elements whose sum overflows are still finite. */
    OK(lmmc_tensor3_scale(&huge, -1, &out));
    OK(lmmc_tensor3_div(&huge, &huge, &out));
    OK(lmmc_tensor3_min(&huge, &value));
    CHECK(value == 1e308);
}

TEST(large_tensors_are_checked_to_their_last_element) {
    lmmc_tensor3_t t, out;
    double value;
    OK(lmmc_tensor3_create(41, 43, 47, &t));
    OK(lmmc_tensor3_create(41, 43, 47, &out));
    OK(lmmc_tensor3_fill(&t, 2));
    OK(lmmc_tensor3_mul(&t, &t, &out));
    OK(lmmc_tensor3_sum(&out, &value));
    CHECK(value == 4 * 41 * 43 * 47);
    OK(lmmc_tensor3_set(&t, 40, 42, 46, -INFINITY));
    NUMERICAL(out, lmmc_tensor3_div(&out, &t, &out));
    NUMERICAL(value, lmmc_tensor3_max(&t, &value));
    lmmc_tensor3_destroy(&t);
    lmmc_tensor3_destroy(&out);
}

TEST(reductions_give_one_number) {
    lmmc_tensor3_t strided = {2, 1, 2, 1, 1, 4, values + 2, 0}; /* 2, 6, 3 and 7 */
    double value;
    CHECK(!lmmc_tensor3_sum(&strided, &value) && value == 18);
    CHECK(!lmmc_tensor3_max(&strided, &value) && value == 7);
    CHECK(!lmmc_tensor3_min(&strided, &value) && value == 2);
    INVALID(value, lmmc_tensor3_sum(&box, NULL));
    INVALID(value, lmmc_tensor3_max(&box, NULL));
    INVALID(value, lmmc_tensor3_min(&box, NULL));
    INVALID(value, lmmc_tensor3_norm_fro(&box, NULL));
}

static double norm(lmmc_tensor3_t tensor) {
    double value;
    OK(lmmc_tensor3_norm_fro(&tensor, &value));
    return value;
}

static bool is_near(double value, double expected) {
    return value / expected > 1 - 1e-15 && value / expected < 1 + 1e-15;
}

TEST(norm_fro_survives_any_scale_and_never_fails_numerically) {
    CHECK(norm(QUAD(0)) == 0 && is_near(norm(QUAD(1, -2, 2, 4)), 5));
    CHECK(is_near(norm(QUAD(1e308, 1e-300)), 1e308) && is_near(norm(QUAD(6e307, -8e307)), 1e308));
    CHECK(is_near(norm(QUAD(1e-300, 1e-300, 1e-300, 1e-300)), 2e-300));
    CHECK(isinf(norm(QUAD(1e308, 1e308, 1e308, 1e308))) && isinf(norm(QUAD(1, -INFINITY))));
    CHECK(isnan(norm(QUAD(1, NAN))));
}

TEST(sum_axis_fills_a_matrix_of_the_other_two_axes) {
    double memory[7] = {0};
    lmmc_mat_t wide = {2, 3, 4, memory, 0}, square = {2, 2, 2, memory, 0};
    OK(lmmc_tensor3_sum_axis(&box, 0, &wide));
    CHECK(!memcmp(memory, (double[]){6, 8, 10, 0, 12, 14, 16}, sizeof memory));
    OK(lmmc_tensor3_sum_axis(&box, 1, &wide));
    MAT_HOLDS(wide, 3, 5, 7, 15, 17, 19);
    OK(lmmc_tensor3_sum_axis(&box, 2, &square));
    MAT_HOLDS(square, 3, 12, 21, 30);
    FAILS(DIMENSION_MISMATCH, memory, lmmc_tensor3_sum_axis(&box, 2, &wide));
    INVALID(memory, lmmc_tensor3_sum_axis(&box, 3, &square));
    INVALID(memory, lmmc_tensor3_sum_axis(&box, SIZE_MAX, &square));

    lmmc_tensor3_t quad = QUAD(1, 2, 3, 4);
    OK(lmmc_tensor3_sum_axis(&quad, 2, &(lmmc_mat_t){2, 1, 1, quad.data + 2, 0}));
    TENSOR3_HOLDS(quad, 1, 2, 3, 7);
}
