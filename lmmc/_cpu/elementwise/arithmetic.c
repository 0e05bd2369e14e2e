/* Arithmetic on bool, integers and floats. Integers wrap.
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
    UNARY(square, T, x * x)                                                                        \
    UNARY(cube, T, x * x * x)                                                                      \
    BINARY(add, T, a + b)                                                                          \
    BINARY(sub, T, a - b)                                                                          \
    BINARY(mul, T, a * b)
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

#define UNSIGNED(T)                                                                                \
    UNARY(abs, T, x)                                                                               \
    UNARY(relu, T, x)                                                                              \
    UNARY(bitwise_not, T, ~x)                                                                      \
    BINARY(bitwise_and, T, a & b)                                                                  \
    BINARY(bitwise_or, T, a | b)                                                                   \
    BINARY(bitwise_xor, T, a ^ b)                                                                  \
    BINARY(bitwise_left_shift, T, b < BITS(T) ? a << b : 0)                                        \
    BINARY(bitwise_right_shift, T, b < BITS(T) ? a >> b : 0)                                       \
    BINARY(gcd, T, (T)gcd(a, b))                                                                   \
    BINARY(lcm, T, (T)lcm(a, b))                                                                   \
    BINARY(pow, T, (T)power(a, b))
FOR_UNSIGNED(UNSIGNED)

#define SIGNED(T)                                                                                  \
    UNARY(abs, T, x < 0 ? -x : x)                                                                  \
    UNARY(relu, T, x < 0 ? 0 : x)                                                                  \
    BINARY(bitwise_right_shift, T, a >> (b >= 0 && b < (T)BITS(T) ? b : (T)BITS(T) - 1))           \
    BINARY(gcd, T, (T)gcd(magnitude(a), magnitude(b)))                                             \
    BINARY(lcm, T, (T)lcm(magnitude(a), magnitude(b)))                                             \
    BINARY(pow, T, b >= 0 || a == 1 || a == -1 ? (T)power((u64)a, (u64)b) : 0)
FOR_SIGNED(SIGNED)

#define FLOAT(T)                                                                                   \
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
    BINARY(div, T, a / b)
FOR_FLOATS(FLOAT)
