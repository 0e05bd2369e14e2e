/* Lengths, and the inverse circular functions. Included once per precision by functions.h. */

INLINE vreal TYPED(hypot)(vreal x, vreal y) {
    const real large = BY_PRECISION(0x1p50f, 0x1p480), step = BY_PRECISION(0x1p100f, 0x1p600);
    vreal a = TYPED(magnitude)(x), b = TYPED(magnitude)(y), size = a + b;
    vmask ordinary = (size < large) & ((size > 1 / large) | (size == 0));
    if (__builtin_expect(!any_lane(~ordinary), 1)) return TYPED(square_root)(FMA(a, a, b * b));

    vmask infinite = (a == (real)INFINITY) | (b == (real)INFINITY); /* Even beside a NaN. */
    vreal scale = SELECT(ordinary, SPLAT(1), SELECT(size < 1, SPLAT(step), SPLAT(1 / step)));
    a *= scale, b *= scale;
    return SELECT(infinite, SPLAT(INFINITY), TYPED(square_root)(FMA(a, a, b * b)) / scale);
}

/* The arcsine of s = |x| where that is at most 1 / 2, and elsewhere of s = sqrt((1 - |x|) / 2),
 * which is half of acos|x|. The pair is s and the rest. */
INLINE TYPED(pair) TYPED(reduced_asin)(vreal a, vmask near) {
    vreal square = SELECT(near, a * a, FMA(a, SPLAT(-0.5), SPLAT(0.5)));
    vreal s = SELECT(near, a, TYPED(square_root)(square));
    return (TYPED(pair)){s, s * square * POLYNOMIAL(ASIN, square)};
}

/* quadrants pi / 2 + factor angle, for factors that multiply exactly. */
INLINE vreal TYPED(add_quadrants)(vreal quadrants, vreal factor, TYPED(pair) angle) {
    TYPED(pair) sum = TYPED(ordered_sum)(quadrants * TYPED(HALF_PI)[0], factor * angle.high);
    return sum.high + FMA(factor, angle.low, FMA(quadrants, SPLAT(TYPED(HALF_PI)[1]), sum.low));
}

INLINE vreal TYPED(asin)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vmask near = a <= 0.5f;
    TYPED(pair) angle = TYPED(reduced_asin)(a, near);
    vreal far = TYPED(add_quadrants)(SPLAT(1), SPLAT(-2), angle);
    return TYPED(flip_sign)(SELECT(near, angle.high + angle.low, far), TYPED(sign_bit)(x));
}

INLINE vreal TYPED(acos)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vmask near = a <= 0.5f;
    vreal quadrants = SELECT(near, SPLAT(1), SELECT(x < 0, SPLAT(2), SPLAT(0)));
    vreal factor = TYPED(flip_sign)(SELECT(near, SPLAT(-1), SPLAT(2)), TYPED(sign_bit)(x));
    return TYPED(add_quadrants)(quadrants, factor, TYPED(reduced_asin)(a, near));
}

/* quadrants pi / 2 + atan(q), for |q| <= 1. The odd and even terms would cancel if summed apart. */
INLINE vreal TYPED(shifted_atan)(vreal quadrants, vreal q) {
    vreal square = q * q, series = TYPED(horner)(square, TYPED(ATAN), TERMS(ATAN), 1);
    vreal small = FMA(q * square, series, quadrants * TYPED(HALF_PI)[1]);
    return FMA(quadrants, SPLAT(TYPED(HALF_PI)[0]), q + small);
}

INLINE vreal TYPED(atan)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vmask steep = a > 1;
    vreal y = TYPED(shifted_atan)(SELECT(steep, SPLAT(1), SPLAT(0)), SELECT(steep, -1 / a, a));
    return TYPED(flip_sign)(y, TYPED(sign_bit)(x));
}

INLINE vreal TYPED(atan2)(vreal y, vreal x) {
    vreal rise = TYPED(magnitude)(y), run = TYPED(magnitude)(x);
    vmask steep = rise > run;
    vreal q = SELECT(steep, -run, rise) / SELECT(steep, rise, run);
    q = SELECT(rise == run, SELECT(run == 0, SPLAT(0), SPLAT(1)), q); /* 0 / 0 and inf / inf */
    vbits leftward = TYPED(sign_bit)(x);
    vreal quadrants = SELECT(steep, SPLAT(1), 1 - TYPED(flip_sign)(SPLAT(1), leftward));
    vreal angle = TYPED(shifted_atan)(quadrants, TYPED(flip_sign)(q, leftward));
    return TYPED(flip_sign)(angle, TYPED(sign_bit)(y));
}

/* Unlike atan2(0, x), this counts -0.0 as positive. */
INLINE vreal TYPED(angle)(vreal x) {
    return SELECT(x < 0, SPLAT(M_PI), SELECT(x == x, SPLAT(0), x));
}
