/* Statuses, dtypes, lists and versions. */
#include "check.h"

#define NAMED(text, expected) CHECK(strcmp(text, expected) == 0)
#define STATUS(name, value, text)                                                                \
    CHECK(LMMC_STATUS_##name == value);                                                          \
    NAMED(lmmc_status_string(LMMC_STATUS_##name), text)

TEST(statuses_keep_their_values_and_names) {
    STATUS(OK, 0, "ok");
    STATUS(INVALID_ARGUMENT, 1, "invalid argument");
    STATUS(DIMENSION_MISMATCH, 2, "dimension mismatch");
    STATUS(ALLOCATION_FAILED, 3, "allocation failed");
    STATUS(SINGULAR_MATRIX, 4, "singular matrix");
    STATUS(NOT_IMPLEMENTED, 5, "not implemented");
    STATUS(NUMERICAL_FAILURE, 6, "numerical failure");
    STATUS(NOT_POSITIVE_DEFINITE, 7, "not positive definite");
    STATUS(CONVERGENCE_FAILED, 8, "convergence failed");
    STATUS(OUT_OF_RANGE, 9, "out of range");
    STATUS(INDEX_OUT_OF_BOUNDS, 10, "index out of bounds");
    STATUS(EMPTY_INPUT, 12, "empty input");
    STATUS(READ_ONLY, 32, "read only");
    STATUS(OVERLAP, 33, "overlap");
    STATUS(UNSUPPORTED_DTYPE, 34, "unsupported dtype");
    STATUS(DIVISION_BY_ZERO, 35, "division by zero");
    STATUS(NEEDS_COPY, 36, "needs copy");
    STATUS(WRONG_TYPE, 37, "wrong type");
    int others[] = {-1, 11, 13, 31, 1000};
    for (int i = 0; i < COUNT(others); i++) NAMED(lmmc_status_string(others[i]), "unknown");
}

TEST(the_library_is_of_the_headers_version) {
    char release[32];
    sprintf(release, "%d.%d.%d", LMMC_VERSION_MAJOR, LMMC_VERSION_MINOR, LMMC_VERSION_PATCH);
    NAMED(lmmc_version(), release);
    CHECK(lmmc_abi_version() == LMMC_ABI_VERSION);
}

TEST(dtypes_keep_their_values_sizes_and_names) {
    const char *names[] = {"unknown", "bool",    "int8",    "int16",     "int32",     "int64",
                           "uint8",   "uint16",  "uint32",  "uint64",    "float16",   "bfloat16",
                           "float32", "float64", "complex64", "complex128", "float8_e4m3fn",
                           "float8_e5m2", "unknown"};
    size_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16, 1, 1, 0};
    for (int dtype = 0; dtype < COUNT(names); dtype++) {
        NAMED(lmmc_dtype_name(dtype), names[dtype]);
        CHECK(lmmc_dtype_size(dtype) == sizes[dtype]);
    }
    CHECK(lmmc_dtype_size(-1) == 0);
}

TEST(promotion) {
    lmmc_dtype_t out, rows[][3] = {{LMMC_BOOL, LMMC_INT8, LMMC_INT8},
                                   {LMMC_UINT8, LMMC_INT8, LMMC_INT16},
                                   {LMMC_UINT64, LMMC_INT8, LMMC_FLOAT64},
                                   {LMMC_INT64, LMMC_FLOAT16, LMMC_FLOAT16},
                                   {LMMC_FLOAT16, LMMC_BFLOAT16, LMMC_FLOAT32},
                                   {LMMC_FLOAT8_E4M3FN, LMMC_FLOAT8_E5M2, LMMC_FLOAT32},
                                   {LMMC_FLOAT8_E4M3FN, LMMC_BFLOAT16, LMMC_BFLOAT16},
                                   {LMMC_FLOAT64, LMMC_COMPLEX64, LMMC_COMPLEX128}};
    for (int i = 0; i < COUNT(rows); i++) {
        OK(lmmc_promote_types(rows[i][0], rows[i][1], &out));
        CHECK(out == rows[i][2]);
    }
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_promote_types(LMMC_BOOL, LMMC_DTYPE_NONE, &out));
    FAILS(UNSUPPORTED_DTYPE, out, lmmc_promote_types(99, LMMC_BOOL, &out));
    FAILS(INVALID_ARGUMENT, out, lmmc_promote_types(LMMC_BOOL, LMMC_BOOL, NULL));
}

TEST(ops_have_names) {
    NAMED(lmmc_op_name(LMMC_OP_NEG), "neg");
    NAMED(lmmc_op_name(LMMC_OP_ADD), "add");
    NAMED(lmmc_op_name(LMMC_OP_CUMSUM), "cumsum");
    NAMED(lmmc_op_name(0), "unknown");
    NAMED(lmmc_op_name(100000), "unknown");
}

TEST(lists_are_read_with_checks) {
    lmmc_dims_t list = LMMC_DIMS(4, 5, 6), part;
    int64_t entry;
    OK(lmmc_dims_at(list, 1, &entry));
    CHECK(entry == 5);
    OK(lmmc_dims_at(list, -3, &entry));
    CHECK(entry == 4);
    OK(lmmc_dims_back(list, &entry));
    CHECK(entry == 6);
    OK(lmmc_dims_front(list, &entry));
    CHECK(entry == 4);
    FAILS(INDEX_OUT_OF_BOUNDS, entry, lmmc_dims_at(list, 3, &entry));
    FAILS(INDEX_OUT_OF_BOUNDS, entry, lmmc_dims_at(list, INT64_MIN, &entry));
    FAILS(INDEX_OUT_OF_BOUNDS, entry, lmmc_dims_front(LMMC_DIMS(), &entry));
    FAILS(INDEX_OUT_OF_BOUNDS, entry, lmmc_dims_back(lmmc_dims(NULL, 0), &entry));
    FAILS(INVALID_ARGUMENT, entry, lmmc_dims_at(lmmc_dims(NULL, 2), 0, &entry));
    FAILS(INVALID_ARGUMENT, entry, lmmc_dims_at(lmmc_dims(list.data, -1), 0, &entry));
    FAILS(INVALID_ARGUMENT, entry, lmmc_dims_at(list, 0, NULL));

    OK(lmmc_dims_slice(list, 3, 0, &part));
    CHECK(lmmc_dims_equals(part, lmmc_dims(NULL, 0)));
    OK(lmmc_dims_slice(list, 1, 2, &part));
    CHECK(part.data == list.data + 1 && lmmc_dims_equals(part, LMMC_DIMS(5, 6)));
    CHECK(!lmmc_dims_equals(part, list) && !lmmc_dims_equals(part, LMMC_DIMS(5, 7)));
    CHECK(!lmmc_dims_equals(part, lmmc_dims(NULL, 2)));
    FAILS(INDEX_OUT_OF_BOUNDS, part, lmmc_dims_slice(list, 2, 2, &part));
    FAILS(INDEX_OUT_OF_BOUNDS, part, lmmc_dims_slice(list, -1, 1, &part));
    FAILS(INDEX_OUT_OF_BOUNDS, part, lmmc_dims_slice(list, INT64_MAX, INT64_MAX, &part));
    FAILS(INVALID_ARGUMENT, part, lmmc_dims_slice(list, 0, 1, NULL));
}

TEST(the_list_macro_evaluates_each_argument_once) {
    int calls = 0;
    lmmc_dims_t list = LMMC_DIMS(++calls);
    CHECK(calls == 1 && list.size == 1 && list.data[0] == 1 && LMMC_DIMS().size == 0);
}

TEST(a_message_outlasts_later_successes) {
    lmmc_tensor_t tensor;
    CHECK(lmmc_tensor_create(LMMC_INT8, LMMC_DIMS(2, -3), &tensor) != LMMC_STATUS_OK);
    OK(lmmc_tensor_create(LMMC_INT8, LMMC_DIMS(2), &tensor));
    lmmc_tensor_destroy(&tensor);
    NAMED(lmmc_last_error(), "create: shape (2, -3) has a negative size");
}

TEST(the_runtime_needs_no_initialisation) {
    const char *isa = lmmc_get_isa();
    CHECK(!strcmp(isa, "baseline") || !strcmp(isa, "avx2") || !strcmp(isa, "avx512"));
    OK(lmmc_deinit());
    OK(lmmc_init());
    OK(lmmc_init());
    OK(lmmc_set_num_threads(256));
    FAILS(INVALID_ARGUMENT, isa, lmmc_set_num_threads(0));
    FAILS(INVALID_ARGUMENT, isa, lmmc_set_num_threads(257));
    CHECK(lmmc_get_num_threads() == 256);
}
