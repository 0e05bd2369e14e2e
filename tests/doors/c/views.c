/* Views, each made both into another descriptor and over its own input. */
#include "check.h"

#define OWNING_AND_READONLY (LMMC_OWNS_DATA | LMMC_READONLY)

static lmmc_tensor_t base, view;
static int8_t values[] = {0, 1, 2, 3, 4, 5};

static void adopt_base(void) {
    OK(lmmc_tensor_adopt(LMMC_INT8, LMMC_DIMS(2, 1, 3), NULL, values, LMMC_READONLY, NULL, NULL,
                         &base));
}

static void compare_and_destroy(void) {
    CHECK(view.flags == LMMC_READONLY && base.flags == OWNING_AND_READONLY);
    CHECK(view.data == base.data && view.storage == base.storage && view.dtype == base.dtype);
    CHECK(lmmc_dims_equals(lmmc_tensor_shape(&view), lmmc_tensor_shape(&base)));
    CHECK(lmmc_dims_equals(lmmc_dims(view.strides, view.ndim), lmmc_dims(base.strides, base.ndim)));
    lmmc_tensor_destroy(&base);
    view.storage = NULL; /* that is gone, but `values` can still be viewed as wrapped memory */
}

/* Leaves in `view` that view of `values`, taken as shape (2, 1, 3). */
#define VIEW(function, ...)                                                                      \
    adopt_base();                                                                                \
    OK(function(&base, __VA_ARGS__, &view));                                                     \
    OK(function(&base, __VA_ARGS__, &base));                                                     \
    compare_and_destroy()

#define REFUSED(status, function, ...)                                                           \
    adopt_base();                                                                                \
    FAILS(status, view, function(&base, __VA_ARGS__, &view));                                    \
    FAILS(status, base, function(&base, __VA_ARGS__, &base));                                    \
    lmmc_tensor_destroy(&base)

TEST(alias) {
    adopt_base();
    OK(lmmc_tensor_alias(&base, &view));
    OK(lmmc_tensor_alias(&base, &base));
    compare_and_destroy();
}

TEST(reshape) {
    VIEW(lmmc_tensor_reshape, LMMC_DIMS(-1, 2));
    SHAPE(view, 3, 2);
    HOLDS(view, 0, 1, 2, 3, 4, 5);
    adopt_base();
    OK(lmmc_tensor_transpose(&base, 0, 2, &view));
    FAILS(NEEDS_COPY, view, lmmc_tensor_reshape(&view, LMMC_DIMS(6), &view));
    lmmc_tensor_destroy(&base);
    REFUSED(DIMENSION_MISMATCH, lmmc_tensor_reshape, LMMC_DIMS(4, -1));
    REFUSED(INVALID_ARGUMENT, lmmc_tensor_reshape, LMMC_DIMS(-1, -1));
    REFUSED(INVALID_ARGUMENT, lmmc_tensor_reshape, lmmc_dims(NULL, 1));
}

TEST(permute_and_transpose) {
    VIEW(lmmc_tensor_permute, LMMC_DIMS(-1, 0, 1));
    SHAPE(view, 3, 2, 1);
    HOLDS(view, 0, 3, 1, 4, 2, 5);
    VIEW(lmmc_tensor_transpose, 0, -1);
    SHAPE(view, 3, 1, 2);
    HOLDS(view, 0, 3, 1, 4, 2, 5);
    CHECK(!lmmc_tensor_is_contiguous(&view));
    REFUSED(INVALID_ARGUMENT, lmmc_tensor_permute, LMMC_DIMS(0, 1, 1));
    REFUSED(INVALID_ARGUMENT, lmmc_tensor_permute, lmmc_dims(NULL, 3));
    REFUSED(DIMENSION_MISMATCH, lmmc_tensor_permute, LMMC_DIMS(1, 0));
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_permute, LMMC_DIMS(0, 1, 3));
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_transpose, 0, INT64_MIN);
}

TEST(slice_and_select) {
    VIEW(lmmc_tensor_slice, -1, INT64_MAX, INT64_MIN, -2);
    HOLDS(view, 2, 0, 5, 3);
    VIEW(lmmc_tensor_slice, 2, -2, 99, 1);
    HOLDS(view, 1, 2, 4, 5);
    VIEW(lmmc_tensor_slice, 2, INT64_MAX, INT64_MIN, INT64_MIN);
    HOLDS(view, 2, 5);
    VIEW(lmmc_tensor_slice, 0, 1, 1, 1);
    SHAPE(view, 0, 1, 3);
    VIEW(lmmc_tensor_select, 2, -2);
    SHAPE(view, 2, 1);
    HOLDS(view, 1, 4);
    REFUSED(INVALID_ARGUMENT, lmmc_tensor_slice, 0, 0, 1, 0);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_slice, 3, 0, 1, 1);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_select, 0, 2);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_select, -4, 0);
}

TEST(expand_squeeze_and_unsqueeze) {
    VIEW(lmmc_tensor_expand, LMMC_DIMS(1, -1, 2, 3));
    SHAPE(view, 1, 2, 2, 3);
    HOLDS(view, 0, 1, 2, 0, 1, 2, 3, 4, 5, 3, 4, 5);
    VIEW(lmmc_tensor_squeeze, LMMC_DIMS());
    SHAPE(view, 2, 3);
    VIEW(lmmc_tensor_squeeze, LMMC_DIMS(0));
    SHAPE(view, 2, 1, 3);
    VIEW(lmmc_tensor_unsqueeze, -1);
    SHAPE(view, 2, 1, 3, 1);
    while (view.ndim < LMMC_MAX_RANK) OK(lmmc_tensor_unsqueeze(&view, 0, &view));
    HOLDS(view, 0, 1, 2, 3, 4, 5);
    FAILS(INVALID_ARGUMENT, view, lmmc_tensor_unsqueeze(&view, 0, &view));
    REFUSED(DIMENSION_MISMATCH, lmmc_tensor_expand, LMMC_DIMS(4, 1, 3));
    REFUSED(INVALID_ARGUMENT, lmmc_tensor_expand, LMMC_DIMS(2, INT64_MAX, 3));
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_squeeze, LMMC_DIMS(3));
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_unsqueeze, 4);
}

TEST(reinterpret) {
    VIEW(lmmc_tensor_reinterpret, LMMC_UINT8);
    CHECK(view.dtype == LMMC_UINT8);
    REFUSED(NEEDS_COPY, lmmc_tensor_reinterpret, LMMC_INT16);
    REFUSED(UNSUPPORTED_DTYPE, lmmc_tensor_reinterpret, LMMC_DTYPE_NONE);
    float one = 1;
    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(1), NULL, &one, 0, &view));
    OK(lmmc_tensor_reinterpret(&view, LMMC_UINT16, &view));
    HOLDS(view, 0, 0x3f80);
}

TEST(as_strided_stays_inside_the_storage) {
    VIEW(lmmc_tensor_as_strided, LMMC_DIMS(2, 2), LMMC_DIMS(-1, 2), 3);
    HOLDS(view, 3, 5, 2, 4);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_as_strided, LMMC_DIMS(2), LMMC_DIMS(6), 0);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_as_strided, LMMC_DIMS(2), LMMC_DIMS(-1), 0);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_as_strided, LMMC_DIMS(3), LMMC_DIMS(INT64_MIN), 0);
    REFUSED(INDEX_OUT_OF_BOUNDS, lmmc_tensor_as_strided, LMMC_DIMS(), LMMC_DIMS(), INT64_MAX);
    REFUSED(DIMENSION_MISMATCH, lmmc_tensor_as_strided, LMMC_DIMS(2), LMMC_DIMS(), 0);

    OK(lmmc_tensor_wrap(LMMC_INT8, LMMC_DIMS(3), NULL, values + 1, 0, &base));
    OK(lmmc_tensor_as_strided(&base, LMMC_DIMS(2), LMMC_DIMS(2), 0, &view));
    HOLDS(view, 1, 3);
    FAILS(INDEX_OUT_OF_BOUNDS, view,
          lmmc_tensor_as_strided(&base, LMMC_DIMS(), LMMC_DIMS(), -1, &view));
}

TEST(lists_may_point_into_the_output) {
    OK(lmmc_tensor_wrap(LMMC_INT8, LMMC_DIMS(2, 3), NULL, values, 0, &view));
    OK(lmmc_tensor_as_strided(&view, lmmc_dims(view.strides + 1, 1), lmmc_dims(view.dims, 1), 4,
                              &view));
    CHECK(view.strides[0] == 2);
    HOLDS(view, 4);
}
