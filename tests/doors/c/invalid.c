/* Null pointers and invalid descriptors, in every position that takes a tensor or an output. */
#include "check.h"

#define INVALID(call) FAILS(INVALID_ARGUMENT, outputs, call)

static struct {
    lmmc_tensor_t tensor;
    lmmc_tensor_nd_t nd;
    lmmc_iter_t iter;
    lmmc_complex_t pair;
    double real;
    int64_t signed_integer;
    uint64_t unsigned_integer;
    void *address;
    struct DLManagedTensorVersioned *versioned;
    struct DLManagedTensor *legacy;
} outputs;

#define OUTPUT(field) (has_outputs ? &outputs.field : NULL)

static void refuse_as_only_input(const lmmc_tensor_t *t, bool has_outputs) {
    lmmc_dims_t zero = LMMC_DIMS(0), one = LMMC_DIMS(1);
    const lmmc_tensor_t *operands[] = {t};
    INVALID(lmmc_tensor_clone(t, OUTPUT(tensor)));
    INVALID(lmmc_tensor_cast(t, LMMC_INT8, OUTPUT(tensor)));
    INVALID(lmmc_tensor_alias(t, OUTPUT(tensor)));
    INVALID(lmmc_tensor_reshape(t, one, OUTPUT(tensor)));
    INVALID(lmmc_tensor_permute(t, zero, OUTPUT(tensor)));
    INVALID(lmmc_tensor_transpose(t, 0, 0, OUTPUT(tensor)));
    INVALID(lmmc_tensor_slice(t, 0, 0, 1, 1, OUTPUT(tensor)));
    INVALID(lmmc_tensor_select(t, 0, 0, OUTPUT(tensor)));
    INVALID(lmmc_tensor_expand(t, one, OUTPUT(tensor)));
    INVALID(lmmc_tensor_squeeze(t, zero, OUTPUT(tensor)));
    INVALID(lmmc_tensor_unsqueeze(t, 0, OUTPUT(tensor)));
    INVALID(lmmc_tensor_reinterpret(t, LMMC_INT8, OUTPUT(tensor)));
    INVALID(lmmc_tensor_as_strided(t, one, one, 0, OUTPUT(tensor)));
    INVALID(lmmc_tensor_at(t, zero, OUTPUT(address)));
    INVALID(lmmc_tensor_get(t, zero, OUTPUT(real)));
    INVALID(lmmc_tensor_get_int64(t, zero, OUTPUT(signed_integer)));
    INVALID(lmmc_tensor_get_uint64(t, zero, OUTPUT(unsigned_integer)));
    INVALID(lmmc_tensor_get_complex(t, zero, OUTPUT(pair)));
    INVALID(lmmc_tensor_to_dlpack(t, OUTPUT(versioned)));
    INVALID(lmmc_tensor_to_dlpack_legacy(t, OUTPUT(legacy)));
    INVALID(lmmc_tensor_to_nd(t, OUTPUT(nd)));
    INVALID(lmmc_iter_init(operands, 1, LMMC_ORDER_MEMORY, OUTPUT(iter)));
    INVALID(lmmc_unary(LMMC_OP_NEG, t, OUTPUT(tensor)));
    INVALID(lmmc_binary(LMMC_OP_ADD, t, t, OUTPUT(tensor)));
    INVALID(lmmc_ternary(LMMC_OP_CLAMP, t, t, t, OUTPUT(tensor)));
    INVALID(lmmc_reduce(LMMC_OP_SUM, t, zero, 0, OUTPUT(tensor)));
    INVALID(lmmc_matmul(t, t, OUTPUT(tensor)));
    INVALID(lmmc_dot(t, t, OUTPUT(tensor)));
}

static void refuse_as_target(lmmc_tensor_t *t) {
    INVALID(lmmc_tensor_retain(t));
    INVALID(lmmc_tensor_fill(t, 0));
    INVALID(lmmc_tensor_set(t, LMMC_DIMS(0), 0));
    INVALID(lmmc_tensor_set_int64(t, LMMC_DIMS(0), 0));
    INVALID(lmmc_tensor_set_uint64(t, LMMC_DIMS(0), 0));
    INVALID(lmmc_tensor_set_complex(t, LMMC_DIMS(0), outputs.pair));
}

static void refuse_among(const lmmc_tensor_t *bad, const lmmc_tensor_t *good) {
    for (int position = 0; position < 4; position++) {
        const lmmc_tensor_t *t[] = {good, good, good, good};
        t[position] = bad;
        INVALID(lmmc_iter_init(t, 4, LMMC_ORDER_ROW_MAJOR, &outputs.iter));
        INVALID(lmmc_ternary_into(LMMC_OP_CLAMP, t[0], t[1], t[2], t[3]));
        if (position >= 3) continue;
        INVALID(lmmc_ternary(LMMC_OP_CLAMP, t[0], t[1], t[2], &outputs.tensor));
        INVALID(lmmc_binary_into(LMMC_OP_ADD, t[0], t[1], t[2]));
        INVALID(lmmc_matmul_into(t[0], t[1], t[2]));
        INVALID(lmmc_dot_into(t[0], t[1], t[2]));
        if (position >= 2) continue;
        INVALID(lmmc_binary(LMMC_OP_ADD, t[0], t[1], &outputs.tensor));
        INVALID(lmmc_matmul(t[0], t[1], &outputs.tensor));
        INVALID(lmmc_dot(t[0], t[1], &outputs.tensor));
        INVALID(lmmc_unary_into(LMMC_OP_NEG, t[0], t[1]));
        INVALID(lmmc_reduce_into(LMMC_OP_SUM, t[0], LMMC_DIMS(), 1, t[1]));
        INVALID(lmmc_tensor_copy(t[0], t[1]));
    }
}

static void refuse_everywhere(lmmc_tensor_t *bad) {
    lmmc_tensor_t good = counting(LMMC_FLOAT64, LMMC_DIMS(1));
    memset(&outputs, 0x5a, sizeof outputs);
    refuse_as_only_input(bad, true);
    refuse_as_target(bad);
    refuse_among(bad, &good);
    CHECK(lmmc_tensor_shape(bad).size == 0 && lmmc_tensor_numel(bad) == 0);
    CHECK(!lmmc_tensor_is_contiguous(bad));
    lmmc_tensor_destroy(&good);
}

TEST(a_null_tensor) { refuse_everywhere(NULL); }

TEST(a_zeroed_descriptor) { refuse_everywhere(&(lmmc_tensor_t){0}); }

TEST(a_destroyed_descriptor) {
    lmmc_tensor_t t = counting(LMMC_FLOAT64, LMMC_DIMS(1));
    lmmc_tensor_destroy(&t);
    refuse_everywhere(&t);
    CHECK(says("destroyed"));
}

TEST(a_corrupt_descriptor) {
    double value = 0;
    lmmc_tensor_t bad[5];
    for (int i = 0; i < COUNT(bad); i++)
        OK(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(1), NULL, &value, 0, &bad[i]));
    bad[0].ndim = -1;
    bad[1].ndim = LMMC_MAX_RANK + 1;
    bad[2].dtype = 99;
    bad[3].device = 1;
    bad[4] = garbage();
    for (int i = 0; i < COUNT(bad); i++) refuse_everywhere(&bad[i]);
}

TEST(a_null_output) {
    lmmc_tensor_t good = counting(LMMC_FLOAT64, LMMC_DIMS(1));
    refuse_as_only_input(&good, false);
    INVALID(lmmc_memory_stats(NULL));
    lmmc_tensor_destroy(&good);
}
