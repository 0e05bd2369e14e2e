/* Rounding to whole numbers and to decimal places. */
#include <tgmath.h>

#include "elementwise.h"

#define WHOLE(T) UNARY(ceil, T, x) UNARY(floor, T, x) UNARY(trunc, T, x) UNARY(round, T, x)
FOR_UNSIGNED(WHOLE)

/* From `ALL_WHOLE` up a float has no fraction. A value scaled that far has no digit to lose, and
 * stays as it is, even if the scaling overflowed. */
#define ROUNDING(T, ALL_WHOLE)                                                                     \
    INLINE T to_fraction_##T(T x, T n) { return fabs(x * n) < ALL_WHOLE ? rint(x * n) / n : x; }   \
    INLINE T to_multiple_##T(T x, T n) {                                                           \
        T whole = rint(x / n);                                                                     \
        return whole == 0 ? whole : fabs(whole) < ALL_WHOLE ? whole * n : x;                       \
    }                                                                                              \
    UNARY(ceil, T, ceil(x))                                                                        \
    UNARY(floor, T, floor(x))                                                                      \
    UNARY(trunc, T, trunc(x))                                                                      \
    UNARY(round, T, rint(x))                                                                       \
    UNARY(frac, T, x - trunc(x))                                                                   \
    BINARY(round_to_fraction, T, to_fraction_##T(a, b))                                            \
    BINARY(round_to_multiple, T, to_multiple_##T(a, b))
ROUNDING(f32, 0x1p23f)
ROUNDING(f64, 0x1p52)
