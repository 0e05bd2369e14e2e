/* The steps that the functions are built from. Included once per precision by functions.h. */

INLINE vbits TYPED(sign_bit)(vreal x) { return (vbits)x & (vbits)SPLAT(-0.0); }
INLINE vreal TYPED(flip_sign)(vreal x, vbits sign_bit) { return (vreal)((vbits)x ^ sign_bit); }
INLINE vreal TYPED(magnitude)(vreal x) { return (vreal)((vbits)x & ~(vbits)SPLAT(-0.0)); }

/* Both keep a NaN in x: x86 returns the second operand unless the comparison holds. */
INLINE vreal TYPED(at_most)(vreal x, real limit) {
#if defined(__aarch64__)
    return BY_PRECISION(vminq_f32, vminq_f64)(SPLAT(limit), x);
#else
    return BY_PRECISION(X86(min_ps), X86(min_pd))(SPLAT(limit), x);
#endif
}

INLINE vreal TYPED(at_least)(vreal x, real limit) {
#if defined(__aarch64__)
    return BY_PRECISION(vmaxq_f32, vmaxq_f64)(SPLAT(limit), x);
#else
    return BY_PRECISION(X86(max_ps), X86(max_pd))(SPLAT(limit), x);
#endif
}

INLINE vreal TYPED(within)(vreal x, real limit) {
    return TYPED(at_least)(TYPED(at_most)(x, limit), -limit);
}

INLINE vreal TYPED(square_root)(vreal x) {
#if defined(__aarch64__)
    return BY_PRECISION(vsqrtq_f32, vsqrtq_f64)(x);
#else
    return BY_PRECISION(X86(sqrt_ps), X86(sqrt_pd))(x);
#endif
}

/* 2^n, given ROUNDER + EXPONENT_BIAS + n. It must be a normal number. */
INLINE vreal TYPED(power_of_two)(vreal biased) { return (vreal)((vbits)biased << FRACTION_BITS); }

/* A number a >= 0 as the nearest integer and an offset from it. Infinity counts as even. */
typedef struct {
    vreal offset;
    vbits odd; /* The sign bit, where that integer is odd. */
} TYPED(integer_split);

INLINE TYPED(integer_split) TYPED(split_integer)(vreal a) {
    const real all_whole = BY_PRECISION(0x1p23f, 0x1p52);
    vreal capped = TYPED(at_most)(a, 2 * all_whole);
    vreal shift = SELECT(a < all_whole, SPLAT(all_whole), SPLAT(0)), rounded = capped + shift;
    return (TYPED(integer_split)){capped - (rounded - shift), (vbits)rounded << SIGN_POSITION};
}

/* c[0] + c[stride] x + c[2 stride] x^2 + ..., over the first `count` entries of c. */
INLINE vreal TYPED(horner)(vreal x, const real *c, int count, int stride) {
    int last = (count - 1) / stride * stride;
    vreal sum = SPLAT(c[last]);
#pragma GCC unroll 32
    for (int i = last - stride; i >= 0; i -= stride) sum = FMA(sum, x, SPLAT(c[i]));
    return sum;
}

/* Summing the odd and even terms of a long polynomial side by side halves its latency. The
 * constant term still comes last, so that only one rounding happens at full size. */
INLINE vreal TYPED(polynomial)(vreal x, const real *c, int count) {
    if (count < 6) return TYPED(horner)(x, c, count, 1);
    vreal odd = TYPED(horner)(x * x, c + 1, count - 1, 2);
    vreal even = TYPED(horner)(x * x, c + 2, count - 2, 2);
    return FMA(FMA(even, x, odd), x, SPLAT(c[0]));
}
