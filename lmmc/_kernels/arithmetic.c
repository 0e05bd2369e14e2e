/* Arithmetic on bool, integers and floats. Integers wrap and never trap.
 *
 * Where sign makes no difference, the unsigned loop serves the signed dtype too. */
#include <tgmath.h>

#include "elementwise.h"

#define BITS(T) (8 * sizeof(T))

BINARY(add, b8, (a | b) != 0)
BINARY(mul, b8, (a != 0) & (b != 0))
BINARY(bitwise_and, b8, (a != 0) & (b != 0))
BINARY(bitwise_or, b8, (a | b) != 0)
BINARY(bitwise_xor, b8, (a != 0) ^ (b != 0))
UNARY(bitwise_not, b8, x == 0)

#define RING(T)                                                                                    \
    UNARY(neg, T, -x)                                                                              \
    UNARY(cube, T, x * x * x)                                                                      \
    BINARY(add, T, a + b)                                                                          \
    BINARY(sub, T, a - b)                                                                          \
    BINARY(mul, T, a * b)                                                                          \
    TERNARY(add_scaled, T, a + c * b)                                                              \
    TERNARY(sub_scaled, T, a - c * b)
FOR_UNSIGNED(RING)
FOR_FLOATS(RING)

static inline u64 power(u64 base, u64 exponent) {
    u64 result = 1;
    for (; exponent; exponent >>= 1, base *= base)
        if (exponent & 1) result *= base;
    return result;
}

/* The engine refuses zero divisors beforehand. The guards here cover a racing writer. */
#define UNSIGNED(T)                                                                                \
    UNARY(abs, T, x)                                                                               \
    UNARY(relu, T, x)                                                                              \
    UNARY(bitwise_not, T, ~x)                                                                      \
    BINARY(bitwise_and, T, a & b)                                                                  \
    BINARY(bitwise_or, T, a | b)                                                                   \
    BINARY(bitwise_xor, T, a ^ b)                                                                  \
    BINARY(bitwise_left_shift, T, b < BITS(T) ? a << b : 0)                                        \
    BINARY(bitwise_right_shift, T, b < BITS(T) ? a >> b : 0)                                       \
    BINARY(floor_divide, T, b ? a / b : 0)                                                         \
    BINARY(trunc_divide, T, b ? a / b : 0)                                                         \
    BINARY(remainder, T, b ? a % b : 0)                                                            \
    BINARY(fmod, T, b ? a % b : 0)                                                                 \
    BINARY(pow, T, (T)power(a, b))
FOR_UNSIGNED(UNSIGNED)

/* Dividing the least integer by -1 would trap, so 0 and -1 never reach the instruction. */
#define QUOTIENT(a, b) ((b) == 0 || (b) == -1 ? (a) * (b) : (a) / (b))
#define REST(a, b) ((b) == 0 || (b) == -1 ? 0 : (a) % (b))
#define ROUNDED_UP(a, b) (REST(a, b) != 0 && ((a) < 0) != ((b) < 0))

#define SIGNED(T)                                                                                  \
    UNARY(abs, T, x < 0 ? -x : x)                                                                  \
    UNARY(relu, T, x < 0 ? 0 : x)                                                                  \
    BINARY(bitwise_right_shift, T, a >> (b >= 0 && b < (T)BITS(T) ? b : (T)BITS(T) - 1))           \
    BINARY(floor_divide, T, QUOTIENT(a, b) - ROUNDED_UP(a, b))                                     \
    BINARY(trunc_divide, T, QUOTIENT(a, b))                                                        \
    BINARY(remainder, T, REST(a, b) + (ROUNDED_UP(a, b) ? b : 0))                                  \
    BINARY(fmod, T, REST(a, b))                                                                    \
    BINARY(pow, T, b >= 0 || a == 1 || a == -1 ? (T)power((u64)a, (u64)b) : 0)
FOR_SIGNED(SIGNED)

/* Floored division as Python defines it, worked from the exact remainder. */
#define FLOAT(T)                                                                                   \
    static T floored_rest_##T(T a, T b) {                                                          \
        T rest = fmod(a, b);                                                                       \
        if (rest == 0) return copysign(rest, b);                                                   \
        return (rest < 0) != (b < 0) ? rest + b : rest;                                            \
    }                                                                                              \
    static T floored_quotient_##T(T a, T b) {                                                      \
        if (b == 0) return a / b;                                                                  \
        T rest = fmod(a, b);                                                                       \
        T quotient = (a - rest) / b - (T)(rest != 0 && (rest < 0) != (b < 0));                     \
        if (quotient == 0) return copysign(quotient, a / b);                                       \
        T whole = floor(quotient); /* the division may have landed beside an integer */            \
        return quotient - whole > (T)0.5 ? whole + 1 : whole;                                      \
    }                                                                                              \
    UNARY(abs, T, fabs(x))                                                                         \
    UNARY(relu, T, x < 0 ? 0 : x)                                                                  \
    UNARY(sqrt, T, sqrt(x))                                                                        \
    BINARY(div, T, a / b)                                                                          \
    BINARY(floor_divide, T, floored_quotient_##T(a, b))                                            \
    BINARY(trunc_divide, T, trunc(a / b))                                                          \
    BINARY(remainder, T, floored_rest_##T(a, b))                                                   \
    BINARY(fmod, T, fmod(a, b))
FOR_FLOATS(FLOAT)
