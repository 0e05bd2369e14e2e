/* DLPack, seen through the structs that its specification lays out. */
#include "check.h"

typedef struct {
    void *data;
    int32_t device_type, device_id, ndim;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} DLTensor;

typedef struct DLManagedTensor {
    DLTensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensor *self);
} DLManagedTensor;

typedef struct DLManagedTensorVersioned {
    uint32_t major, minor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
} DLManagedTensorVersioned;

enum { CPU = 1, CUDA = 2, READ_ONLY = 1 };

static int16_t values[] = {0, 1, 2, 3, 4, 5, 6};
static int64_t shape[] = {2, 3};
static const DLTensor foreign = {values, CPU, 0, 2, 0, 16, 1, shape, NULL, sizeof(int16_t)};

static void count_versioned(DLManagedTensorVersioned *self) { ++*(int *)self->manager_ctx; }
static void count_legacy(DLManagedTensor *self) { ++*(int *)self->manager_ctx; }

TEST(an_export_describes_the_view_and_keeps_its_memory) {
    lmmc_tensor_t t = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3)), view;
    DLManagedTensorVersioned *versioned;
    DLManagedTensor *legacy;
    OK(lmmc_tensor_slice(&t, 1, INT64_MAX, INT64_MIN, -2, &view));
    OK(lmmc_tensor_to_dlpack(&view, &versioned));
    OK(lmmc_tensor_to_dlpack_legacy(&view, &legacy));
    lmmc_tensor_destroy(&view);
    lmmc_tensor_destroy(&t);
    CHECK(versioned->major == 1 && versioned->flags == 0);
    const DLTensor *exports[] = {&versioned->dl_tensor, &legacy->dl_tensor};
    for (int i = 0; i < COUNT(exports); i++) {
        const DLTensor *dl = exports[i];
        CHECK(dl->device_type == CPU && dl->device_id == 0);
        CHECK(lmmc_dims_equals(lmmc_dims(dl->shape, dl->ndim), LMMC_DIMS(2, 2)));
        CHECK(lmmc_dims_equals(lmmc_dims(dl->strides, dl->ndim), LMMC_DIMS(3, -2)));
        CHECK(*(float *)((char *)dl->data + dl->byte_offset) == 2);
    }
    versioned->deleter(versioned);
    legacy->deleter(legacy);
}

TEST(every_dtype_makes_the_round_trip) {
    int codes[] = {-1, 6, 0, 0, 0, 0, 1, 1, 1, 1, 2, 4, 2, 2, 5, 5, 10, 12};
    for (int dtype = LMMC_BOOL; dtype <= LMMC_FLOAT8_E5M2; dtype++) {
        lmmc_tensor_t t = counting(dtype, LMMC_DIMS()), back;
        DLManagedTensorVersioned *managed;
        OK(lmmc_tensor_to_dlpack(&t, &managed));
        CHECK(managed->dl_tensor.code == codes[dtype] && managed->dl_tensor.lanes == 1);
        CHECK(managed->dl_tensor.bits == 8 * lmmc_dtype_size(dtype));
        OK(lmmc_tensor_from_dlpack(managed, &back));
        CHECK(back.data == t.data && back.dtype == t.dtype && back.ndim == 0);
        lmmc_tensor_destroy(&t);
        lmmc_tensor_destroy(&back);
    }
}

TEST(an_import_calls_the_deleter_once) {
    int calls = 0;
    DLManagedTensor legacy = {foreign, &calls, count_legacy};
    DLManagedTensorVersioned versioned = {1, 99, &calls, count_versioned, 0, foreign};
    lmmc_tensor_t a, b;
    OK(lmmc_tensor_from_dlpack(&versioned, &a));
    OK(lmmc_tensor_from_dlpack_legacy(&legacy, &b));
    HOLDS(a, 1, 2, 3, 4, 5, 6);
    HOLDS(b, 1, 2, 3, 4, 5, 6);
    CHECK(calls == 0);
    lmmc_tensor_destroy(&a);
    lmmc_tensor_destroy(&b);
    CHECK(calls == 2);
}

TEST(read_only_crosses_only_in_the_versioned_form) {
    DLManagedTensorVersioned given = {1, 0, NULL, NULL, READ_ONLY, foreign}, *versioned;
    DLManagedTensor *legacy = NULL;
    lmmc_tensor_t t;
    OK(lmmc_tensor_from_dlpack(&given, &t));
    CHECK(t.flags & LMMC_READONLY);
    FAILS(READ_ONLY, legacy, lmmc_tensor_to_dlpack_legacy(&t, &legacy));
    OK(lmmc_tensor_to_dlpack(&t, &versioned));
    CHECK(versioned->flags == READ_ONLY);
    versioned->deleter(versioned);
    lmmc_tensor_destroy(&t);
}

TEST(wrapped_memory_is_not_exported) {
    DLManagedTensorVersioned *managed = NULL;
    lmmc_tensor_t t;
    OK(lmmc_tensor_wrap(LMMC_INT16, LMMC_DIMS(2), NULL, values, 0, &t));
    FAILS(NEEDS_COPY, managed, lmmc_tensor_to_dlpack(&t, &managed));
}

#define REFUSED(status, field, value)                                                            \
    managed = (DLManagedTensorVersioned){1, 0, &calls, count_versioned, 0, foreign};             \
    managed.field = value;                                                                       \
    FAILS(status, t, lmmc_tensor_from_dlpack(&managed, &t))

TEST(a_refused_import_stays_the_callers) {
    DLManagedTensorVersioned managed;
    lmmc_tensor_t t = garbage();
    int calls = 0;
    REFUSED(UNSUPPORTED_DTYPE, dl_tensor.lanes, 4);
    REFUSED(UNSUPPORTED_DTYPE, dl_tensor.bits, 4);
    REFUSED(UNSUPPORTED_DTYPE, dl_tensor.code, 3);
    REFUSED(NOT_IMPLEMENTED, dl_tensor.device_type, CUDA);
    REFUSED(INVALID_ARGUMENT, dl_tensor.ndim, 17);
    REFUSED(INVALID_ARGUMENT, dl_tensor.ndim, -1);
    REFUSED(INVALID_ARGUMENT, dl_tensor.shape, NULL);
    REFUSED(NEEDS_COPY, dl_tensor.byte_offset, 1);
    REFUSED(NOT_IMPLEMENTED, major, 2);
    managed.major = 1;
    FAILS(INVALID_ARGUMENT, t, lmmc_tensor_from_dlpack(&managed, NULL));
    FAILS(INVALID_ARGUMENT, t, lmmc_tensor_from_dlpack(NULL, &t));
    FAILS(INVALID_ARGUMENT, t, lmmc_tensor_from_dlpack_legacy(NULL, &t));
    CHECK(calls == 0);
}
