/* Reading and writing single elements. */
#include "check.h"

#include <math.h>

static lmmc_tensor_t scalar(lmmc_dtype_t dtype) { return counting(dtype, LMMC_DIMS()); }

TEST(every_dtype_stores_and_returns_a_value) {
    for (int dtype = LMMC_BOOL; dtype <= LMMC_FLOAT8_E5M2; dtype++) {
        lmmc_tensor_t t;
        lmmc_complex_t value;
        void *address;
        OK(lmmc_tensor_create(dtype, LMMC_DIMS(2, 3), &t));
        OK(lmmc_tensor_set(&t, LMMC_DIMS(1, 1), 5));
        OK(lmmc_tensor_get_complex(&t, LMMC_DIMS(-1, -2), &value));
        CHECK(value.real == (dtype == LMMC_BOOL ? 1 : 5) && value.imag == 0);
        OK(lmmc_tensor_at(&t, LMMC_DIMS(1, 1), &address));
        CHECK(address == (char *)t.data + 4 * lmmc_dtype_size(dtype));
        if (dtype < LMMC_COMPLEX64) HOLDS(t, 0, 0, 0, 0, value.real, 0);
        lmmc_tensor_destroy(&t);
    }
}

TEST(doubles_round_as_cast_does) {
    struct {
        lmmc_dtype_t dtype;
        double given, stored;
    } rows[] = {{LMMC_INT32, 2147483647.9, INT32_MAX},
                {LMMC_UINT8, -0.5, 0},
                {LMMC_INT8, -3.9, -3},
                {LMMC_BFLOAT16, 257, 256},
                {LMMC_FLOAT8_E4M3FN, 1e9, 448},
                {LMMC_FLOAT8_E5M2, 1.125 + 0x1p-40, 1.25},
                {LMMC_FLOAT16, 1 + 0x1p-11 + 0x1p-30, 1 + 0x1p-10}};
    for (int i = 0; i < COUNT(rows); i++) {
        lmmc_tensor_t t = scalar(rows[i].dtype);
        OK(lmmc_tensor_set(&t, LMMC_DIMS(), rows[i].given));
        HOLDS(t, rows[i].stored);
        OK(lmmc_tensor_fill(&t, rows[i].given));
        HOLDS(t, rows[i].stored);
        lmmc_tensor_destroy(&t);
    }
}

TEST(a_double_that_an_integer_cannot_hold_is_refused) {
    double numbers[] = {INFINITY, NAN, -3.5, 256};
    lmmc_tensor_t t = scalar(LMMC_UINT8);
    OK(lmmc_tensor_fill(&t, 7));
    for (int i = 0; i < COUNT(numbers); i++) {
        CHECK(lmmc_tensor_set(&t, LMMC_DIMS(), numbers[i]) == LMMC_STATUS_OUT_OF_RANGE);
        CHECK(lmmc_tensor_fill(&t, numbers[i]) == LMMC_STATUS_OUT_OF_RANGE);
    }
    HOLDS(t, 7);
    lmmc_tensor_destroy(&t);
}

TEST(wide_integers_are_exact_or_refused) {
    lmmc_tensor_t s = scalar(LMMC_INT64), u = scalar(LMMC_UINT64);
    lmmc_dims_t only = LMMC_DIMS();
    int64_t signed_value;
    uint64_t unsigned_value;
    OK(lmmc_tensor_set_int64(&s, only, INT64_MIN + 1));
    OK(lmmc_tensor_set_uint64(&u, only, UINT64_MAX - 1));
    FAILS(OUT_OF_RANGE, s, lmmc_tensor_set_uint64(&s, only, (uint64_t)INT64_MAX + 1));
    FAILS(OUT_OF_RANGE, u, lmmc_tensor_set_int64(&u, only, -1));
    OK(lmmc_tensor_get_int64(&s, only, &signed_value));
    OK(lmmc_tensor_get_uint64(&u, only, &unsigned_value));
    CHECK(signed_value == INT64_MIN + 1 && unsigned_value == UINT64_MAX - 1);
    FAILS(OUT_OF_RANGE, signed_value, lmmc_tensor_get_int64(&u, only, &signed_value));
    FAILS(OUT_OF_RANGE, unsigned_value, lmmc_tensor_get_uint64(&s, only, &unsigned_value));
    lmmc_tensor_destroy(&s);
    lmmc_tensor_destroy(&u);
}

TEST(narrow_integers_do_not_wrap) {
    lmmc_tensor_t t = scalar(LMMC_INT8);
    OK(lmmc_tensor_set_int64(&t, LMMC_DIMS(), -128));
    FAILS(OUT_OF_RANGE, t, lmmc_tensor_set_int64(&t, LMMC_DIMS(), -129));
    CHECK(says("-129 does not fit in int8"));
    FAILS(OUT_OF_RANGE, t, lmmc_tensor_set_uint64(&t, LMMC_DIMS(), 128));
    HOLDS(t, -128);
    lmmc_tensor_destroy(&t);
}

TEST(no_part_of_a_value_is_dropped) {
    lmmc_tensor_t z = scalar(LMMC_COMPLEX64), x = scalar(LMMC_FLOAT32);
    lmmc_complex_t pair;
    double real = 7;
    int64_t integer = 7;
    OK(lmmc_tensor_set_complex(&z, LMMC_DIMS(), (lmmc_complex_t){1.5, -2}));
    OK(lmmc_tensor_get_complex(&z, LMMC_DIMS(), &pair));
    CHECK(pair.real == 1.5 && pair.imag == -2);
    FAILS(UNSUPPORTED_DTYPE, real, lmmc_tensor_get(&z, LMMC_DIMS(), &real));
    FAILS(UNSUPPORTED_DTYPE, integer, lmmc_tensor_get_int64(&x, LMMC_DIMS(), &integer));
    FAILS(UNSUPPORTED_DTYPE, x, lmmc_tensor_set_complex(&x, LMMC_DIMS(), pair));
    lmmc_tensor_destroy(&z);
    lmmc_tensor_destroy(&x);
}

TEST(bad_indices_are_refused) {
    lmmc_tensor_t t = counting(LMMC_INT32, LMMC_DIMS(2, 3));
    lmmc_dims_t bad[] = {LMMC_DIMS(2, 0), LMMC_DIMS(0, -4), LMMC_DIMS(INT64_MIN, 0),
                         LMMC_DIMS(0, INT64_MAX), LMMC_DIMS(0), LMMC_DIMS(0, 0, 0), LMMC_DIMS()};
    double value = 7;
    for (int i = 0; i < COUNT(bad); i++) {
        FAILS(INDEX_OUT_OF_BOUNDS, value, lmmc_tensor_get(&t, bad[i], &value));
        FAILS(INDEX_OUT_OF_BOUNDS, t, lmmc_tensor_set(&t, bad[i], 9));
        CHECK(says("shape (2, 3)"));
    }
    FAILS(INVALID_ARGUMENT, value, lmmc_tensor_get(&t, lmmc_dims(NULL, 2), &value));
    HOLDS(t, 0, 1, 2, 3, 4, 5);
    lmmc_tensor_destroy(&t);
}

TEST(read_only_memory_refuses_every_write) {
    int32_t values[] = {1, 2};
    lmmc_tensor_t t;
    OK(lmmc_tensor_wrap(LMMC_INT32, LMMC_DIMS(2), NULL, values, LMMC_READONLY, &t));
    FAILS(READ_ONLY, values, lmmc_tensor_set(&t, LMMC_DIMS(0), 0));
    FAILS(READ_ONLY, values, lmmc_tensor_set_int64(&t, LMMC_DIMS(0), 0));
    FAILS(READ_ONLY, values, lmmc_tensor_copy(&t, &t));
    FAILS(READ_ONLY, values, lmmc_unary_into(LMMC_OP_NEG, &t, &t));
    FAILS(READ_ONLY, values, lmmc_tensor_fill(&t, 0));
    CHECK(says("fill: "));
}
