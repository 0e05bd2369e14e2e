/* Complex arithmetic and functions. */
#include <tgmath.h>

#include "_cpu/simd/complex_product.h"
#include "elementwise.h"

enum { MOST_MULTIPLIED_POWER = 100 };

/* The functions that C lacks are written once, in complex128, and serve both precisions. */
static c128 make(f64 real, f64 imag) { return __builtin_complex(real, imag); }

static bool is_near_zero(c128 z) { return fabs(creal(z)) < 0.5 && fabs(cimag(z)) < 0.5; }

static c128 complex_exp2(c128 z) {
    bool in_range = fabs(creal(z)) < 1000 && isfinite(cimag(z));
    return in_range ? exp2(creal(z)) * exp(make(0, cimag(z) * M_LN2)) : exp(z * M_LN2);
}

/* e^x cos(y) - 1 = expm1(x) cos(y) - 2 sin(y / 2)^2, which subtracts no ones. */
static c128 complex_expm1(c128 z) {
    f64 x = creal(z), y = cimag(z);
    if (!(fabs(x) < 1) || z == 0) return exp(z) - 1;
    f64 half_sine = sin(y / 2);
    return make(expm1(x) * cos(y) - 2 * half_sine * half_sine, exp(x) * sin(y));
}

/* |1 + z|^2 = 1 + (2x + x^2 + y^2). */
static c128 complex_log1p(c128 z) {
    f64 x = creal(z), y = cimag(z);
    if (!is_near_zero(z)) return log(make(1 + x, y));
    return make(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x));
}

static c128 complex_sinc(c128 z) { return z == 0 ? 1 : sin(M_PI * z) / (M_PI * z); }

/* The imaginary part is not reduced: it stays within pi of the dominant operand's. */
static c128 complex_logaddexp(c128 a, c128 b) {
    if (a != a || b != b) return make(NAN, NAN);
    if (isinf(creal(a)) && creal(a) == creal(b)) return creal(a) < 0 ? b : log(exp(a) + exp(b));
    c128 high = creal(a) < creal(b) ? b : a, low = creal(a) < creal(b) ? a : b;
    return high + complex_log1p(exp(low - high));
}

#define COMPLEX(T, Real)                                                                           \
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
    UNARY(cube, T, product_##T(product_##T(x, x), x))                                              \
    UNARY(sqrt, T, sqrt(x))                                                                        \
    UNARY(rsqrt, T, 1 / sqrt(x))                                                                   \
    UNARY(exp, T, exp(x))                                                                          \
    UNARY(exp2, T, complex_exp2(x))                                                                \
    UNARY(expm1, T, complex_expm1(x))                                                              \
    UNARY(log, T, log(x))                                                                          \
    UNARY(log2, T, log((c128)x) / M_LN2)                                                           \
    UNARY(log10, T, log((c128)x) / M_LN10)                                                         \
    UNARY(log1p, T, complex_log1p(x))                                                              \
    UNARY(sin, T, sin(x))                                                                          \
    UNARY(cos, T, cos(x))                                                                          \
    UNARY(tan, T, tan(x))                                                                          \
    UNARY(sinc, T, complex_sinc(x))                                                                \
    UNARY(asin, T, asin(x))                                                                        \
    UNARY(acos, T, acos(x))                                                                        \
    UNARY(atan, T, atan(x))                                                                        \
    UNARY(sinh, T, sinh(x))                                                                        \
    UNARY(cosh, T, cosh(x))                                                                        \
    UNARY(tanh, T, tanh(x))                                                                        \
    UNARY(asinh, T, asinh(x))                                                                      \
    UNARY(acosh, T, acosh(x))                                                                      \
    UNARY(atanh, T, atanh(x))                                                                      \
    UNARY(sigmoid, T, 1 / (1 + exp(-x)))                                                           \
    UNARY(silu, T, x / (1 + exp(-x)))                                                              \
    BINARY(add, T, a + b)                                                                          \
    BINARY(sub, T, a - b)                                                                          \
    BINARY(pow, T, power_##T(a, b))                                                                \
    BINARY(logaddexp, T, complex_logaddexp(a, b))

COMPLEX(c64, f32)
COMPLEX(c128, f64)
