/* Tests of what a value is or is close to, and the replacement of those that are not finite. */
#include <tgmath.h>

#include "_cpu/simd/complex_product.h"
#include "elementwise.h"
#include "light_ops.h"

#define TEST(op, T, expression) UNARY_TO(b8, op, T, expression)
#define CONSTANT(op, T, answer)                                                                    \
    LOOP(op##_##T) {                                                                               \
        (void)in;                                                                                  \
        memset(out, answer, (size_t)count);                                                        \
    }

/* Comparisons, since the library's forms keep a loop from vectorising. */
#define IS_NAN(x) (int)((x) != (x))
#define IS_INFINITE(x) (int)(fabs(x) == INFINITY)
#define IS_FINITE(x) (int)(fabs(x) < INFINITY)

/* The operands are a and b, and c and d are the relative and the absolute tolerance. */
#define CLOSENESS(T, Real, equal, distance, size, both_nan)                                        \
    INLINE bool close_##T(T a, T b, Real c, Real d) {                                              \
        Real apart = (distance);                                                                   \
        return (equal) | (IS_FINITE(apart) & (apart <= d + c * (size)));                           \
    }                                                                                              \
    QUATERNARY_LOOP(isclose_##T, b8, T, T, Real, close_##T(a, b, c, d))                            \
    QUATERNARY_LOOP(isclose_or_nan_##T, b8, T, T, Real, close_##T(a, b, c, d) | (both_nan))

#define EXACT(T)                                                                                   \
    CONSTANT(isnan, T, false)                                                                      \
    CONSTANT(isinf, T, false)                                                                      \
    CONSTANT(isneginf, T, false)                                                                   \
    CONSTANT(isposinf, T, false)                                                                   \
    CONSTANT(isfinite, T, true)                                                                    \
    CONSTANT(isreal, T, true)                                                                      \
    CONSTANT(signbit, T, false)
EXACT(b8)
FOR_UNSIGNED(EXACT)
UNARY(nan_to_num, b8, x != 0)
CLOSENESS(b8, f64, false, (a != 0) != (b != 0), b != 0, false)

/* The distance is taken before converting, which would merge neighbouring wide integers. */
#define INTEGERS(Signed, Unsigned)                                                                 \
    UNARY(nan_to_num, Unsigned, x)                                                                 \
    TEST(signbit, Signed, x < 0)                                                                   \
    CLOSENESS(Unsigned, f64, a == b, (Unsigned)(a < b ? b - a : a - b), (f64)b, false)             \
    CLOSENESS(Signed, f64, a == b, (Unsigned)(a < b ? b - a : a - b), fabs((f64)b), false)
INTEGERS(i8, u8)
INTEGERS(i16, u16)
INTEGERS(i32, u32)
INTEGERS(i64, u64)

#define INEXACT(T, Complex, Bits)                                                                  \
    INLINE T replaced_##T(T x, T nan, T posinf, T neginf) {                                        \
        return IS_NAN(x) ? nan : x == INFINITY ? posinf : x == -INFINITY ? neginf : x;             \
    }                                                                                              \
    TEST(isnan, T, IS_NAN(x))                                                                      \
    TEST(isinf, T, IS_INFINITE(x))                                                                 \
    TEST(isneginf, T, x == -INFINITY)                                                              \
    TEST(isposinf, T, x == INFINITY)                                                               \
    TEST(isfinite, T, IS_FINITE(x))                                                                \
    CONSTANT(isreal, T, true)                                                                      \
    LOOP(signbit_##T) { KERNEL(signbit_##Bits)(out, in, count); }                                  \
    STREAMING(nan_to_num, T, 4, 1, a - a, a,                                                       \
              select_##T(a - a == 0, a, select_##T(a != a, b, select_##T(a > 0, c, d))))           \
    CLOSENESS(T, T, a == b, fabs(a - b), fabs(b), IS_NAN(a) & IS_NAN(b))                           \
    TEST(isnan, Complex, IS_NAN(creal(x)) | IS_NAN(cimag(x)))                                      \
    TEST(isinf, Complex, IS_INFINITE(creal(x)) | IS_INFINITE(cimag(x)))                            \
    TEST(isfinite, Complex, IS_FINITE(creal(x)) & IS_FINITE(cimag(x)))                             \
    TEST(isreal, Complex, cimag(x) == 0)                                                           \
    QUATERNARY_LOOP(nan_to_num_##Complex, Complex, Complex, T, T,                                  \
                    __builtin_complex(replaced_##T(creal(a), b, c, d),                             \
                                      replaced_##T(cimag(a), b, c, d)))                            \
    CLOSENESS(Complex, T, a == b, (T)modulus(a - b), (T)modulus(b), IS_NAN(a) & IS_NAN(b))
INEXACT(f32, c64, i32)
INEXACT(f64, c128, i64)
