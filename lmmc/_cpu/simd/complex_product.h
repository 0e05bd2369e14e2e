/* Complex products and magnitudes, by the schoolbook formulas that C leaves to the library. */
#ifndef LMMC_CPU_SIMD_COMPLEX_PRODUCT_H
#define LMMC_CPU_SIMD_COMPLEX_PRODUCT_H

#include <math.h>

#include "naming.h"

/* Unlike C's operator, it makes no attempt to rescue infinities. */
#define PRODUCT(T, Real)                                                                           \
    INLINE T product_##T(T a, T b) {                                                               \
        Real real = __real__ a * __real__ b + -__imag__ a * __imag__ b;                            \
        Real imag = __real__ a * __imag__ b + __imag__ a * __real__ b;                             \
        return __builtin_complex(real, imag);                                                      \
    }
PRODUCT(c64, f32)
PRODUCT(c128, f64)
#undef PRODUCT

INLINE f64 squared_modulus(c128 z) { return __real__ z * __real__ z + __imag__ z * __imag__ z; }

/* Whether a squared modulus is far from both overflow and underflow. */
INLINE bool is_moderate(f64 square) { return (square > 0x1p-900) & (square < 0x1p900); }

INLINE f64 modulus(c128 z) {
    f64 square = squared_modulus(z);
    return is_moderate(square) || z == 0 ? sqrt(square) : hypot(__real__ z, __imag__ z);
}

#endif
