/* Each result is held to the equation that defines it. */
#include "trials.h"

#include <math.h>

static const lmmc_dtype_t DTYPES[] = {LMMC_FLOAT32, LMMC_COMPLEX128};
static const int ORDERS[] = {1, 5, 140}; /* the last is halved, and has several panels */

static lmmc_tensor_t *noise(lmmc_dtype_t dtype, lmmc_dims_t dims) {
    lmmc_generator_t generator = lmmc_generator(operand_count);
    lmmc_tensor_t x;
    OK(lmmc_randn(&generator, dtype, dims, &x));
    return watched(x);
}

static lmmc_tensor_t *adjoint(const lmmc_tensor_t *x) {
    lmmc_tensor_t flipped, result;
    OK(lmmc_tensor_transpose(x, -2, -1, &flipped));
    OK(lmmc_unary(LMMC_OP_CONJ, &flipped, &result));
    return watched(result);
}

static lmmc_tensor_t *times(const lmmc_tensor_t *a, const lmmc_tensor_t *b) {
    lmmc_tensor_t product;
    OK(lmmc_matmul(a, b, &product));
    return watched(product);
}

static double norm_of(const lmmc_tensor_t *x) {
    lmmc_tensor_t result;
    double norm;
    OK(lmmc_vector_norm(x, 2, LMMC_DIMS(), 0, &result));
    OK(lmmc_tensor_get(&result, LMMC_DIMS(), &norm));
    lmmc_tensor_destroy(&result);
    return norm;
}

/* Whether a b is c, within the rounding of such a product. */
static bool gives(const lmmc_tensor_t *a, const lmmc_tensor_t *b, const lmmc_tensor_t *c) {
    lmmc_tensor_t residual;
    OK(lmmc_matmul(a, b, &residual));
    OK(lmmc_binary_into(LMMC_OP_SUB, &residual, c, &residual));
    const double error = norm_of(&residual) / (norm_of(a) * norm_of(b));
    lmmc_tensor_destroy(&residual);
    return error < (a->dtype == LMMC_FLOAT32 ? 5e-7 : 1e-15);
}

#define EACH_CASE(dtype, n)                                                                        \
    for (int i_ = 0, dtype, n; i_ < 6 && (dtype = DTYPES[i_ % 2], n = ORDERS[i_ / 2]);             \
         i_++, keep_operands(0))

TEST(square_systems) {
    EACH_CASE(dtype, n) {
        lmmc_tensor_t *a = noise(dtype, LMMC_DIMS(2, n, n)), x, factors, pivots;
        lmmc_tensor_t *b = noise(dtype, LMMC_DIMS(3, 1, n, 2)), *v = noise(dtype, LMMC_DIMS(n));
        OK(lmmc_solve(a, b, &x));
        SHAPE(x, 3, 2, n, 2);
        CHECK(lmmc_tensor_is_contiguous(&x) && gives(a, watched(x), b));
        const lmmc_tensor_t one = lmmc_tensor_selected(a, 0, 1);
        OK(lmmc_lu(&one, &factors, &pivots));
        OK(lmmc_lu_solve(watched(factors), watched(pivots), v, &x));
        SHAPE(x, n);
        CHECK(gives(&one, watched(x), v));
    }
}

TEST(cholesky_and_triangles) {
    EACH_CASE(dtype, n) {
        lmmc_tensor_t *root = noise(dtype, LMMC_DIMS(2 * n, n)), *a = times(adjoint(root), root);
        lmmc_tensor_t *b = noise(dtype, LMMC_DIMS(n, 3)), lower, y, x;
        OK(lmmc_cholesky(a, &lower));
        lmmc_tensor_t *upper = adjoint(watched(lower));
        OK(lmmc_solve_triangular(&lower, b, 0, &y));
        OK(lmmc_solve_triangular(upper, watched(y), 1, &x));
        CHECK(gives(&lower, upper, a) && gives(&lower, &y, b) && gives(upper, watched(x), &y));
    }
}

TEST(qr_and_least_squares) {
    EACH_CASE(dtype, n) {
        lmmc_tensor_t *tall = noise(dtype, LMMC_DIMS(n + 30, n)), *wide = adjoint(tall);
        lmmc_tensor_t q, r, x, eye;
        lmmc_tensor_t *b = noise(dtype, LMMC_DIMS(n + 30, 2)), *c = noise(dtype, LMMC_DIMS(n, 2));
        OK(lmmc_qr(tall, &q, &r));
        OK(lmmc_eye(dtype, n, n, &eye));
        CHECK(gives(watched(q), watched(r), tall) && gives(adjoint(&q), &q, watched(eye)));
        OK(lmmc_lstsq(tall, b, &x)); /* the residual is orthogonal to the columns */
        CHECK(gives(wide, times(tall, watched(x)), times(wide, b)));
        OK(lmmc_lstsq(wide, c, &x)); /* the shortest solution lies among them */
        CHECK(gives(wide, watched(x), c) && gives(&q, times(adjoint(&q), &x), &x));
    }
}

static lmmc_tensor_t *matrix(double a, double b, double c, double d) {
    lmmc_tensor_t x;
    OK(lmmc_tensor_empty(LMMC_FLOAT64, LMMC_DIMS(2, 2), &x));
    memcpy(x.data, (double[]){a, b, c, d}, 4 * sizeof(double));
    return watched(x);
}

TEST(factors_are_lapacks_and_the_other_triangle_is_not_read) {
    lmmc_tensor_t first, second;
    OK(lmmc_lu(matrix(1, 3, 2, 2), &first, &second));
    HOLDS(*watched(first), 2, 2, 0.5, 2);
    HOLDS(*watched(second), 2, 2);
    OK(lmmc_cholesky(matrix(4, NAN, 2, 10), &first));
    HOLDS(*watched(first), 2, 0, 1, 3);
    OK(lmmc_solve_triangular(matrix(2, 1, NAN, 1), matrix(4, 0, 2, 2), 1, &first));
    HOLDS(*watched(first), 1, -1, 2, 2);
    OK(lmmc_lstsq(matrix(0x1p-200, 0, 0, 1), matrix(1, 0, 0, 1), &first));
    HOLDS(*watched(first), 0x1p200, 0, 0, 1);
    OK(lmmc_solve(noise(LMMC_FLOAT32, LMMC_DIMS(0, 0)), noise(LMMC_FLOAT32, LMMC_DIMS(0)), &first));
    SHAPE(*watched(first), 0);
    keep_operands(0);
}

TEST(refusals) {
    lmmc_tensor_t *singular = matrix(1, 2, 2, 4), *good = matrix(2, 1, 1, 2), x = garbage();
    FAILS(SINGULAR_MATRIX, x, lmmc_solve(singular, good, &x));
    FAILS(SINGULAR_MATRIX, x, lmmc_solve_triangular(matrix(1, 2, 3, 0), good, 0, &x));
    FAILS(SINGULAR_MATRIX, x, lmmc_lstsq(matrix(0.1, 0.3, 0.2, 0.6), good, &x));
    FAILS(SINGULAR_MATRIX, x, lmmc_lstsq(matrix(1, 0, 1, 0), good, &x));
    FAILS(NOT_POSITIVE_DEFINITE, x, lmmc_cholesky(singular, &x));
    FAILS(NUMERICAL_FAILURE, x, lmmc_solve(matrix(1, 1e308, 1, -1e308), good, &x));
    FAILS(NUMERICAL_FAILURE, x, lmmc_solve(good, matrix(1, NAN, 1, 1), &x));
    FAILS(NUMERICAL_FAILURE, x, lmmc_qr(matrix(1, INFINITY, 1, 1), &x, &out.tensor));
    lmmc_tensor_t column = lmmc_tensor_sliced(matrix(1, 0, 0, 1), 1, 0, 1, 1);
    FAILS(NUMERICAL_FAILURE, x, lmmc_lstsq(&column, matrix(1, 1, NAN, 1), &x));
    FAILS(DIMENSION_MISMATCH, x, lmmc_solve(good, noise(LMMC_FLOAT64, LMMC_DIMS(3)), &x));
    FAILS(DIMENSION_MISMATCH, x, lmmc_solve(good, noise(LMMC_FLOAT64, LMMC_DIMS()), &x));
    FAILS(DIMENSION_MISMATCH, x, lmmc_cholesky(noise(LMMC_FLOAT64, LMMC_DIMS(3, 2)), &x));
    FAILS(UNSUPPORTED_DTYPE, x, lmmc_solve(good, noise(LMMC_FLOAT32, LMMC_DIMS(2)), &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_lu(good, &x, &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_qr(good, &x, NULL));
    FAILS(INVALID_ARGUMENT, *good, lmmc_solve(good, good, good));
    FAILS(INVALID_ARGUMENT, x,
          lmmc_lu_solve(good, watched(counting(LMMC_INT32, LMMC_DIMS(2))), good, &x));
    keep_operands(0);
}

TEST(allocations_fail_in_turn) {
    lmmc_tensor_t *a = noise(LMMC_COMPLEX64, LMMC_DIMS(130, 130)), *gram = times(adjoint(a), a);
    lmmc_tensor_t *b = noise(LMMC_COMPLEX64, LMMC_DIMS(130)), second;
    SURVIVES_MAKING(lmmc_solve, a, b);
    SURVIVES_MAKING(lmmc_solve_triangular, gram, b, 1);
    SURVIVES_MAKING(lmmc_cholesky, gram);
    SURVIVES(lmmc_lu(a, &out.tensor, &second));
    lmmc_tensor_t *factors = watched(out.tensor), *pivots = watched(second);
    SURVIVES_MAKING(lmmc_lu_solve, factors, pivots, b);
    lmmc_tensor_t *tall = noise(LMMC_COMPLEX64, LMMC_DIMS(1000, 18));
    SURVIVES(lmmc_qr(tall, &out.tensor, &second));
    watched(out.tensor), watched(second);
    lmmc_tensor_t *wide = noise(LMMC_COMPLEX64, LMMC_DIMS(3, 130));
    SURVIVES_MAKING(lmmc_lstsq, wide, wide);
    keep_operands(0);
}
