/* The sparse product. */
#include "lists.h"

/* The matrix [[0, 2, 0], [0, 0, 0], [3, 0, 4]]. */
static int32_t starts[] = {0, 1, 1, 3}, columns[] = {1, 2, 0};
static float stored[] = {2, 4, 3};

static lmmc_status_t multiply(int64_t width, bool transposed, lmmc_tensor_t x, lmmc_tensor_t *out) {
    lmmc_tensor_t offsets = over(LMMC_INT32, LMMC_DIMS(4), starts);
    lmmc_tensor_t indices = over(LMMC_INT32, LMMC_DIMS(3), columns);
    lmmc_tensor_t values = over(LMMC_FLOAT32, LMMC_DIMS(3), stored);
    return lmmc_sparse_matmul(&offsets, &indices, &values, width, transposed, &x, out);
}

TEST(the_product_goes_either_way) {
    double numbers[] = {1, 2, 3, 4, 5, 6};
    lmmc_tensor_t out;
    OK(multiply(3, false, over(LMMC_FLOAT64, LMMC_DIMS(3), numbers), &out));
    HOLDS(out, 4, 0, 15);
    lmmc_tensor_destroy(&out);
    OK(multiply(4, true, over(LMMC_FLOAT64, LMMC_DIMS(3, 2), numbers), &out));
    SHAPE(out, 4, 2);
    HOLDS(out, 15, 18, 2, 4, 20, 24, 0, 0);
    lmmc_tensor_destroy(&out);
}

TEST(what_does_not_fit_is_refused) {
    lmmc_tensor_t x = over(LMMC_FLOAT32, LMMC_DIMS(2), stored), out;
    CHECK(multiply(2, false, x, &out) == LMMC_STATUS_INDEX_OUT_OF_BOUNDS);
    CHECK(multiply(3, false, x, &out) == LMMC_STATUS_DIMENSION_MISMATCH);
    CHECK(multiply(-1, true, over(LMMC_FLOAT32, LMMC_DIMS(3), stored), &out) != LMMC_STATUS_OK);
    CHECK(lmmc_sparse_matmul(NULL, &x, &x, 2, false, &x, &out) == LMMC_STATUS_INVALID_ARGUMENT);
}
