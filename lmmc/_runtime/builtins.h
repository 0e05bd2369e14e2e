/* Atomic access to plain integers, and checked arithmetic, in forms that Cython can call. */
#ifndef LMMC_BUILTINS_H
#define LMMC_BUILTINS_H

#include <stdint.h>

/* Returns the new value. */
static inline int64_t counter_add(int64_t *counter, int64_t change) {
    return __atomic_add_fetch(counter, change, __ATOMIC_ACQ_REL);
}

static inline int64_t counter_read(const int64_t *counter) {
    return __atomic_load_n(counter, __ATOMIC_ACQUIRE);
}

static inline void counter_write(int64_t *counter, int64_t value) {
    __atomic_store_n(counter, value, __ATOMIC_RELEASE);
}

static inline int add_overflows(int64_t a, int64_t b, int64_t *sum) {
    return __builtin_add_overflow(a, b, sum);
}

static inline int multiply_overflows(int64_t a, int64_t b, int64_t *product) {
    return __builtin_mul_overflow(a, b, product);
}

#endif
