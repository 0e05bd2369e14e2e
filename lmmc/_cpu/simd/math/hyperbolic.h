/* The hyperbolic functions and their inverses. Included once per precision by functions.h. */

/* exp(a) / 4 for an a >= 0. It is finite until just after cosh(a) overflows. */
INLINE vreal TYPED(quarter_exp)(vreal a) {
    return TYPED(scaled_exp)(TYPED(at_most)(a, BY_PRECISION(89.5f, 710.5)), -2);
}

INLINE vreal TYPED(sinh)(vreal x) {
    vreal a = TYPED(magnitude)(x), square = a * a, quarter = TYPED(quarter_exp)(a);
    vreal far = FMA(quarter, SPLAT(2), -0.125f / quarter); /* Cancels near zero. */
    vreal near = FMA(a * square, POLYNOMIAL(SINH, square), a);
    return TYPED(flip_sign)(SELECT(a < 1, near, far), TYPED(sign_bit)(x));
}

INLINE vreal TYPED(cosh)(vreal x) {
    vreal quarter = TYPED(quarter_exp)(TYPED(magnitude)(x));
    return FMA(quarter, SPLAT(2), 0.125f / quarter);
}

INLINE vreal TYPED(tanh)(vreal x) {
    vreal a = TYPED(at_most)(TYPED(magnitude)(x), 20), square = a * a; /* tanh(20) rounds to 1. */
    vreal far = 1 - 2 / (TYPED(exp_normal)(a + a) + 1);                /* Cancels near zero. */
    vreal near = FMA(a * square, POLYNOMIAL(TANH, square), a);
    return TYPED(flip_sign)(SELECT(a < 0.625f, near, far), TYPED(sign_bit)(x));
}

/* log((1 + correction) sum), where sum is a + sqrt(a^2 +- 1). For an a so large that the 1 is lost,
 * and that the square may have overflowed, this is log(a) + log(2). */
INLINE vreal TYPED(log_of_root_sum)(vreal a, vreal sum, vreal correction) {
    vmask large = a > 1 / NEGLIGIBLE;
    TYPED(log_split) split = TYPED(split_log)(SELECT(large, a, sum));
    split.n += SELECT(large, SPLAT(1), SPLAT(0));
    return TYPED(corrected_log)(split, SELECT(large, SPLAT(0), correction));
}

INLINE vreal TYPED(asinh)(vreal x) {
    vreal a = TYPED(magnitude)(x), root = TYPED(square_root)(FMA(a, a, SPLAT(1))), d = root - 1;
    vreal shortfall = FMA(-d, d, FMA(a, a, -2 * d)); /* a^2 + 1 - root^2 */
    TYPED(pair) sum = TYPED(ordered_sum)(root, a);
    vreal correction = FMA(shortfall, SPLAT(0.5), sum.low * root) / (sum.high * root);
    vreal y = TYPED(log_of_root_sum)(a, sum.high, correction);
    return SELECT(a < NEGLIGIBLE, x, TYPED(flip_sign)(y, TYPED(sign_bit)(x)));
}

INLINE vreal TYPED(acosh)(vreal x) {
    vreal d = x - 1;
    TYPED(pair) sum = TYPED(ordered_sum)(x, TYPED(square_root)(FMA(d, d, d + d)));
    return SELECT(x < 1, SPLAT(NAN), TYPED(log_of_root_sum)(x, sum.high, sum.low / sum.high));
}

INLINE vreal TYPED(atanh)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vreal y = TYPED(log_ratio)(TYPED(ordered_sum)(SPLAT(1), a), TYPED(ordered_sum)(SPLAT(1), -a));
    return SELECT(a < NEGLIGIBLE, x, TYPED(flip_sign)(y * 0.5f, TYPED(sign_bit)(x)));
}
