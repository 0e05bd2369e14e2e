/* Products that keep a power of two apart, so that they never leave the range on the way. */
#ifndef LMMC_CPU_SIMD_SCALED_H
#define LMMC_CPU_SIMD_SCALED_H

#include "complex_product.h"

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

typedef union {
    f64 value;
    i64 bits;
} double_bits_t;

INLINE f64 product_f64(f64 a, f64 b) { return a * b; }

INLINE f64 size_f64(f64 x) { return fabs(x); }
INLINE f64 size_c128(c128 z) {
    return fabs(__real__ z) > fabs(__imag__ z) ? fabs(__real__ z) : fabs(__imag__ z);
}

INLINE f64 two_to_the(i64 n) {
    return (double_bits_t){.bits = (n + EXPONENT_BIAS) << FRACTION_BITS}.value;
}

/* The nearest exponent whose power of two, and the reciprocal of that, are normal numbers. */
INLINE i64 in_range(i64 n) {
    return n < 1 - EXPONENT_BIAS ? 1 - EXPONENT_BIAS : n < EXPONENT_BIAS ? n : EXPONENT_BIAS - 1;
}

/* 2^exponent as two factors, for a number within 2^900 of 1. Only the last product can round. */
INLINE void factors_of(i64 exponent, f64 *early, f64 *last) {
    *early = two_to_the(in_range(exponent - in_range(exponent)));
    *last = two_to_the(in_range(exponent));
}

/* Whether a size is 2^512 or more away from 1, or is NaN. */
INLINE bool strays(f64 size) {
    return (u64)((double_bits_t){size}.bits - (double_bits_t){0x1p-512}.bits) >> 62;
}

#define SCALING(T)                                                                                 \
    /* Moves x's power of two to the exponent. What is left is zero, is not finite, or has a size  \
     * from 2^-51 to 4. */                                                                         \
    INLINE T split_##T(T x, i64 *exponent) {                                                       \
        const f64 size = size_##T(x), capped = size < 0x1p1022 ? size : 0x1p1022;                  \
        const i64 n = (i64)((u64)(double_bits_t){capped}.bits >> FRACTION_BITS) - EXPONENT_BIAS;   \
        *exponent += n;                                                                            \
        return x * two_to_the(-n);                                                                 \
    }                                                                                              \
    INLINE T joined_##T(T x, i64 exponent) {                                                       \
        const i64 last = in_range(exponent);                                                       \
        return x * two_to_the(in_range(exponent - last)) * two_to_the(last);                       \
    }
SCALING(f64)
SCALING(c128)
#undef SCALING

/* An element as a factor. SAFE_FACTORS of them cannot take a split product out of that range. */
enum { SAFE_FACTORS = 6 };
#define factor_f32(x, exponent) ((void)(exponent), (f64)(x))
#define factor_c64(x, exponent) ((void)(exponent), (c128)(x))
#define factor_f64 split_f64
#define factor_c128 split_c128

#endif
