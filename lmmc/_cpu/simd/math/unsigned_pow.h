/* a to the power y, for an a >= 0. Included by functions.h.
 *
 * The exponential magnifies the error of y log(a) by up to 750, so that is found to extra digits.
 * The error before the last rounding is under half a unit, so a power that fits is exact. */

/* 2^(y log2(2^n (1 + f))), to a few digits more than float32 has. */
INLINE vf64 short_pow(vf64 n, vf64 f, vf64 y) {
    const vf64 bias = SPLAT(ROUNDER + EXPONENT_BIAS);
    vf64 s = f / (f + 2);
    vf64 t = within_f64(y * FMA(s, POLYNOMIAL(SHORT_LOG2, s * s), n), 200);
    vf64 biased = t + bias, r = t - (biased - bias);
    return FMA(r, POLYNOMIAL(SHORT_EXP2, r), SPLAT(1)) * power_of_two_f64(biased);
}

INLINE vf32 unsigned_pow_f32(vf32 a, vf32 y) {
    log_split_f32 split = split_log_f32(a);
    widened_t n = WIDENED(split.n), f = WIDENED(split.f), power = WIDENED(y);
    return NARROWED(short_pow(n.half[0], f.half[0], power.half[0]),
                    short_pow(n.half[1], f.half[1], power.half[1]));
}

#if HAS_FMA

INLINE pair_f64 pair_product(pair_f64 a, pair_f64 b) {
    vf64 low = FMA(a.high, b.low, FMA(a.low, b.high, product_error_f64(a.high, b.high)));
    return (pair_f64){a.high * b.high, low};
}

/* n log(2) + 2s + s^3 (2 / 3 + s^2 P(s^2)), with s = f / (2 + f), to about 66 bits. */
INLINE pair_f64 precise_log(log_split_f64 x) {
    pair_f64 divisor = ordered_sum_f64(SPLAT(2), x.f);
    vf64 inverse = 1 / divisor.high, s = x.f * inverse, square = s * s;
    vf64 s_low = FMA(-s, divisor.low, residual_f64(x.f, s, divisor.high)) * inverse;

    pair_f64 cube = {s * square, FMA(s, product_error_f64(s, s), product_error_f64(s, square))};
    vf64 higher_terms = FMA(square, POLYNOMIAL(PRECISE_LOG, square), SPLAT(TWO_THIRDS_f64[1]));
    pair_f64 excess = pair_product(cube, ordered_sum_f64(SPLAT(TWO_THIRDS_f64[0]), higher_terms));

    pair_f64 leading = ordered_sum_f64(x.n * LN2_f64[0], s + s);
    pair_f64 sum = ordered_sum_f64(leading.high, excess.high);
    vf64 slope = FMA(FMA(square, square, square), SPLAT(2), SPLAT(2)); /* 2 / (1 - s^2) */
    vf64 low = FMA(x.n, SPLAT(LN2_f64[1]), FMA(s_low, slope, excess.low));
    return (pair_f64){sum.high, (leading.low + sum.low) + low};
}

INLINE vf64 unsigned_pow_f64(vf64 a, vf64 y) {
    const f64 saturated = 746;
    log_split_f64 base = split_log_f64(a);
    pair_f64 logarithm = precise_log(base);
    vf64 t = y * logarithm.high;
    vf64 t_low = FMA(y, logarithm.low, product_error_f64(y, logarithm.high));
    t_low = SELECT(magnitude_f64(t) < saturated, t_low, SPLAT(0));

    exp_split_f64 split = split_exp_f64(within_f64(t, saturated));
    pair_f64 r = ordered_sum_f64(split.head, split.tail + t_low);
    pair_f64 leading = ordered_sum_f64(SPLAT(1), r.high);
    vf64 small = FMA(r.low, leading.high, leading.low);
    vf64 z = leading.high + FMA(r.high * r.high, POLYNOMIAL(EXP, r.high), small);
    return scale_far_f64(z, split.biased, t);
}

#else

/* Exact products cost so much here that the library is quicker. It knows the special cases too. */
INLINE vf64 unsigned_pow_f64(vf64 a, vf64 y) {
    for (int i = 0; i < LANES(f64); i++) a[i] = pow(a[i], y[i]);
    return a;
}

#endif
