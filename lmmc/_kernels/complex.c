/* Complex arithmetic and functions. */
#include <tgmath.h>

#include "elementwise.h"

enum { MOST_MULTIPLIED_POWER = 100 };

#define COMPLEX(T, Real)                                                                           \
    /* The schoolbook product. C's operator would call the library to rescue infinities. */        \
    INLINE T product_##T(T a, T b) {                                                               \
        Real real = creal(a) * creal(b) + -cimag(a) * cimag(b);                                    \
        Real imag = creal(a) * cimag(b) + cimag(a) * creal(b);                                     \
        return __builtin_complex(real, imag);                                                      \
    }                                                                                              \
    /* Whole powers multiply, since the library's exp(b log a) makes even 1j ** 2 inexact. */      \
    static T power_##T(T a, T b) {                                                                 \
        Real n = fabs(creal(b));                                                                   \
        if (cimag(b) != 0 || n != trunc(n) || n > MOST_MULTIPLIED_POWER) return pow(a, b);         \
        T result = 1;                                                                              \
        for (int bits = (int)n; bits; bits >>= 1, a *= a)                                          \
            if (bits & 1) result *= a;                                                             \
        return creal(b) < 0 ? 1 / result : result;                                                 \
    }                                                                                              \
    UNARY(neg, T, -x)                                                                              \
    UNARY_TO(Real, abs, T, fabs(x))                                                                \
    UNARY(cube, T, product_##T(product_##T(x, x), x))                                              \
    UNARY(sqrt, T, sqrt(x))                                                                        \
    UNARY(exp, T, exp(x))                                                                          \
    UNARY(log, T, log(x))                                                                          \
    UNARY(sin, T, sin(x))                                                                          \
    UNARY(cos, T, cos(x))                                                                          \
    UNARY(tanh, T, tanh(x))                                                                        \
    UNARY(sigmoid, T, 1 / (1 + exp(-x)))                                                           \
    UNARY(silu, T, x / (1 + exp(-x)))                                                              \
    BINARY(add, T, a + b)                                                                          \
    BINARY(sub, T, a - b)                                                                          \
    BINARY(mul, T, product_##T(a, b))                                                              \
    BINARY(div, T, a / b)                                                                          \
    BINARY(pow, T, power_##T(a, b))                                                                \
    TERNARY(add_scaled, T, a + product_##T(c, b))                                                  \
    TERNARY(sub_scaled, T, a - product_##T(c, b))

COMPLEX(c64, f32)
COMPLEX(c128, f64)
