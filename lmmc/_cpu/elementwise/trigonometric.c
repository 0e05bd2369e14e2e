/* Loops of the circular and hyperbolic functions, their inverses, and polar coordinates. */
#include "_cpu/simd/math/loops.h"

UNARY_LOOPS(sin, 1)
UNARY_LOOPS(cos, 1)
UNARY_LOOPS(tan, 1)
UNARY_LOOPS(sinc, 2)
UNARY_LOOPS(asin, 2)
UNARY_LOOPS(acos, 2)
UNARY_LOOPS(atan, 4)

UNARY_LOOPS(sinh, 2)
UNARY_LOOPS(cosh, 2)
UNARY_LOOPS(tanh, 4)
UNARY_LOOPS(asinh, 1)
UNARY_LOOPS(acosh, 1)
UNARY_LOOPS(atanh, 1)

UNARY_LOOPS(angle, 1)
BINARY_LOOPS(atan2, 2)
BINARY_LOOPS(hypot, 1)

/* A function of complex numbers' parts, which are separated a block at a time. */
#define LOOP_OVER_PARTS(name, T, Real, whole, first, second)                                       \
    LOOP(name##_##T) {                                                                             \
        enum { BLOCK = 256 };                                                                      \
        const Real *z = in[0];                                                                     \
        Real real[BLOCK], imag[BLOCK];                                                             \
        for (int64_t start = 0; start < count; start += BLOCK, z += 2 * BLOCK) {                   \
            int64_t size = count - start < BLOCK ? count - start : BLOCK;                          \
            for (int64_t i = 0; i < size; i++) real[i] = z[2 * i], imag[i] = z[2 * i + 1];         \
            run_##Real(whole##_##Real, (Real *)out + start, first, second, size);                  \
        }                                                                                          \
    }

LOOP_OVER_PARTS(angle, c64, f32, atan2_whole, imag, real)
LOOP_OVER_PARTS(angle, c128, f64, atan2_whole, imag, real)
LOOP_OVER_PARTS(abs, c64, f32, hypot_whole, real, imag)
LOOP_OVER_PARTS(abs, c128, f64, hypot_whole, real, imag)
