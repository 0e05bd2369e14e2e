/* The LMMC maths library's matrices. */
#include "float64.h"

TEST(create_gives_owned_row_major_zeros) {
    lmmc_mat_t mat;
    memset(&mat, 0x5a, sizeof mat);
    OK(lmmc_mat_create(2, 3, &mat));
    CHECK(mat.rows == 2 && mat.cols == 3 && mat.stride == 3 && mat.owns_data == 1);
    MAT_HOLDS(mat, 0, 0, 0, 0, 0, 0);
    INVALID(mat, lmmc_mat_create(0, 3, &mat));
    INVALID(mat, lmmc_mat_create(2, 0, &mat));
    INVALID(mat, lmmc_mat_create(SIZE_MAX / 8, 2, &mat));
    INVALID(mat, lmmc_mat_create(1, 1, NULL));
    FAILS(ALLOCATION_FAILED, mat, lmmc_mat_create(1 << 30, 1 << 30, &mat));
    lmmc_mat_destroy(&mat);
    CHECK(is_zeroed(&mat, sizeof mat));
}

TEST(destroy_frees_only_what_it_owns) {
    lmmc_mat_t borrowed = {2, 3, 3, values, 0}, by_hand = {1, 1, 1, malloc(sizeof(double)), 1};
    lmmc_mat_destroy(&by_hand);
    lmmc_mat_destroy(&by_hand);
    lmmc_mat_destroy(&borrowed);
    CHECK(is_zeroed(&borrowed, sizeof borrowed));
    lmmc_mat_destroy(NULL);
}

TEST(invalid_descriptors_are_refused) {
    lmmc_mat_t bad[] = {
        {2, 3, 3, NULL, 0},          {0, 3, 3, values, 0},        {2, 3, 0, values, 0},
        {SIZE_MAX, 3, 3, values, 0}, {2, 3, SIZE_MAX, values, 0},
    };
    lmmc_tensor_nd_t vector = {1, {3}, {1}, values, 0}, out = vector;
    lmmc_tensor3_t box = {1, 2, 3, 6, 3, 1, values, 0};
    lmmc_tensor_t view = garbage();
    for (int i = 0; i <= COUNT(bad); i++) {
        lmmc_mat_t *mat = i < COUNT(bad) ? &bad[i] : NULL;
        INVALID(out, lmmc_tensor_nd_mode_n_product(&vector, mat, 0, &out));
        INVALID(values, lmmc_tensor3_sum_axis(&box, 0, mat));
        INVALID(view, lmmc_tensor_from_mat(mat, &view));
    }
}

TEST(conversions_copy_nothing) {
    lmmc_mat_t padded = {2, 3, 5, values, 0}, mat;
    lmmc_tensor_t view;
    MAT_HOLDS(padded, 0, 1, 2, 5, 6, 7);
    OK(lmmc_tensor_from_mat(&padded, &view));
    OK(lmmc_tensor_to_mat(&view, &mat));
    CHECK(mat.data == values && mat.rows == 2 && mat.cols == 3 && mat.stride == 5);
    CHECK(mat.owns_data == 0);
    INVALID(mat, lmmc_tensor_to_mat(&view, NULL));
    OK(lmmc_tensor_transpose(&view, 0, 1, &view));
    INVALID(mat, lmmc_tensor_to_mat(&view, &mat));
    OK(lmmc_tensor_select(&view, 1, 0, &view));
    INVALID(mat, lmmc_tensor_to_mat(&view, &mat));
}
