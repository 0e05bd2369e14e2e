/* The exponential and the logarithm. Included once per precision by functions.h. */

/* exp(x) = 2^n exp(r), with n an integer and |r| <= log(2) / 2. */
typedef struct {
    vreal biased; /* ROUNDER + EXPONENT_BIAS + n */
    vreal r;
} TYPED(exp_split);

INLINE TYPED(exp_split) TYPED(split_exp)(vreal x) {
    const vreal bias = SPLAT(ROUNDER + EXPONENT_BIAS);
    vreal biased = FMA(x, SPLAT(1.4426950408889634 /* 1 / log(2) */), bias);
    vreal n = biased - bias;
    vreal r = FMA(n, SPLAT(-TYPED(LN2)[0]), x); /* Exact, as that part of log(2) is short. */
    return (TYPED(exp_split)){biased, FMA(n, SPLAT(-TYPED(LN2)[1]), r)};
}

INLINE vreal TYPED(exp_near_zero)(vreal r) { return 1 + FMA(r * r, POLYNOMIAL(EXP, r), r); }

/* exp(x), for an x whose result is known to be a normal number or NaN. */
INLINE vreal TYPED(exp_normal)(vreal x) {
    TYPED(exp_split) split = TYPED(split_exp)(x);
    return TYPED(exp_near_zero)(split.r) * TYPED(power_of_two)(split.biased);
}

INLINE vreal TYPED(exp)(vreal x) {
    vmask extreme = TYPED(magnitude)(x) > BY_PRECISION(87, 708);
    if (__builtin_expect(!any_lane(extreme), 1)) return TYPED(exp_normal)(x);

    /* 2^n may be out of range, so apply it as two factors. Only the second product rounds. */
    const real saturated = BY_PRECISION(105, 746);
    TYPED(exp_split) split =
        TYPED(split_exp)(TYPED(at_least)(TYPED(at_most)(x, saturated), -saturated));
    vreal shift = TYPED(flip_sign)(SPLAT(64), TYPED(sign_bit)(x));
    vreal first = TYPED(power_of_two)(split.biased - shift);
    vreal second = TYPED(power_of_two)(ROUNDER + EXPONENT_BIAS + shift);
    return TYPED(exp_near_zero)(split.r) * first * second;
}

/* log(x / 2^shift), for a positive normal x. */
INLINE vreal TYPED(log_normal)(vreal x, vreal shift) {
    /* x = 2^n (1 + f). The offset makes n step up at sqrt(2), which keeps |f| small. */
    const vbits one = (vbits)SPLAT(1), offset = one - (vbits)SPLAT(0.7071067811865476);
    vbits exponent = ((vbits)x + offset) >> FRACTION_BITS;
    vreal f = (vreal)((vbits)x + one - (exponent << FRACTION_BITS)) - 1;
    vreal n = (vreal)(exponent | (vbits)SPLAT(ROUNDER)) - (ROUNDER + EXPONENT_BIAS + shift);

    /* log(1 + f) = 2s + s^3 P(s^2). Writing 2s as f - s f leaves the largest term exact. */
    vreal s = f / (f + 2), square = s * s;
    vreal small = FMA(s, FMA(square, POLYNOMIAL(LOG, square), -f), n * TYPED(LN2)[1]);
    return FMA(n, SPLAT(TYPED(LN2)[0]), f + small);
}

INLINE vreal TYPED(log)(vreal x) {
    vmask tiny = x < BY_PRECISION(FLT_MIN, DBL_MIN), bounded = x < (real)INFINITY;
    if (__builtin_expect(!any_lane(tiny | ~bounded), 1)) return TYPED(log_normal)(x, SPLAT(0));

    vreal y = TYPED(log_normal)(SELECT(tiny, x * 0x1p64f, x), SELECT(tiny, SPLAT(64), SPLAT(0)));
    y = SELECT(x == 0, SPLAT(-INFINITY), y);
    y = SELECT(x < 0, SPLAT(NAN), y);
    return SELECT(bounded, y, x + x);
}
