/* Comparisons, and the ops that choose between values. NaN wins unless the op says not. */
#include <tgmath.h>

#include "elementwise.h"

#define COMPARE(op, T, expression) BINARY_LOOP(op##_##T, b8, T, T, expression)

#define EQUALITY(T) COMPARE(eq, T, a == b) COMPARE(ne, T, a != b)
FOR_UNSIGNED(EQUALITY)
FOR_FLOATS(EQUALITY)
FOR_COMPLEX(EQUALITY)

#define ORDER(T)                                                                                   \
    COMPARE(lt, T, a < b)                                                                          \
    COMPARE(le, T, a <= b)                                                                         \
    COMPARE(gt, T, a > b)                                                                          \
    COMPARE(ge, T, a >= b)
FOR_INTEGERS(ORDER)
FOR_FLOATS(ORDER)

/* No dtype holds both int64 and uint64, so those pairs have exact loops of their own. */
#define SPECIAL_PAIRS(op, is)                                                                      \
    COMPARE(op, b8, (a != 0) is (b != 0))                                                          \
    BINARY_LOOP(op##_i64_u64, b8, i64, u64, a < 0 ? 0 is 1 : (u64)a is b)                          \
    BINARY_LOOP(op##_u64_i64, b8, u64, i64, b < 0 ? 1 is 0 : a is (u64)b)
SPECIAL_PAIRS(eq, ==)
SPECIAL_PAIRS(ne, !=)
SPECIAL_PAIRS(lt, <)
SPECIAL_PAIRS(le, <=)
SPECIAL_PAIRS(gt, >)
SPECIAL_PAIRS(ge, >=)

BINARY(minimum, b8, (a != 0) & (b != 0))
BINARY(maximum, b8, (a | b) != 0)
BINARY(fmin, b8, (a != 0) & (b != 0))
BINARY(fmax, b8, (a | b) != 0)

#define EXTREMES(T, a_is_nan)                                                                      \
    INLINE T least_##T(T a, T b) { return ((a < b) | (a_is_nan)) ? a : b; }                        \
    INLINE T greatest_##T(T a, T b) { return ((a > b) | (a_is_nan)) ? a : b; }                     \
    BINARY(minimum, T, least_##T(a, b))                                                            \
    BINARY(maximum, T, greatest_##T(a, b))                                                         \
    BINARY(fmin, T, ((b < a) | (a_is_nan)) ? b : a)                                                \
    BINARY(fmax, T, ((b > a) | (a_is_nan)) ? b : a)                                                \
    TERNARY(clamp, T, least_##T(greatest_##T(a, b), c))
#define INTEGER_EXTREMES(T) EXTREMES(T, 0)
#define FLOAT_EXTREMES(T) EXTREMES(T, a != a)
FOR_INTEGERS(INTEGER_EXTREMES)
FOR_FLOATS(FLOAT_EXTREMES)

#define STEPS(T, is_negative)                                                                      \
    UNARY(sign, T, (is_negative) ? (T)-1 : (T)(x > 0))                                             \
    UNARY(sgn, T, (is_negative) ? (T)-1 : (T)(x > 0))                                              \
    BINARY(heaviside, T, a == 0 ? b : (T)(a > 0))
#define UNSIGNED_STEPS(T) STEPS(T, false)
#define SIGNED_STEPS(T) STEPS(T, x < 0)
FOR_UNSIGNED(UNSIGNED_STEPS)
FOR_SIGNED(SIGNED_STEPS)
FOR_FLOATS(SIGNED_STEPS)
UNARY(sign, b8, x != 0)
UNARY(sgn, b8, x != 0)
BINARY(heaviside, b8, (a | b) != 0)

#define RECTIFIERS(T)                                                                              \
    BINARY(hardshrink, T, fabs(a) <= b ? 0 : a)                                                    \
    BINARY(prelu, T, a > 0 ? a : a * b)
FOR_FLOATS(RECTIFIERS)

#define WHERE(T) TERNARY_LOOP(where_##T, b8, T, a ? b : c)
WHERE(b8)
FOR_UNSIGNED(WHERE)
FOR_FLOATS(WHERE)
FOR_COMPLEX(WHERE)
