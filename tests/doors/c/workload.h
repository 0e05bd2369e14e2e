/* Work that is large enough to use the pool and the cache, and has a known answer. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "check.h"

static inline void run_workload(void) {
    enum { SIDE = 256 };
    lmmc_tensor_t a, b, product, total;
    OK(lmmc_tensor_empty(LMMC_FLOAT32, LMMC_DIMS(SIDE, SIDE), &a));
    OK(lmmc_tensor_fill(&a, 1));
    OK(lmmc_tensor_transpose(&a, 0, 1, &b));
    OK(lmmc_binary(LMMC_OP_ADD, &a, &b, &b));
    OK(lmmc_tensor_slice(&a, 0, 0, SIDE / 4, 1, &a));
    OK(lmmc_matmul(&a, &b, &product));
    OK(lmmc_binary_into(LMMC_OP_MUL, &b, &b, &b));
    OK(lmmc_reduce(LMMC_OP_SUM, &b, LMMC_DIMS(), 0, &total));
    HOLDS(total, 4 * SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE / 4; i++) CHECK(((float *)product.data)[i] == 2 * SIDE);
    lmmc_tensor_destroy(&a);
    lmmc_tensor_destroy(&b);
    lmmc_tensor_destroy(&product);
    lmmc_tensor_destroy(&total);
}

#endif
