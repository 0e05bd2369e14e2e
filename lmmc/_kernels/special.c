/* Functions that are computed one element at a time, in float64. */
#include <complex.h>
#include <math.h>

#include "elementwise.h"

static f64 log_gamma(f64 x) {
    int sign;
    return lgamma_r(x, &sign);
}

static f64 inverse_erf(f64 x) {
    f64 a = fabs(x), y = 0;
    if (!(a < 1)) return a == 1 ? x * INFINITY : NAN;
    for (int i = 0; i < 48; i++)
        y += (a < 0.5 ? a - erf(y) : erfc(y) - (1 - a)) * exp(y * y) / M_2_SQRTPI;
    return copysign(y, x);
}

static f64 digamma(f64 x) {
    if (x < 0) return x == rint(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * (x - rint(x)));
    f64 sum = 0;
    for (; x < 40; x++) sum -= 1 / x;
    f64 z = 1 / (x * x);
    return sum + log(x) - 0.5 / x - z * (1. / 12 - z * (1. / 120 - z * (1. / 252 - z / 240)));
}

static f64 bessel_i0(f64 x) {
    f64 sum = 1, term = 1;
    for (int k = 1; term > sum * 0x1p-60; k++) sum += term *= x * x / (4.0 * k * k);
    return sum;
}

static f64 logit(f64 x) { return log(x / (1 - x)); }

#define LIBRARY(name, T) UNARY(name, T, name(x))
#define FUNCTIONS(T)                                                                               \
    LIBRARY(exp2, T) LIBRARY(expm1, T) LIBRARY(log2, T) LIBRARY(log10, T) LIBRARY(log1p, T)        \
    LIBRARY(tan, T) LIBRARY(asin, T) LIBRARY(acos, T) LIBRARY(atan, T) LIBRARY(sinh, T)            \
    LIBRARY(cosh, T) LIBRARY(asinh, T) LIBRARY(acosh, T) LIBRARY(atanh, T) LIBRARY(erfc, T)        \
    LIBRARY(logit, T) LIBRARY(digamma, T)                                                          \
    UNARY(rsqrt, T, 1 / sqrt(x))                                                                   \
    UNARY(sinc, T, x == 0 ? 1 : sin(M_PI * x) / (M_PI * x))                                        \
    UNARY(angle, T, x != x ? x : x < 0 ? M_PI : 0)                                                 \
    UNARY(erfinv, T, inverse_erf(x))                                                               \
    UNARY(lgamma, T, log_gamma(x))                                                                 \
    UNARY(i0, T, bessel_i0(x))                                                                     \
    BINARY(atan2, T, atan2(a, b))                                                                  \
    BINARY(hypot, T, hypot(a, b))                                                                  \
    BINARY(logaddexp, T, a == b ? a + M_LN2 : fmax(a, b) + log1p(exp(-fabs(a - b))))               \
    BINARY(logaddexp2, T, a == b ? a + 1 : fmax(a, b) + log1p(exp2(-fabs(a - b))) / M_LN2)         \
    BINARY(xlogy, T, a == 0 && b == b ? 0 : a * log(b))                                            \
    BINARY(logit_clamped, T, logit(a < b ? b : a > 1 - b ? 1 - b : a))
FOR_FLOATS(FUNCTIONS)

UNARY_TO(f32, angle, c64, carg(x))
UNARY_TO(f64, angle, c128, carg(x))
