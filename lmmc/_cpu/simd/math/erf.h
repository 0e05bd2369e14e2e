/* The error function and its kin. Included once per precision by functions.h. */

INLINE vreal TYPED(erf)(vreal x) {
    vreal a = TYPED(at_most)(TYPED(magnitude)(x), BY_PRECISION(4, 6)); /* erf rounds to 1 here. */
    vreal far = 1 - TYPED(exp_normal)(POLYNOMIAL(LOG_ERFC, a - 1));
    vreal near = FMA(a, POLYNOMIAL(ERF, a * a), a);
    return TYPED(flip_sign)(SELECT(a < 1, near, far), TYPED(sign_bit)(x));
}

/* erfc(a) = exp(-a^2) (1 + p) / (1 + 2a), with p below 0.3. The factors near 1 are multiplied
 * without their ones, so that only the last step rounds at full size. */
INLINE vreal TYPED(erfc)(vreal x) {
    vreal a = TYPED(at_most)(TYPED(magnitude)(x), BY_PRECISION(10.25f, 27.5)); /* The tail ends. */
    vreal t = a / (a + BY_PRECISION(2, 4));
    vreal p = t * POLYNOMIAL(ERFC, t - 0.5f);
    TYPED(pair) divisor = TYPED(ordered_sum)(SPLAT(1), a + a);
    vreal inverse = 1 / divisor.high;
    vreal lost = FMA(-inverse, divisor.low, TYPED(residual)(SPLAT(1), inverse, divisor.high));

    /* The exponential would magnify the rounding error of a^2 by a^2. */
    TYPED(exp_split) split = TYPED(split_exp)(-a * a);
    vreal r = split.head + (split.tail + (lost - TYPED(product_error)(a, a)));
    vreal e = TYPED(expm1_near_zero)(r);
    vreal y = FMA(inverse, FMA(e, p, p) + e, inverse);
    y = y * TYPED(power_of_two)(split.biased + 80) * 0x1p-80f; /* 2^n itself may be subnormal. */
    return SELECT(x < 0, 2 - y, y);
}

/* erfinv(a) / a is smooth in w = -log(1 - a^2), and erfinv(a) tends to sqrt(w) as a tends to 1. */
INLINE vreal TYPED(erfinv)(vreal x) {
    vreal w = -TYPED(log)(HAS_FMA ? FMA(-x, x, SPLAT(1)) : (1 - x) * (1 + x));
    vreal y = FMA(x, POLYNOMIAL(ERFINV, w - 1.5f), x);
    y = SELECT(x == 0, x, y);
    vmask outer = w > 5;
    if (__builtin_expect(!any_lane(outer), 1)) return y;

    vreal root = TYPED(square_root)(w);
    vreal far = root + POLYNOMIAL(ERFINV_TAIL, root - BY_PRECISION(3, 4));
    far = SELECT(w == (real)INFINITY, w, far);
    return SELECT(outer, TYPED(flip_sign)(far, TYPED(sign_bit)(x)), y);
}
