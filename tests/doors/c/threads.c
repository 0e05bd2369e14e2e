/* Callers on several threads. */
#include "check.h"
#include "workload.h"

#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4 };

#ifdef __SANITIZE_THREAD__ /* which keeps nearly 1 MB of its own on each stack */
enum { STACK_BYTES = 2 << 20 };
#else
enum { STACK_BYTES = 256 << 10 /* what the manual asks for */ };
#endif

static void on_threads(void *(*task)(void *)) {
    pthread_t threads[THREADS];
    pthread_attr_t attributes;
    int numbers[THREADS];
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        CHECK(pthread_create(&threads[i], &attributes, task, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
}

static void *compute(void *unused) {
    for (int i = 0; i < 20; i++) run_workload();
    return unused;
}

TEST(concurrent_callers_get_their_own_answers) {
    OK(lmmc_set_num_threads(3));
    on_threads(compute);
}

/* Half types, transposed, pass through the most buffers. */
static void *use_the_deepest_paths(void *unused) {
    lmmc_tensor_t owner = counting(LMMC_BFLOAT16, LMMC_DIMS(300, 300)), x, order, results[6];
    OK(lmmc_tensor_transpose(&owner, 0, 1, &x));
    for (int axis = 0; axis < 2; axis++) {
        OK(lmmc_argsort(&x, axis, 1, &order));
        OK(lmmc_scatter(LMMC_OP_SCATTER_ADD, &x, axis, &order, &x, &results[0]));
        OK(lmmc_scan(LMMC_OP_LOGCUMSUMEXP, &x, axis, &results[1]));
        OK(lmmc_topk(&x, 100, axis, 1, &results[2]));
        OK(lmmc_vector_norm(&x, 3, LMMC_DIMS(axis), 0, &results[3]));
        OK(lmmc_searchsorted(&x, &order, 0, &results[4]));
        OK(lmmc_contract(&x, &order, LMMC_DIMS(axis), LMMC_DIMS(0), &results[5]));
        for (int i = 0; i < COUNT(results); i++) lmmc_tensor_destroy(&results[i]);
        lmmc_tensor_destroy(&order);
    }
    lmmc_tensor_destroy(&owner);
    return unused;
}

TEST(every_family_fits_the_stack) { on_threads(use_the_deepest_paths); }

static void *allocate(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void release(void *context, void *block, size_t size) {
    (void)context, (void)size;
    free(block);
}

static void *compute_and_reconfigure(void *number) {
    lmmc_allocator_t allocator = {.allocate = allocate, .release = release};
    for (int i = *(int *)number; i < 40; i++) {
        run_workload();
        OK(lmmc_set_num_threads(1 + i % 7));
        OK(lmmc_set_allocator(i % 5 ? NULL : &allocator));
        if (i % 3 == 0) OK(lmmc_deinit());
        CHECK(memory().live_bytes >= 0);
    }
    return NULL;
}

TEST(settings_and_deinit_are_safe_while_others_compute) {
    on_threads(compute_and_reconfigure);
    OK(lmmc_set_allocator(NULL));
}

static lmmc_tensor_t owners[THREADS];
static atomic_int deleter_calls;

static void count_and_free(void *block) {
    deleter_calls++;
    free(block);
}

static void *share_then_leave(void *number) {
    lmmc_tensor_t *owner = &owners[*(int *)number], view;
    for (int i = 0; i < 1000; i++) {
        OK(lmmc_tensor_select(owner, 0, *(int *)number, &view));
        OK(lmmc_tensor_retain(&view));
        OK(lmmc_tensor_set(&view, LMMC_DIMS(), i));
        lmmc_tensor_destroy(&view);
    }
    CHECK(deleter_calls == 0);
    lmmc_tensor_destroy(owner);
    return NULL;
}

TEST(shared_storage_is_freed_once) {
    for (int round = 0; round < 20; round++) {
        void *block = malloc(THREADS * sizeof(int32_t));
        OK(lmmc_tensor_adopt(LMMC_INT32, LMMC_DIMS(THREADS), NULL, block, 0, count_and_free, block,
                             &owners[0]));
        for (int i = 1; i < THREADS; i++) {
            OK(lmmc_tensor_alias(&owners[0], &owners[i]));
            OK(lmmc_tensor_retain(&owners[i]));
        }
        on_threads(share_then_leave);
        CHECK(atomic_exchange(&deleter_calls, 0) == 1);
    }
}

static void *fail_in_own_words(void *number) {
    lmmc_tensor_t tensor;
    int size = -1 - *(int *)number;
    char words[32];
    snprintf(words, sizeof words, "(%d,)", size);
    CHECK(*lmmc_last_error() == '\0');
    for (int i = 0; i < 2000; i++)
        CHECK(lmmc_tensor_create(LMMC_INT8, LMMC_DIMS(size), &tensor) && says(words));
    return NULL;
}

TEST(each_thread_has_its_own_message) { on_threads(fail_in_own_words); }
