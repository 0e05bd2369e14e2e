/* The allocator, the statistics and the cache. */
#include "check.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

typedef struct {
    int64_t blocks, bytes;
} ledger_t;

/* Its blocks are dirty, and aligned no better than malloc promises. */
static void *allocate(void *context, size_t size) {
    ledger_t *ledger = context;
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
    lmmc_allocator_t allocator = {.allocate = allocate, .release = release, .context = ledger};
    OK(lmmc_set_allocator(&allocator));
}

static lmmc_tensor_t bytes(int64_t size) {
    lmmc_tensor_t tensor;
    OK(lmmc_tensor_empty(LMMC_UINT8, LMMC_DIMS(size), &tensor));
    return tensor;
}

TEST(each_block_returns_to_its_own_allocator) {
    ledger_t first = {0}, second = {0};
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

TEST(an_allocators_reserved_fields_must_be_zero) {
    lmmc_allocator_t later = {.allocate = allocate, .release = release, .reserved = {[4] = 1}};
    FAILS(INVALID_ARGUMENT, later, lmmc_set_allocator(&later));
    CHECK(says("reserved"));
}

TEST(an_allocator_needs_both_functions) {
    lmmc_allocator_t halves[] = {{.allocate = allocate}, {.release = release}};
    FAILS(INVALID_ARGUMENT, halves, lmmc_set_allocator(&halves[0]));
    FAILS(INVALID_ARGUMENT, halves, lmmc_set_allocator(&halves[1]));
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
