/* The harness of the C tests. Every .c file here is a program of its own, which includes this
 * first and defines some TESTs. They run in order, and each must leave no memory behind. */
#ifndef CHECK_H
#define CHECK_H

#define _POSIX_C_SOURCE 200809L

#include <lmmc/lmmc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

#define CHECK(...) check((__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)

/* The call succeeds. */
#define OK(call) check((call) == LMMC_STATUS_OK, __FILE__, __LINE__, #call)

/* The call gives LMMC_STATUS_<status> and a new message, and changes no byte of `output`. */
#define FAILS(status, output, call)                                                              \
    do {                                                                                         \
        unsigned char before_[sizeof(output)];                                                   \
        memcpy(before_, &(output), sizeof before_);                                              \
        lmmc_set_num_threads(-12345);                                                            \
        check((call) == LMMC_STATUS_##status, __FILE__, __LINE__, #call " gives " #status);      \
        CHECK(!says("-12345"));                                                                  \
        CHECK(same_bytes(before_, &(output), sizeof before_));                                   \
    } while (0)

/* The tensor has this shape, or these elements in row-major order. */
#define SHAPE(tensor, ...)                                                                       \
    CHECK(lmmc_dims_equals(lmmc_tensor_shape(&tensor), LMMC_DIMS(__VA_ARGS__)))
#define HOLDS(tensor, ...)                                                                       \
    CHECK(holds(&tensor, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__}))))

#define TEST(name)                                                                               \
    static void name(void);                                                                      \
    __attribute__((constructor)) static void enrol_##name(void) { enrol(name, #name); }          \
    static void name(void)

static struct {
    void (*run)(void);
    const char *name;
} tests[64];
static int test_count, current_test;

static inline void check(bool passed, const char *file, int line, const char *claim) {
    if (passed) return;
    fprintf(stderr, "%s:%d: in %s: %s\nlast error: %s\n", file, line, tests[current_test].name,
            claim, lmmc_last_error());
    _Exit(1);
}

static inline void enrol(void (*run)(void), const char *name) {
    if (test_count == COUNT(tests)) abort();
    tests[test_count].run = run;
    tests[test_count++].name = name;
}

/* Some may never have been set, as a descriptor's unused sizes are not. See valgrind.supp. */
static inline bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static inline bool says(const char *words) { return strstr(lmmc_last_error(), words) != NULL; }

/* Finds the engine's private ids too, which the headers leave out. */
static inline lmmc_op_t op_named(const char *name) {
    int id = 1;
    while (strcmp(lmmc_op_name(id), name) != 0) CHECK(++id < 1000);
    return id;
}

static inline lmmc_memory_stats_t memory(void) {
    lmmc_memory_stats_t stats;
    OK(lmmc_memory_stats(&stats));
    return stats;
}

static inline bool holds(const lmmc_tensor_t *tensor, const double *values, int64_t count) {
    if (lmmc_tensor_numel(tensor) != count) return false;
    for (int64_t position = 0; position < count; position++) {
        int64_t index[LMMC_MAX_RANK], rest = position;
        double value;
        for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
            index[axis] = rest % tensor->dims[axis];
            rest /= tensor->dims[axis];
        }
        OK(lmmc_tensor_get(tensor, lmmc_dims(index, tensor->ndim), &value));
        if (value != values[position]) return false;
    }
    return true;
}

/* An owning tensor of 0, 1, 2, ... in row-major order. */
static inline lmmc_tensor_t counting(lmmc_dtype_t dtype, lmmc_dims_t dims) {
    lmmc_tensor_t integers, result;
    OK(lmmc_tensor_empty(LMMC_INT64, dims, &integers));
    int64_t count = lmmc_tensor_numel(&integers);
    for (int64_t i = 0; i < count; i++) ((int64_t *)integers.data)[i] = i;
    OK(lmmc_tensor_cast(&integers, dtype, &result));
    lmmc_tensor_destroy(&integers);
    return result;
}

/* A descriptor with no zero byte, in which any write shows. */
static inline lmmc_tensor_t garbage(void) {
    lmmc_tensor_t tensor;
    memset(&tensor, 0x5a, sizeof tensor);
    return tensor;
}

int main(void) {
    CHECK(test_count > 0);
    for (; current_test < test_count; current_test++) {
        tests[current_test].run();
        CHECK(memory().live_bytes == 0);
    }
    return lmmc_deinit();
}

#endif
