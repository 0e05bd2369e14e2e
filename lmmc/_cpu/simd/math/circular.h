/* The circular functions. Included once per precision by functions.h. */

/* a - n pi / 2. The leading digits cancel exactly, which keeps results near a zero accurate. */
INLINE TYPED(pair) TYPED(subtract_quadrants_precisely)(vreal a, vreal n) {
#if HAS_FMA
    const real *part = TYPED(HALF_PI);
    TYPED(pair) r = TYPED(ordered_sum)(FMA(n, SPLAT(-part[0]), a), n * -part[1]);
    vreal rest = FMA(n, SPLAT(-part[2]), TYPED(product_error)(n, SPLAT(-part[1])));
#else
    const real *part = TYPED(HALF_PI_SHORT); /* All but the last multiply by n exactly. */
    TYPED(pair) r = TYPED(ordered_sum)((a - n * part[0]) - n * part[1], n * -part[2]);
    vreal rest = n * -part[3];
#endif
    return TYPED(ordered_sum)(r.high, r.low + rest);
}

INLINE vreal TYPED(subtract_quadrants)(vreal a, vreal n) {
    if (!HAS_FMA) return TYPED(subtract_quadrants_precisely)(a, n).high;
    const real *part = TYPED(HALF_PI);
    return FMA(n, SPLAT(-part[2]), FMA(n, SPLAT(-part[1]), FMA(n, SPLAT(-part[0]), a)));
}

/* The lanes of a = |x| that need more digits of pi than subtract_quadrants has. */
INLINE vmask TYPED(is_huge_angle)(vreal a) {
    return a > (HAS_FMA ? BY_PRECISION(0x1p18f, 0x1p32) : BY_PRECISION(0x1p12f, 0x1p20));
}

/* sin(a + quadrants pi / 2), for an a >= 0 that is not huge. */
INLINE vreal TYPED(shifted_sin)(vreal a, int quadrants) {
    const vreal bias = SPLAT(ROUNDER + quadrants);
    vreal biased = FMA(a, SPLAT(M_2_PI), bias);
    vreal r = TYPED(subtract_quadrants)(a, biased - bias), square = r * r;
    vreal sine = FMA(r * square, POLYNOMIAL(SIN, square), r);
    vreal cosine = FMA(square, POLYNOMIAL(COS, square), SPLAT(1));

    /* The four quadrants are sin, cos, -sin and -cos of r. */
    vbits quadrant = (vbits)biased;
    vreal y = SELECT((vmask)(-(quadrant & 1)), cosine, sine);
    return TYPED(flip_sign)(y, quadrant >> 1 << SIGN_POSITION);
}

/* y, with the lanes in the mask replaced by function(x). Out of line to keep callers lean. */
static __attribute__((noinline, cold, unused)) vreal
TYPED(redo_lanes)(vmask mask, double function(double), vreal x, vreal y) {
    for (int i = 0; i < LANES(real); i++)
        if (mask[i]) y[i] = (real)function(x[i]);
    return y;
}

INLINE vreal TYPED(sin)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vreal y = TYPED(flip_sign)(TYPED(shifted_sin)(a, 0), TYPED(sign_bit)(x));
    vmask huge = TYPED(is_huge_angle)(a);
    return any_lane(huge) ? TYPED(redo_lanes)(huge, sin, x, y) : y;
}

INLINE vreal TYPED(cos)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vreal y = TYPED(shifted_sin)(a, 1);
    vmask huge = TYPED(is_huge_angle)(a);
    return any_lane(huge) ? TYPED(redo_lanes)(huge, cos, x, y) : y;
}

/* tan(a), for an a >= 0 that is not huge. */
INLINE vreal TYPED(moderate_tan)(vreal a) {
    vreal biased = FMA(a, SPLAT(M_2_PI), SPLAT(ROUNDER));
    TYPED(pair) r = TYPED(subtract_quadrants_precisely)(a, biased - ROUNDER);
    vreal square = r.high * r.high;
    vreal excess = FMA(square, FMA(r.high, POLYNOMIAL(TAN, square), r.low), r.low);
    TYPED(pair) t = TYPED(ordered_sum)(r.high, excess);

    /* The odd quadrants are -1 / tan(r). */
    vreal q = 1 / t.high;
    vreal cotangent = FMA(q, FMA(-q, t.low, TYPED(residual)(SPLAT(1), q, t.high)), q);
    return SELECT((vmask)(-((vbits)biased & 1)), -cotangent, t.high);
}

INLINE vreal TYPED(tan)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    vreal y = TYPED(flip_sign)(TYPED(moderate_tan)(a), TYPED(sign_bit)(x));
    vmask huge = TYPED(is_huge_angle)(a);
    return any_lane(huge) ? TYPED(redo_lanes)(huge, tan, x, y) : y;
}

/* factor sinc(r), for |r| <= 1 / 2. */
INLINE vreal TYPED(times_sinc)(vreal factor, vreal r) {
    return FMA(factor, r * r * POLYNOMIAL(SINC, r * r), factor);
}

/* sin(pi a) = +-sin(pi r), where r is the exact distance from an integer. */
INLINE vreal TYPED(sinc)(vreal x) {
    vreal a = TYPED(magnitude)(x);
    TYPED(integer_split) split = TYPED(split_integer)(a);
    vreal ratio = SELECT(a == 0, SPLAT(1), TYPED(flip_sign)(split.offset, split.odd) / a);
    return TYPED(times_sinc)(ratio, split.offset) + 0; /* Every zero is positive. */
}
