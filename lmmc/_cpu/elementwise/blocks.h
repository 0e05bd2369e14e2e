/* For elementwise loops that make several passes over a block, while it is in the nearest cache. */
#ifndef LMMC_CPU_ELEMENTWISE_BLOCKS_H
#define LMMC_CPU_ELEMENTWISE_BLOCKS_H

#include "elementwise.h"

enum { BLOCK = 512 };

#define EACH_BLOCK(first, length, count)                                                           \
    for (int64_t first = 0, length;                                                                \
         (length = (count) - first < BLOCK ? (count) - first : BLOCK) > 0; first += BLOCK)

/* The integer type in which a count of comparisons of T vectorises without repacking. */
#define AS_WIDE_AS(T) __typeof__(((v##T){0} < 0)[0])

#endif
