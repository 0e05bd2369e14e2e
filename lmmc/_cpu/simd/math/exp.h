/* Exponentials. Included once per precision by functions.h. */

/* exp(x) = 2^n exp(r), with n an integer and |r| <= log(2) / 2. */
typedef struct {
    vreal biased; /* ROUNDER + EXPONENT_BIAS + n */
    vreal r;
    vreal head, tail; /* r before its rounding */
} TYPED(exp_split);

INLINE TYPED(exp_split) TYPED(split_exp)(vreal x) {
    const vreal bias = SPLAT(ROUNDER + EXPONENT_BIAS);
    vreal biased = FMA(x, SPLAT(M_LOG2E), bias), n = biased - bias;
    vreal head = FMA(n, SPLAT(-TYPED(LN2)[0]), x); /* Exact, as that part of log(2) is short. */
    vreal r = FMA(n, SPLAT(-TYPED(LN2)[1]), head);
    return (TYPED(exp_split)){biased, r, head, n * -TYPED(LN2)[1]};
}

INLINE vreal TYPED(expm1_near_zero)(vreal r) { return FMA(r * r, POLYNOMIAL(EXP, r), r); }
INLINE vreal TYPED(exp_near_zero)(vreal r) { return 1 + TYPED(expm1_near_zero)(r); }

/* exp(x), for an x whose result is known to be a normal number or NaN. */
INLINE vreal TYPED(exp_normal)(vreal x) {
    TYPED(exp_split) split = TYPED(split_exp)(x);
    return TYPED(exp_near_zero)(split.r) * TYPED(power_of_two)(split.biased);
}

/* 2^shift exp(x), where that is known to be a normal number or NaN. */
INLINE vreal TYPED(scaled_exp)(vreal x, real shift) {
    TYPED(exp_split) split = TYPED(split_exp)(x);
    return TYPED(exp_near_zero)(split.r) * TYPED(power_of_two)(split.biased + shift);
}

/* y 2^n, for a y near 1 and an n with the sign of x that may be out of range by up to 60. The power
 * is applied as two factors, and only the second product rounds. */
INLINE vreal TYPED(scale_far)(vreal y, vreal biased, vreal x) {
    vreal shift = TYPED(flip_sign)(SPLAT(64), TYPED(sign_bit)(x));
    vreal first = TYPED(power_of_two)(biased - shift);
    return y * first * TYPED(power_of_two)(ROUNDER + EXPONENT_BIAS + shift);
}

INLINE vreal TYPED(exp)(vreal x) {
    vmask extreme = TYPED(magnitude)(x) > BY_PRECISION(87, 708);
    if (__builtin_expect(!any_lane(extreme), 1)) return TYPED(exp_normal)(x);

    TYPED(exp_split) split = TYPED(split_exp)(TYPED(within)(x, BY_PRECISION(105, 746)));
    return TYPED(scale_far)(TYPED(exp_near_zero)(split.r), split.biased, x);
}

INLINE vreal TYPED(exp2)(vreal x) {
    const vreal bias = SPLAT(ROUNDER + EXPONENT_BIAS);
    x = TYPED(within)(x, BY_PRECISION(152, 1077));
    vreal biased = x + bias, r = x - (biased - bias);
    return TYPED(scale_far)(FMA(r, POLYNOMIAL(EXP2, r), SPLAT(1)), biased, x);
}

/* (2^n - 1) + 2^n expm1(r), largest terms first. All are halved, as 2^n may overflow early. */
INLINE vreal TYPED(expm1)(vreal x) {
    vreal bounded = TYPED(at_most)(TYPED(at_least)(x, -40), BY_PRECISION(89, 710));
    TYPED(exp_split) split = TYPED(split_exp)(bounded);
    vreal half = TYPED(power_of_two)(split.biased - 1);
    vreal small = FMA(split.r * split.r, POLYNOMIAL(EXP, split.r), split.tail);
    vreal y = FMA(half, small, FMA(half, split.head, half - 0.5f));
    return SELECT(TYPED(magnitude)(x) < NEGLIGIBLE * NEGLIGIBLE, x, y + y);
}
