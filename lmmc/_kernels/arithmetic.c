/* Arithmetic on bool, integers and floats. Integers wrap and never trap.
 *
 * Where sign makes no difference, the unsigned loop serves the signed dtype too. */
#include <tgmath.h>

#include "elementwise.h"

#define BITS(T) (8 * sizeof(T))

BINARY(add, b8, (a | b) != 0)
TERNARY(add_scaled, b8, (a != 0) | ((b != 0) & (c != 0)))
BINARY(mul, b8, (a != 0) & (b != 0))
BINARY(bitwise_and, b8, (a != 0) & (b != 0))
BINARY(bitwise_or, b8, (a | b) != 0)
BINARY(bitwise_xor, b8, (a != 0) ^ (b != 0))
UNARY(bitwise_not, b8, x == 0)

#define RING(T)                                                                                    \
    UNARY(neg, T, -x)                                                                              \
    UNARY(square, T, x * x)                                                                        \
    UNARY(cube, T, x * x * x)                                                                      \
    BINARY(add, T, a + b)                                                                          \
    BINARY(sub, T, a - b)                                                                          \
    BINARY(mul, T, a * b)                                                                          \
    QUATERNARY(addcmul, T, a + d * b * c)                                                          \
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

/* Stein's algorithm, which needs no division. */
static inline u64 gcd(u64 a, u64 b) {
    if (a == 0 || b == 0) return a | b;
    int shared_twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    b >>= __builtin_ctzll(b);
    while (a != b) {
        u64 lesser = a < b ? a : b, greater = a < b ? b : a;
        a = (greater - lesser) >> __builtin_ctzll(a - b);
        b = lesser;
    }
    return a << shared_twos;
}

static inline u64 lcm(u64 a, u64 b) { return a ? a / gcd(a, b) * b : 0; }
static inline u64 magnitude(i64 x) { return x < 0 ? -(u64)x : (u64)x; }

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
    BINARY(gcd, T, (T)gcd(a, b))                                                                   \
    BINARY(lcm, T, (T)lcm(a, b))                                                                   \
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
    BINARY(gcd, T, (T)gcd(magnitude(a), magnitude(b)))                                             \
    BINARY(lcm, T, (T)lcm(magnitude(a), magnitude(b)))                                             \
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
    /* The scale keeps the square from overflowing while the result is still subnormal. */         \
    INLINE T inverse_square_##T(T x) {                                                             \
        T scale = fabs(x) > 0x1p32f ? 0x1p-32f : 1;                                                \
        return scale * scale / ((x * scale) * (x * scale));                                        \
    }                                                                                              \
    UNARY(abs, T, fabs(x))                                                                         \
    UNARY(relu, T, x < 0 ? 0 : x)                                                                  \
    UNARY(sqrt, T, sqrt(x))                                                                        \
    UNARY(reciprocal, T, 1 / x)                                                                    \
    UNARY(inverse_square, T, inverse_square_##T(x))                                                \
    UNARY(inverse_root, T, 1 / sqrt(x == 0 || isinf(x) ? fabs(x) : x))                             \
    UNARY(deg2rad, T, x * (T)(M_PI / 180))                                                         \
    UNARY(rad2deg, T, x * (T)(180 / M_PI))                                                         \
    /* From the nearer end, so that weights of 0 and 1 give the ends themselves. */                \
    TERNARY(lerp, T, fabs(c) < (T)0.5 ? a + c * (b - a) : b + (c - 1) * (b - a))                   \
    QUATERNARY(addcdiv, T, a + d * b / c)                                                          \
    BINARY(div, T, a / b)                                                                          \
    BINARY(floor_divide, T, floored_quotient_##T(a, b))                                            \
    BINARY(trunc_divide, T, trunc(a / b))                                                          \
    BINARY(remainder, T, floored_rest_##T(a, b))                                                   \
    BINARY(fmod, T, fmod(a, b))
FOR_FLOATS(FLOAT)
