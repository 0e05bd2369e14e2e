/* The sine and the cosine. Included once per precision by functions.h. */

/* a - n pi / 2. The leading digits cancel exactly, which keeps results near a zero accurate. */
INLINE vreal TYPED(subtract_quadrants)(vreal a, vreal n) {
#if HAS_FMA
    const real *part = TYPED(HALF_PI);
    return FMA(n, SPLAT(-part[2]), FMA(n, SPLAT(-part[1]), FMA(n, SPLAT(-part[0]), a)));
#else
    const real *part = TYPED(HALF_PI_SHORT); /* All but the last multiply by n exactly. */
    vreal exact = (a - n * part[0]) - n * part[1];
    vreal rounded = exact - n * part[2];
    vreal lost = (exact - rounded) - n * part[2];
    return rounded + (lost - n * part[3]);
#endif
}

/* The lanes of a = |x| that need more digits of pi than subtract_quadrants has. */
INLINE vmask TYPED(is_huge_angle)(vreal a) {
    return a > (HAS_FMA ? BY_PRECISION(0x1p18f, 0x1p32) : BY_PRECISION(0x1p12f, 0x1p20));
}

/* sin(a + quadrants pi / 2), for an a >= 0 that is not huge. */
INLINE vreal TYPED(shifted_sin)(vreal a, int quadrants) {
    const vreal bias = SPLAT(ROUNDER + quadrants);
    vreal biased = FMA(a, SPLAT(0.6366197723675814 /* 2 / pi */), bias);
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
