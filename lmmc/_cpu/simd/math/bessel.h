/* The modified Bessel function I0. Included by functions.h. */

INLINE vf64 i0_f64(vf64 x) {
    vf64 a = at_most_f64(magnitude_f64(x), 720), square = a * a; /* It has overflowed by then. */
    vf64 y = FMA(square, POLYNOMIAL(I0, square), SPLAT(1));
    vmask far = a > 8;
    if (!any_lane(far)) return y;

    /* exp(a) overflows before the result does. */
    vf64 factor = POLYNOMIAL(I0_TAIL, 1 / a - 0.0625) / square_root_f64(a);
    return SELECT(far, scaled_exp_f64(a, -32) * factor * 0x1p32, y);
}

THROUGH_F64(i0)
