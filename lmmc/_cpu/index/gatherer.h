/* The kernels that combine values into listed places, and that turn positions into coordinates. */
#ifndef LMMC_CPU_INDEX_GATHERER_H
#define LMMC_CPU_INDEX_GATHERER_H

#include "_core/tensor/dtype_facts.h"
#include "picker.h"

typedef struct {
    /* Like the picker's `scatter`, but each element is combined with the one that is there. */
    mover_t add[DTYPE_COUNT], mul[DTYPE_COUNT], min[DTYPE_COUNT], max[DTYPE_COUNT];
    /* Divides each position, which is below 2^50, by `size`, and lists the remainders. */
    void (*split_positions)(int64_t *positions, int64_t *remainders, int64_t count, int64_t size);
} gatherer_t;

#endif
