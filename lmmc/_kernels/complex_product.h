/* The schoolbook product. C's operator would call the library to rescue infinities. */
#ifndef LMMC_COMPLEX_PRODUCT_H
#define LMMC_COMPLEX_PRODUCT_H

#include "loop.h"

#define PRODUCT(T, Real)                                                                           \
    INLINE T product_##T(T a, T b) {                                                               \
        Real real = __real__ a * __real__ b + -__imag__ a * __imag__ b;                            \
        Real imag = __real__ a * __imag__ b + __imag__ a * __real__ b;                             \
        return __builtin_complex(real, imag);                                                      \
    }
PRODUCT(c64, f32)
PRODUCT(c128, f64)
#undef PRODUCT

#endif
