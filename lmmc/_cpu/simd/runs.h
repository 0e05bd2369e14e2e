/* Walking a run of adjacent elements by vectors, of which the last may be partial. */
#ifndef LMMC_CPU_SIMD_RUNS_H
#define LMMC_CPU_SIMD_RUNS_H

#include "lanes.h"

/* Runs the statement on each vector of a row, as `count` lanes from `i` on. */
#define EACH_VECTOR(T, begin, end, ...)                                                            \
    do {                                                                                           \
        int64_t i = (begin), count = LANES(T);                                                     \
        for (; i + LANES(T) <= (end); i += LANES(T)) { __VA_ARGS__; }                              \
        count = ((end) - i) & (LANES(T) - 1);                                                      \
        if (count) { __VA_ARGS__; }                                                                \
    } while (0)

#define GET_AND_PUT(T)                                                                             \
    INLINE v##T get_##T(const T *from, int64_t count, v##T padding) {                              \
        if (count == LANES(T)) return load_##T(from);                                              \
        return load_first_##T(from, count, padding);                                               \
    }                                                                                              \
    INLINE void put_##T(T *to, int64_t count, v##T x) {                                            \
        if (count == LANES(T)) store_##T(to, x);                                                   \
        else store_first_##T(to, count, x);                                                        \
    }
FOR_FLOATS(GET_AND_PUT)

#endif
