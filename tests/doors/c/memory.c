/* The allocator, the statistics and the cache. */
#include "check.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

typedef struct {
    int allowed; /* allocations that will still succeed */
    int64_t blocks, bytes;
} ledger_t;

/* Its blocks are dirty, and aligned no better than malloc promises. */
static void *allocate(void *context, size_t size) {
    ledger_t *ledger = context;
    if (ledger->allowed-- <= 0) return NULL;
    ledger->blocks++;
    ledger->bytes += size;
    return (char *)memset(malloc(size + 16), 0xff, size + 16) + 16;
}

static void release(void *context, void *block, size_t size) {
    ledger_t *ledger = context;
    ledger->blocks--;
    ledger->bytes -= size;
    free((char *)block - 16);
}

static void use(ledger_t *ledger) {
    OK(lmmc_set_allocator(&(lmmc_allocator_t){allocate, release, ledger}));
}

static lmmc_tensor_t bytes(int64_t size) {
    lmmc_tensor_t tensor;
    OK(lmmc_tensor_empty(LMMC_UINT8, LMMC_DIMS(size), &tensor));
    return tensor;
}

TEST(each_block_returns_to_its_own_allocator) {
    ledger_t first = {.allowed = 9}, second = {.allowed = 9};
    lmmc_tensor_t a, b, from_malloc = bytes(100);
    lmmc_empty_cache();
    use(&first);
    OK(lmmc_tensor_create(LMMC_INT32, LMMC_DIMS(3), &a));
    HOLDS(a, 0, 0, 0);
    CHECK((uintptr_t)a.data % 64 == 0);
    use(&second);
    b = bytes(MIB);
    lmmc_tensor_destroy(&from_malloc);
    CHECK(first.blocks == 1 && second.blocks == 1);
    CHECK(memory().live_bytes == first.bytes + second.bytes);
    OK(lmmc_set_allocator(NULL));
    lmmc_tensor_destroy(&a);
    lmmc_tensor_destroy(&b);
    CHECK(first.bytes == 0 && second.bytes == 0 && memory().cached_bytes == 0);
}

TEST(an_allocator_needs_both_functions) {
    lmmc_allocator_t halves[] = {{allocate, NULL, NULL}, {NULL, release, NULL}};
    FAILS(INVALID_ARGUMENT, halves, lmmc_set_allocator(&halves[0]));
    FAILS(INVALID_ARGUMENT, halves, lmmc_set_allocator(&halves[1]));
}

static lmmc_tensor_t square, out;
static int deleter_calls;

static void count_call(void *calls) { ++*(int *)calls; }

/* Fails the call's first allocation, then its second, and so on until it succeeds. */
#define SURVIVES_EACH_FAILURE(allocations, call)                                                 \
    for (int allowed = 0; allowed <= allocations; allowed++) {                                   \
        ledger_t ledger = {.allowed = allowed};                                                  \
        lmmc_tensor_t before;                                                                    \
        OK(lmmc_tensor_clone(&square, &before));                                                 \
        use(&ledger);                                                                            \
        if (allowed < allocations) {                                                             \
            FAILS(ALLOCATION_FAILED, out, call);                                                 \
            CHECK(!memcmp(before.data, square.data, 256 * 256 * sizeof(float)));                 \
            CHECK(deleter_calls == 0);                                                           \
        } else {                                                                                 \
            OK(call);                                                                            \
            lmmc_tensor_destroy(&out);                                                           \
        }                                                                                        \
        OK(lmmc_set_allocator(NULL));                                                            \
        lmmc_tensor_destroy(&before);                                                            \
        CHECK(ledger.blocks == 0 && ledger.bytes == 0);                                          \
    }

TEST(a_failed_allocation_changes_and_leaks_nothing) {
    lmmc_tensor_t transposed, woven;
    square = counting(LMMC_FLOAT32, LMMC_DIMS(256, 256));
    OK(lmmc_tensor_transpose(&square, 0, 1, &transposed));
    OK(lmmc_tensor_as_strided(&square, LMMC_DIMS(3, 2), LMMC_DIMS(2, 3), 0, &woven));
    SURVIVES_EACH_FAILURE(1, lmmc_tensor_create(LMMC_INT8, LMMC_DIMS(3), &out));
    SURVIVES_EACH_FAILURE(1, lmmc_tensor_empty(LMMC_INT8, LMMC_DIMS(0), &out));
    SURVIVES_EACH_FAILURE(1, lmmc_tensor_clone(&transposed, &out));
    SURVIVES_EACH_FAILURE(1, lmmc_tensor_cast(&square, LMMC_FLOAT16, &out));
    SURVIVES_EACH_FAILURE(1, lmmc_binary(LMMC_OP_ADD, &square, &transposed, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_reduce(LMMC_OP_SUM, &square, LMMC_DIMS(), 0, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_matmul(&square, &square, &out));
    SURVIVES_EACH_FAILURE(0, lmmc_unary_into(LMMC_OP_NEG, &square, &square));
    SURVIVES_EACH_FAILURE(1, lmmc_unary_into(LMMC_OP_NEG, &woven, &woven));
    SURVIVES_EACH_FAILURE(1, lmmc_tensor_copy(&transposed, &square));
    SURVIVES_EACH_FAILURE(2, lmmc_matmul_into(&square, &square, &square));
    SURVIVES_EACH_FAILURE(1, lmmc_tensor_adopt(LMMC_INT8, LMMC_DIMS(1), NULL, square.data, 0,
                                               count_call, &deleter_calls, &out));
    CHECK(deleter_calls == 1);
    deleter_calls = 0;

    struct DLManagedTensorVersioned *managed = NULL;
    use(&(ledger_t){.allowed = 0});
    FAILS(ALLOCATION_FAILED, managed, lmmc_tensor_to_dlpack(&square, &managed));
    OK(lmmc_set_allocator(NULL));
    lmmc_tensor_destroy(&square);
}

TEST(nor_does_one_in_an_op_that_needs_scratch) {
    lmmc_tensor_t transposed, flat, cube, index, halves, rows[256];
    const lmmc_tensor_t *listed[256];
    square = counting(LMMC_FLOAT32, LMMC_DIMS(256, 256));
    OK(lmmc_tensor_transpose(&square, 0, 1, &transposed));
    OK(lmmc_tensor_reshape(&square, LMMC_DIMS(-1), &flat));
    OK(lmmc_tensor_reshape(&square, LMMC_DIMS(64, 16, 64), &cube));
    OK(lmmc_tensor_create(LMMC_INT64, LMMC_DIMS(256 * 256), &index));
    OK(lmmc_tensor_cast(&flat, LMMC_BFLOAT16, &halves));
    for (int i = 0; i < COUNT(rows); i++) {
        OK(lmmc_tensor_select(&square, 0, 255 - i, &rows[i]));
        listed[i] = &rows[i];
    }
    SURVIVES_EACH_FAILURE(2, lmmc_var(&square, 1, LMMC_DIMS(), 0, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_argsort(&flat, 0, 0, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_topk(&flat, 5000, 0, 1, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_order_statistic(LMMC_OP_MEDIAN, &flat, 0, 0, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_bincount(&index, &flat, 3, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_nonzero(&square, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_scatter(LMMC_OP_SCATTER_ADD, &halves, 0, &index, &halves, &out));
    SURVIVES_EACH_FAILURE(2, lmmc_stack(listed, COUNT(listed), 0, &out));
    SURVIVES_EACH_FAILURE(5, lmmc_contract(&cube, &cube, LMMC_DIMS(0, 2), LMMC_DIMS(2, 0), &out));
    SURVIVES_EACH_FAILURE(2, lmmc_stack_into(listed, COUNT(listed), 0, &square));
    SURVIVES_EACH_FAILURE(1, lmmc_scan_into(LMMC_OP_CUMSUM, &transposed, 0, &square));
    SURVIVES_EACH_FAILURE(1, lmmc_gather_into(&flat, 0, &index, &flat));
    lmmc_tensor_destroy(&square);
    lmmc_tensor_destroy(&index);
    lmmc_tensor_destroy(&halves);
}

TEST(a_cached_block_is_reused_and_zeroed_again) {
    lmmc_empty_cache();
    lmmc_tensor_t t = bytes(MIB);
    int64_t held = memory().live_bytes;
    CHECK(held >= MIB && held < MIB + KIB);
    void *address = memset(t.data, 0xff, MIB);
    lmmc_tensor_destroy(&t);
    CHECK(memory().live_bytes == 0 && memory().cached_bytes == held);

    t = bytes(MIB / 8); /* too small to be worth that block */
    CHECK(memory().cached_bytes == held);
    lmmc_tensor_destroy(&t);
    OK(lmmc_tensor_create(LMMC_UINT8, LMMC_DIMS(MIB - KIB), &t));
    CHECK(t.data == address && memchr(t.data, 0xff, MIB - KIB) == NULL);
    lmmc_tensor_destroy(&t);
    OK(lmmc_deinit());
    CHECK(memory().cached_bytes == 0);
}

static int64_t cached_after_freeing(int count, int64_t size) {
    lmmc_tensor_t tensors[40];
    lmmc_empty_cache();
    for (int i = 0; i < count; i++) tensors[i] = bytes(size);
    for (int i = 0; i < count; i++) lmmc_tensor_destroy(&tensors[i]);
    return memory().cached_bytes;
}

TEST(the_cache_is_bounded) {
    CHECK(cached_after_freeing(40, KIB) == 0);
    CHECK(cached_after_freeing(40, MIB) / MIB == 32);
    CHECK(cached_after_freeing(4, 100 * MIB) / MIB == 200);
    CHECK(cached_after_freeing(1, 257 * MIB) == 0);
}
