/* How tensors begin and end. */
#include "check.h"

static void count_call(void *calls) { ++*(int *)calls; }

TEST(create_gives_aligned_row_major_zeros) {
    for (int dtype = LMMC_BOOL; dtype <= LMMC_FLOAT8_E5M2; dtype++) {
        lmmc_tensor_t t = garbage();
        OK(lmmc_tensor_create(dtype, LMMC_DIMS(2, 3, 4), &t));
        SHAPE(t, 2, 3, 4);
        CHECK(t.strides[0] == 12 && t.strides[1] == 4 && t.strides[2] == 1);
        CHECK((int)t.dtype == dtype && t.flags == LMMC_OWNS_DATA && t.device == LMMC_DEVICE_CPU);
        CHECK((uintptr_t)t.data % 64 == 0 && t.reserved[0] == 0 && t.reserved[3] == 0);
        CHECK(lmmc_tensor_numel(&t) == 24 && lmmc_tensor_is_contiguous(&t));
        for (size_t i = 0; i < 24 * lmmc_dtype_size(dtype); i++) CHECK(((char *)t.data)[i] == 0);
        memset(t.data, 1, 24 * lmmc_dtype_size(dtype));
        lmmc_tensor_destroy(&t);
    }
}

TEST(ranks_run_from_0_to_16) {
    int64_t ones[17] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    lmmc_tensor_t t = garbage();
    for (int rank = 0; rank <= 16; rank++) {
        OK(lmmc_tensor_create(LMMC_INT8, lmmc_dims(ones, rank), &t));
        CHECK(t.ndim == rank);
        HOLDS(t, 0);
        lmmc_tensor_destroy(&t);
    }
    FAILS(INVALID_ARGUMENT, t, lmmc_tensor_create(LMMC_INT8, lmmc_dims(ones, 17), &t));
}

TEST(an_empty_tensor_has_an_address) {
    lmmc_tensor_t t;
    OK(lmmc_tensor_empty(LMMC_FLOAT32, LMMC_DIMS(3, 0), &t));
    CHECK(t.data != NULL && lmmc_tensor_numel(&t) == 0);
    lmmc_tensor_destroy(&t);
    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(0), NULL, NULL, 0, &t));
    CHECK(t.data != NULL);
    OK(lmmc_tensor_fill(&t, 1));
}

TEST(bad_shapes_are_refused) {
    lmmc_status_t (*makers[])(lmmc_dtype_t, lmmc_dims_t, lmmc_tensor_t *) = {lmmc_tensor_create,
                                                                             lmmc_tensor_empty};
    lmmc_tensor_t t = garbage();
    int64_t big = INT64_C(1) << 32;
    for (int i = 0; i < COUNT(makers); i++) {
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT8, LMMC_DIMS(-1), &t));
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT8, LMMC_DIMS(big, big), &t));
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT8, LMMC_DIMS(0, big, big), &t));
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT16, LMMC_DIMS(INT64_MAX), &t));
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT8, lmmc_dims(NULL, 1), &t));
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT8, lmmc_dims(&big, -1), &t));
        FAILS(INVALID_ARGUMENT, t, makers[i](LMMC_INT8, LMMC_DIMS(1), NULL));
        FAILS(UNSUPPORTED_DTYPE, t, makers[i](LMMC_DTYPE_NONE, LMMC_DIMS(1), &t));
        FAILS(UNSUPPORTED_DTYPE, t, makers[i](99, LMMC_DIMS(1), &t));
        FAILS(ALLOCATION_FAILED, t, makers[i](LMMC_INT8, LMMC_DIMS(INT64_MAX), &t));
    }
}

TEST(the_shape_may_point_into_the_output) {
    lmmc_tensor_t t = garbage();
    t.dims[1] = 2, t.dims[2] = 3;
    OK(lmmc_tensor_create(LMMC_INT8, lmmc_dims(t.dims + 1, 2), &t));
    SHAPE(t, 2, 3);
    lmmc_tensor_destroy(&t);
}

TEST(destroy_is_safe_to_repeat) {
    lmmc_tensor_t t = counting(LMMC_INT8, LMMC_DIMS(3)), zeroed = {0};
    lmmc_tensor_destroy(&t);
    CHECK(t.data == NULL && t.storage == NULL && t.flags == 0 && t.dtype == LMMC_DTYPE_NONE);
    lmmc_tensor_destroy(&t);
    lmmc_tensor_destroy(&zeroed);
    lmmc_tensor_destroy(NULL);
}

TEST(only_a_retained_view_holds_the_memory) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(2, 3)), row, other;
    int64_t held = memory().live_bytes;
    OK(lmmc_tensor_alias(&t, &other));
    lmmc_tensor_destroy(&other);
    OK(lmmc_tensor_select(&t, 0, 1, &row));
    CHECK(row.flags == 0 && row.storage == t.storage);
    OK(lmmc_tensor_retain(&row));
    OK(lmmc_tensor_retain(&row)); /* a descriptor holds at most one count */
    lmmc_tensor_destroy(&t);
    CHECK(memory().live_bytes == held);
    HOLDS(row, 3, 4, 5);
    lmmc_tensor_destroy(&row);
}

TEST(wrap_borrows_the_callers_memory) {
    float values[] = {0, 1, 2, 3, 4, 5};
    lmmc_tensor_t t;
    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(3, 2), (int64_t[]){-1, 3}, values + 2, 0, &t));
    CHECK(t.flags == 0 && t.storage == NULL && memory().live_bytes == 0);
    HOLDS(t, 2, 5, 1, 4, 0, 3);
    OK(lmmc_tensor_set(&t, LMMC_DIMS(0, 1), 9));
    CHECK(values[5] == 9);
    FAILS(NEEDS_COPY, t, lmmc_tensor_retain(&t));
    lmmc_tensor_destroy(&t);
}

TEST(the_last_owner_calls_the_deleter) {
    int16_t values[] = {1, 2, 3};
    int calls = 0;
    lmmc_tensor_t t, tail;
    OK(lmmc_tensor_adopt(LMMC_INT16, LMMC_DIMS(3), NULL, values, LMMC_READONLY, count_call, &calls,
                         &t));
    CHECK(t.data == values && t.flags == (LMMC_OWNS_DATA | LMMC_READONLY));
    OK(lmmc_tensor_slice(&t, 0, 1, 3, 1, &tail));
    OK(lmmc_tensor_retain(&tail));
    lmmc_tensor_destroy(&t);
    CHECK(calls == 0);
    HOLDS(tail, 2, 3);
    lmmc_tensor_destroy(&tail);
    CHECK(calls == 1);

    OK(lmmc_tensor_adopt(LMMC_INT16, LMMC_DIMS(3), NULL, values, 0, NULL, NULL, &t));
    lmmc_tensor_destroy(&t);
}

static void destroy_tensor(void *tensor) { lmmc_tensor_destroy(tensor); }

TEST(a_deleter_may_call_the_library) {
    lmmc_tensor_t inner = counting(LMMC_INT64, LMMC_DIMS(20000)), outer;
    OK(lmmc_tensor_adopt(LMMC_INT64, LMMC_DIMS(2), NULL, inner.data, 0, destroy_tensor, &inner,
                         &outer));
    lmmc_tensor_destroy(&outer);
    CHECK(inner.data == NULL);
}

#define BOTH_REFUSE(status, dims, strides, data, flags, out)                                     \
    FAILS(status, t, lmmc_tensor_wrap(LMMC_INT32, dims, strides, data, flags, out));             \
    FAILS(status, t, lmmc_tensor_adopt(LMMC_INT32, dims, strides, data, flags, count_call,       \
                                       &calls, out))

TEST(bad_memory_is_refused_and_stays_the_callers) {
    int32_t values[4];
    int64_t huge[] = {INT64_MAX / 4}, least[] = {INT64_MIN}, far_down[] = {-(INT64_C(1) << 59)};
    int calls = 0;
    lmmc_tensor_t t = garbage();
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(3), NULL, NULL, 0, &t);
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(3), NULL, values, 0, NULL);
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(-3), NULL, values, 0, &t);
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(3), NULL, values, LMMC_OWNS_DATA, &t);
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(3), huge, values, 0, &t);
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(3), least, values, 0, &t);
    BOTH_REFUSE(INVALID_ARGUMENT, LMMC_DIMS(3), far_down, values, 0, &t); /* below address 0 */
    BOTH_REFUSE(NEEDS_COPY, LMMC_DIMS(3), NULL, (char *)values + 1, 0, &t);
    CHECK(calls == 0);
}

TEST(copies_own_new_row_major_memory) {
    double values[] = {0.5, 1.5, -2.5, 300};
    lmmc_tensor_t t, copy;
    OK(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(2, 2), (int64_t[]){1, 2}, values, LMMC_READONLY,
                        &t));
    OK(lmmc_tensor_clone(&t, &copy));
    CHECK(copy.flags == LMMC_OWNS_DATA && copy.strides[0] == 2 && copy.strides[1] == 1);
    HOLDS(copy, 0.5, -2.5, 1.5, 300);
    FAILS(INVALID_ARGUMENT, copy, lmmc_tensor_clone(&copy, &copy)); /* it would leak */
    FAILS(UNSUPPORTED_DTYPE, copy, lmmc_tensor_cast(&t, LMMC_DTYPE_NONE, &copy));
    lmmc_tensor_destroy(&copy);

    OK(lmmc_tensor_cast(&t, LMMC_INT8, &t)); /* a borrowed descriptor may be replaced */
    CHECK(t.flags == LMMC_OWNS_DATA && t.dtype == LMMC_INT8);
    HOLDS(t, 0, -2, 1, 127);
    lmmc_tensor_destroy(&t);
}
