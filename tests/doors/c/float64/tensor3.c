/* The LMMC maths library's tensors of three axes: their descriptors, elements and views. */
#include "float64.h"

/* Positional, so that it also holds the order of the fields. */
static const lmmc_tensor3_t box = {2, 2, 3, 6, 3, 1, values, 0};

TEST(tensor3_is_created_by_the_same_rules) {
    lmmc_tensor3_t t;
    OK(lmmc_tensor3_create(2, 3, 4, &t));
    CHECK(t.dim0 == 2 && t.dim1 == 3 && t.dim2 == 4 && t.owns_data == 1 && t.data[23] == 0);
    CHECK(t.stride0 == 12 && t.stride1 == 4 && t.stride2 == 1);
    INVALID(t, lmmc_tensor3_create(2, 0, 4, &t));
    INVALID(t, lmmc_tensor3_create(SIZE_MAX, 2, 2, &t));
    INVALID(t, lmmc_tensor3_create(1, 1, 1, NULL));
    FAILS(ALLOCATION_FAILED, t, lmmc_tensor3_create(1 << 20, 1 << 20, 1 << 20, &t));
    lmmc_tensor3_destroy(&t);
    CHECK(is_zeroed(&t, sizeof t));
}

TEST(wrap_borrows_and_destroy_leaves_the_memory) {
    lmmc_tensor3_t t;
    memset(&t, 0x5a, sizeof t);
    OK(lmmc_tensor3_wrap(3, 1, 2, 1, SIZE_MAX, 6, values, &t));
    CHECK(t.data == values && t.owns_data == 0 && t.stride1 == SIZE_MAX);
    TENSOR3_HOLDS(t, 0, 6, 1, 7, 2, 8);
    INVALID(t, lmmc_tensor3_wrap(1, 1, 1, 1, 1, 1, values, NULL));
    lmmc_tensor3_destroy(&t);
    CHECK(is_zeroed(&t, sizeof t));
    lmmc_tensor3_destroy(NULL);
}

TEST(elements_follow_the_strides_and_may_be_nan) {
    double memory[6] = {0}, value = 7;
    lmmc_tensor3_t t = {2, 1, 2, 1, 1, 4, memory, 0};
    OK(lmmc_tensor3_fill(&t, 3));
    OK(lmmc_tensor3_set(&t, 1, 0, 0, -1));
    CHECK(!memcmp(memory, (double[]){3, -1, 0, 0, 3, 3}, sizeof memory));
    INVALID(value, lmmc_tensor3_get(&t, 2, 0, 0, &value));
    INVALID(value, lmmc_tensor3_get(&t, 0, 1, 0, &value));
    INVALID(value, lmmc_tensor3_get(&t, 0, 0, 0, NULL));
    INVALID(memory, lmmc_tensor3_set(&t, 0, 0, SIZE_MAX, 1));
    OK(lmmc_tensor3_set(&t, 0, 0, 1, NAN));
    OK(lmmc_tensor3_get(&t, 0, 0, 1, &value));
    CHECK(isnan(value) && isnan(memory[4]));

    lmmc_tensor3_t overlapping = {2, 2, 2, 1, 1, 1, memory, 0};
    OK(lmmc_tensor3_fill(&overlapping, NAN));
    CHECK(isnan(memory[0]) && isnan(memory[3]) && memory[5] == 3);
}

static void refuse_everywhere(lmmc_tensor3_t *bad) {
    double memory[12] = {0}, value = 7;
    lmmc_tensor3_t out = {2, 2, 3, 6, 3, 1, memory, 0};
    lmmc_mat_t mat = {2, 3, 3, memory, 0};
    lmmc_tensor_t view = garbage();
    INVALID(value, lmmc_tensor3_get(bad, 0, 0, 0, &value));
    INVALID(values, lmmc_tensor3_set(bad, 0, 0, 0, 9));
    INVALID(values, lmmc_tensor3_fill(bad, 9));
    INVALID(out, lmmc_tensor3_reshape_view(bad, 1, 1, 12, &out));
    INVALID(out, lmmc_tensor3_slice_view(bad, 0, 1, 0, 1, 0, 1, &out));
    INVALID(memory, lmmc_tensor3_add(bad, &box, &out));
    INVALID(memory, lmmc_tensor3_div(&box, bad, &out));
    INVALID(values, lmmc_tensor3_mul(&box, &box, bad));
    INVALID(memory, lmmc_tensor3_scale(bad, 2, &out));
    INVALID(values, lmmc_tensor3_scale(&box, 2, bad));
    INVALID(memory, lmmc_tensor3_sum_axis(bad, 0, &mat));
    INVALID(value, lmmc_tensor3_sum(bad, &value));
    INVALID(value, lmmc_tensor3_max(bad, &value));
    INVALID(value, lmmc_tensor3_min(bad, &value));
    INVALID(value, lmmc_tensor3_norm_fro(bad, &value));
    INVALID(view, lmmc_tensor_from_tensor3(bad, &view));
    if (bad)
        INVALID(out, lmmc_tensor3_wrap(bad->dim0, bad->dim1, bad->dim2, bad->stride0, bad->stride1,
                                       bad->stride2, bad->data, &out));
}

TEST(invalid_descriptors_are_refused) {
    lmmc_tensor3_t bad[] = {
        {2, 2, 3, 6, 3, 1, NULL, 0},
        {2, 0, 3, 6, 3, 1, values, 0},
        {1, 2, 3, 0, 3, 1, values, 0},
        {SIZE_MAX, 2, 3, 1, 1, 1, values, 0},               /* the element count overflows */
        {1u << 31, 1u << 31, 1, 1, 1, 1, values, 0},        /* the byte count */
        {2, 2, 3, SIZE_MAX / 4, 3, 1, values, 0},           /* an offset */
        {2, 2, 3, 6, 3, 1, (double *)(UINTPTR_MAX - 15), 0} /* the address */
    };
    for (int i = 0; i < COUNT(bad); i++) refuse_everywhere(&bad[i]);
    refuse_everywhere(NULL);
}

TEST(reshape_view_needs_a_contiguous_input_and_equal_counts) {
    lmmc_tensor3_t view, gaps = {2, 2, 2, 6, 3, 1, values, 0};
    lmmc_tensor3_t odd_on_a_unit_axis = {1, 2, 3, 7, 3, 1, values, 0};
    OK(lmmc_tensor3_reshape_view(&box, 3, 4, 1, &view));
    CHECK(view.data == values && view.owns_data == 0 && view.dim0 == 3 && view.dim1 == 4);
    CHECK(view.stride0 == 4 && view.stride1 == 1 && view.stride2 == 1);
    OK(lmmc_tensor3_reshape_view(&odd_on_a_unit_axis, 6, 1, 1, &view));
    INVALID(view, lmmc_tensor3_reshape_view(&gaps, 8, 1, 1, &view));
    INVALID(view, lmmc_tensor3_reshape_view(&box, 12, 0, 1, &view));
    INVALID(view, lmmc_tensor3_reshape_view(&box, SIZE_MAX / 2 + 7, 2, 1, &view));
    INVALID(view, lmmc_tensor3_reshape_view(&box, 12, 1, 1, NULL));
    FAILS(DIMENSION_MISMATCH, view, lmmc_tensor3_reshape_view(&box, 2, 2, 2, &view));
}

TEST(slice_view_is_half_open_and_not_empty) {
    lmmc_tensor3_t view;
    OK(lmmc_tensor3_slice_view(&box, 1, 2, 0, 2, 1, 3, &view));
    CHECK(view.data == values + 7 && view.owns_data == 0 && view.dim0 == 1 && view.stride0 == 6);
    TENSOR3_HOLDS(view, 7, 8, 10, 11);
    INVALID(view, lmmc_tensor3_slice_view(&box, 1, 1, 0, 2, 0, 3, &view));
    INVALID(view, lmmc_tensor3_slice_view(&box, 0, 2, 2, 1, 0, 3, &view));
    INVALID(view, lmmc_tensor3_slice_view(&box, 0, 2, 0, 2, 0, 4, &view));
    INVALID(view, lmmc_tensor3_slice_view(&box, SIZE_MAX, 2, 0, 2, 0, 3, &view));
    INVALID(view, lmmc_tensor3_slice_view(&box, 0, 2, 0, 2, 0, 3, NULL));
}

TEST(a_view_may_replace_only_a_borrowing_input) {
    lmmc_tensor3_t owner, view;
    OK(lmmc_tensor3_create(2, 2, 3, &owner));
    INVALID(owner, lmmc_tensor3_reshape_view(&owner, 12, 1, 1, &owner));
    INVALID(owner, lmmc_tensor3_slice_view(&owner, 0, 1, 0, 1, 0, 1, &owner));
    OK(lmmc_tensor3_slice_view(&owner, 0, 2, 0, 2, 0, 3, &view));
    OK(lmmc_tensor3_reshape_view(&view, 3, 2, 2, &view));
    OK(lmmc_tensor3_slice_view(&view, 2, 3, 1, 2, 0, 2, &view));
    CHECK(view.data == owner.data + 10 && view.owns_data == 0 && view.dim2 == 2);
    lmmc_tensor3_destroy(&owner);
}

TEST(conversions_copy_nothing) {
    lmmc_tensor_t view;
    lmmc_tensor3_t t;
    OK(lmmc_tensor_from_tensor3(&box, &view));
    OK(lmmc_tensor_transpose(&view, 0, 2, &view));
    OK(lmmc_tensor_to_tensor3(&view, &t));
    CHECK(t.data == values && t.owns_data == 0 && t.dim0 == 3 && t.stride0 == 1 && t.stride2 == 6);
    INVALID(t, lmmc_tensor_to_tensor3(&view, NULL));
    OK(lmmc_tensor_select(&view, 0, 0, &view));
    INVALID(t, lmmc_tensor_to_tensor3(&view, &t));
}
