/* Sums of doubles that carry their rounding error, so that it does not grow with the length. */
#ifndef LMMC_CPU_SIMD_COMPENSATED_H
#define LMMC_CPU_SIMD_COMPENSATED_H

#include "naming.h"

/* What rounding took from `sum`, which is a + b. For scalars and vectors alike. */
#define ADDITION_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

INLINE void add_compensated(f64 *sum, f64 *error, f64 x) {
    f64 before = *sum, after = before + x;
    *sum = after;
    *error += ADDITION_ERROR(before, x, after);
}

/* An infinite sum leaves NaN as its error. */
INLINE f64 compensated(f64 sum, f64 error) { return sum + (error == error ? error : 0); }

#endif
