/* Comparisons, and the ops that choose between values. NaN wins unless the op says not. */
#include <tgmath.h>

#include "elementwise.h"
#include "light_ops.h"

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

#define INTEGER_EXTREMES(T)                                                                        \
    INLINE T least_##T(T a, T b) { return a < b ? a : b; }                                         \
    INLINE T greatest_##T(T a, T b) { return a > b ? a : b; }                                      \
    BINARY(minimum, T, least_##T(a, b))                                                            \
    BINARY(maximum, T, greatest_##T(a, b))                                                         \
    BINARY(fmin, T, least_##T(a, b))                                                               \
    BINARY(fmax, T, greatest_##T(a, b))                                                            \
    TERNARY(clamp, T, least_##T(greatest_##T(a, b), c))
FOR_INTEGERS(INTEGER_EXTREMES)

#define FLOAT_EXTREMES(T)                                                                          \
    INLINE v##T least_##T(v##T a, v##T b) { return select_##T(a != a, a, if_less_##T(a, b)); }     \
    INLINE v##T greatest_##T(v##T a, v##T b) {                                                     \
        return select_##T(a != a, a, if_greater_##T(a, b));                                        \
    }                                                                                              \
    STREAMING(minimum, T, 2, 2, a, if_less_##T(a, b), least_##T(a, b))                             \
    STREAMING(maximum, T, 2, 2, a, if_greater_##T(a, b), greatest_##T(a, b))                       \
    STREAMING(clamp, T, 3, 1, a + b, if_less_##T(if_greater_##T(a, b), c),                         \
              least_##T(greatest_##T(a, b), c))                                                    \
    BINARY(fmin, T, ((b < a) | (a != a)) ? b : a)                                                  \
    BINARY(fmax, T, ((b > a) | (a != a)) ? b : a)
FOR_FLOATS(FLOAT_EXTREMES)

#define STEPS(T, is_negative, is_nan)                                                              \
    UNARY(sign, T, (is_negative) ? (T)-1 : (is_nan) ? x : (T)(x > 0))                              \
    UNARY(sgn, T, (is_negative) ? (T)-1 : (is_nan) ? x : (T)(x > 0))                               \
    BINARY(heaviside, T, a == 0 ? b : (T)(a > 0))
#define UNSIGNED_STEPS(T) STEPS(T, false, false)
#define SIGNED_STEPS(T) STEPS(T, x < 0, false)
#define FLOAT_STEPS(T) STEPS(T, x < 0, x != x)
FOR_UNSIGNED(UNSIGNED_STEPS)
FOR_SIGNED(SIGNED_STEPS)
FOR_FLOATS(FLOAT_STEPS)
UNARY(sign, b8, x != 0)
UNARY(sgn, b8, x != 0)
BINARY(heaviside, b8, (a | b) != 0)

#define RECTIFIERS(T)                                                                              \
    BINARY(hardshrink, T, fabs(a) <= b ? 0 : a)                                                    \
    BINARY(prelu, T, a > 0 ? a : ((b == 0) & (a == a) ? 0 : a * b))
FOR_FLOATS(RECTIFIERS)

#define WHERE(T) TERNARY_LOOP(where_##T, b8, T, a ? b : c)
WHERE(b8)
FOR_UNSIGNED(WHERE)
FOR_FLOATS(WHERE)

/* By parts, since a choice of whole complex numbers would be a branch. */
#define WHERE_COMPLEX(T)                                                                           \
    TERNARY_LOOP(where_##T, b8, T,                                                                 \
                 __builtin_complex(a ? creal(b) : creal(c), a ? cimag(b) : cimag(c)))
FOR_COMPLEX(WHERE_COMPLEX)
