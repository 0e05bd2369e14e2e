/* The LMMC maths library's tensors of any rank: their descriptors, elements and views. */
#include "float64.h"

/* Positional, so that it also holds the order of the fields. */
static const lmmc_tensor_nd_t matrix = {2, {2, 3}, {3, 1}, values, 0};

static double element(const lmmc_tensor_nd_t *tensor, const size_t *index) {
    lmmc_real_t value;
    OK(lmmc_tensor_nd_get(tensor, index, &value));
    return value;
}

TEST(create_overwrites_the_struct_with_owned_row_major_zeros) {
    lmmc_tensor_nd_t t;
    memset(&t, 0x5a, sizeof t);
    t.dims[0] = 2, t.dims[1] = 1, t.dims[2] = 3;
    OK(lmmc_tensor_nd_create(3, t.dims, &t));
    CHECK(t.ndim == 3 && t.owns_data == 1 && is_zeroed(t.data, 6 * sizeof(double)));
    CHECK(!memcmp(t.dims, SIZES(2, 1, 3, 0, 0, 0, 0, 0), sizeof t.dims));
    CHECK(!memcmp(t.strides, SIZES(3, 3, 1, 0, 0, 0, 0, 0), sizeof t.strides));
    OK(lmmc_tensor_nd_set(&t, SIZES(1, 0, 1), 2.5));
    CHECK(t.data[4] == 2.5 && element(&t, SIZES(1, 0, 1)) == 2.5);

    lmmc_tensor_nd_t first = t;
    OK(lmmc_tensor_nd_create(LMMC_TENSOR_MAX_NDIM, SIZES(1, 1, 1, 1, 1, 1, 1, 2), &t));
    CHECK(first.data[4] == 2.5); /* success frees nothing */
    lmmc_tensor_nd_destroy(&first);
    lmmc_tensor_nd_destroy(&t);
    CHECK(is_zeroed(&t, sizeof t));
}

TEST(create_tells_overflow_from_a_failed_allocation) {
    lmmc_tensor_nd_t t = matrix;
    INVALID(t, lmmc_tensor_nd_create(0, SIZES(1), &t));
    INVALID(t, lmmc_tensor_nd_create(9, SIZES(1, 1, 1, 1, 1, 1, 1, 1, 1), &t));
    INVALID(t, lmmc_tensor_nd_create(2, SIZES(2, 0), &t));
    INVALID(t, lmmc_tensor_nd_create(1, NULL, &t));
    INVALID(t, lmmc_tensor_nd_create(1, SIZES(1), NULL));
    INVALID(t, lmmc_tensor_nd_create(2, SIZES(SIZE_MAX, 2), &t));
    INVALID(t, lmmc_tensor_nd_create(2, SIZES((size_t)1 << 32, (size_t)1 << 32), &t));
    INVALID(t, lmmc_tensor_nd_create(1, SIZES(SIZE_MAX / 8 + 1), &t));
    FAILS(ALLOCATION_FAILED, t, lmmc_tensor_nd_create(1, SIZES(SIZE_MAX / 8), &t));
    FAILS(ALLOCATION_FAILED, t, lmmc_tensor_nd_create(1, SIZES(SIZE_MAX / 64), &t));
}

TEST(destroy_frees_only_what_it_owns) {
    lmmc_tensor_nd_t borrowed = matrix, by_hand = {1, {1}, {1}, malloc(sizeof(double)), 1};
    lmmc_tensor_nd_destroy(&by_hand);
    lmmc_tensor_nd_destroy(&by_hand);
    lmmc_tensor_nd_destroy(&borrowed);
    CHECK(is_zeroed(&borrowed, sizeof borrowed));
    lmmc_tensor_nd_destroy(NULL);
}

TEST(any_strides_filled_by_hand_are_followed) {
    lmmc_tensor_nd_t transposed = {2, {3, 2}, {1, 3}, values, 0};
    CHECK(element(&transposed, SIZES(1, 1)) == 4);

    /* An axis of size 1 never steps, so no stride can make its address overflow. */
    lmmc_tensor_nd_t row = {2, {1, 3}, {SIZE_MAX, 2}, values, 0};
    lmmc_tensor_t view;
    CHECK(element(&row, SIZES(0, 2)) == 4);
    OK(lmmc_tensor_from_nd(&row, &view));
    HOLDS(view, 0, 2, 4);
}

TEST(bad_indices_and_pointers_are_invalid_arguments) {
    double value = 7;
    const size_t *bad[] = {SIZES(2, 0), SIZES(0, 3), SIZES(0, SIZE_MAX), NULL};
    for (int i = 0; i < COUNT(bad); i++) {
        INVALID(value, lmmc_tensor_nd_get(&matrix, bad[i], &value));
        INVALID(values, lmmc_tensor_nd_set(&matrix, bad[i], 9));
    }
    INVALID(value, lmmc_tensor_nd_get(&matrix, SIZES(0, 0), NULL));
}

static void refuse_everywhere(const lmmc_tensor_nd_t *bad) {
    const size_t origin[9] = {0};
    lmmc_tensor_nd_t out = matrix;
    lmmc_tensor_t view = garbage();
    double value = 7;
    INVALID(value, lmmc_tensor_nd_get(bad, origin, &value));
    INVALID(values, lmmc_tensor_nd_set(bad, origin, 9));
    INVALID(out, lmmc_tensor_nd_reshape_view(bad, 1, SIZES(6), &out));
    INVALID(out, lmmc_tensor_nd_permute(bad, SIZES(1, 0), &out));
    INVALID(out, lmmc_tensor_nd_contract(bad, &matrix, NULL, NULL, 0, &out));
    INVALID(out, lmmc_tensor_nd_contract(&matrix, bad, NULL, NULL, 0, &out));
    INVALID(out, lmmc_tensor_nd_mode_n_product(bad, &(lmmc_mat_t){1, 2, 2, values, 0}, 0, &out));
    INVALID(view, lmmc_tensor_from_nd(bad, &view));
}

TEST(invalid_descriptors_are_refused) {
    lmmc_tensor_nd_t bad[] = {
        {2, {2, 3}, {3, 1}, NULL, 0},
        {0, {2, 3}, {3, 1}, values, 0},
        {9, {1, 1, 1, 1, 1, 1, 1, 6}, {6, 6, 6, 6, 6, 6, 6, 1}, values, 0},
        {2, {2, 0}, {3, 1}, values, 0},
        {2, {1, 6}, {0, 1}, values, 0},
        {2, {SIZE_MAX, 2}, {1, 1}, values, 0},               /* the element count overflows */
        {2, {1u << 31, 1u << 31}, {1, 1}, values, 0},        /* the byte count */
        {2, {3, 2}, {SIZE_MAX / 2 + 1, 1}, values, 0},       /* one axis's offset */
        {2, {2, 3}, {SIZE_MAX, 1}, values, 0},               /* their sum */
        {2, {2, 3}, {SIZE_MAX / 4, 1}, values, 0},           /* that in bytes */
        {2, {2, 3}, {3, 1}, (double *)(UINTPTR_MAX - 15), 0} /* the address */
    };
    for (int i = 0; i < COUNT(bad); i++) refuse_everywhere(&bad[i]);
    refuse_everywhere(NULL);
}

TEST(reshape_view_borrows) {
    lmmc_tensor_nd_t owner, view;
    OK(lmmc_tensor_nd_create(2, SIZES(2, 3), &owner));
    OK(lmmc_tensor_nd_reshape_view(&owner, 3, SIZES(1, 3, 2), &view));
    CHECK(view.data == owner.data && view.owns_data == 0 && view.ndim == 3);
    CHECK(!memcmp(view.strides, SIZES(6, 2, 1), 3 * sizeof(size_t)));
    OK(lmmc_tensor_nd_reshape_view(&view, 2, view.dims + 1, &view));
    CHECK(!memcmp(view.dims, SIZES(3, 2, 0), 3 * sizeof(size_t)));
    INVALID(owner, lmmc_tensor_nd_reshape_view(&owner, 1, SIZES(6), &owner));
    lmmc_tensor_nd_destroy(&owner);
}

TEST(reshape_view_needs_equal_counts_and_exactly_row_major_strides) {
    lmmc_tensor_nd_t out = matrix, transposed = {2, {3, 2}, {1, 3}, values, 0};
    lmmc_tensor_nd_t odd_on_a_unit_axis = {2, {1, 6}, {7, 1}, values, 0};
    INVALID(out, lmmc_tensor_nd_reshape_view(&transposed, 1, SIZES(6), &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&odd_on_a_unit_axis, 1, SIZES(6), &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&matrix, 1, SIZES(5), &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&matrix, 1, SIZES(SIZE_MAX), &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&matrix, 2, SIZES(SIZE_MAX / 2 + 4, 2), &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&matrix, 0, SIZES(6), &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&matrix, 1, NULL, &out));
    INVALID(out, lmmc_tensor_nd_reshape_view(&matrix, 1, SIZES(6), NULL));
}

TEST(conversions_copy_nothing) {
    lmmc_tensor_t view, other;
    lmmc_tensor_nd_t nd;
    OK(lmmc_tensor_from_nd(&matrix, &view));
    CHECK(view.data == values && view.dtype == LMMC_FLOAT64 && view.flags == 0);
    OK(lmmc_tensor_transpose(&view, 0, 1, &other));
    OK(lmmc_tensor_to_nd(&other, &nd));
    CHECK(nd.data == values && nd.owns_data == 0 && element(&nd, SIZES(2, 1)) == 5);
    INVALID(view, lmmc_tensor_from_nd(&matrix, NULL));

    OK(lmmc_tensor_slice(&view, 0, INT64_MAX, INT64_MIN, -1, &other));
    INVALID(nd, lmmc_tensor_to_nd(&other, &nd));
    OK(lmmc_tensor_slice(&view, 0, 0, 0, 1, &other));
    INVALID(nd, lmmc_tensor_to_nd(&other, &nd));
    OK(lmmc_tensor_reinterpret(&view, LMMC_INT64, &other));
    INVALID(nd, lmmc_tensor_to_nd(&other, &nd));
    OK(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(), NULL, values, 0, &other));
    INVALID(nd, lmmc_tensor_to_nd(&other, &nd));
    OK(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(6), NULL, values, LMMC_READONLY, &other));
    FAILS(READ_ONLY, nd, lmmc_tensor_to_nd(&other, &nd));
}
