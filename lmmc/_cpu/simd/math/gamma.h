/* The logarithm of the gamma function, and its derivatives. Included by functions.h.
 *
 * Large arguments use Stirling's series. The others step down by ones to a polynomial that has the
 * function's zero as a factor. Negative ones are reflected, which subtracts two terms, so near the
 * zeros there the error is small only against those terms. */

enum { STIRLING_FROM = 8 };

/* For x >= -1 / 2. */
INLINE vf64 unreflected_lgamma(vf64 x) {
    vf64 reduced = x, product = SPLAT(1);
    UNROLLED for (int step = 1; step <= STIRLING_FROM - 2; step++) {
        vmask above = x > 1.5 + step;
        reduced = SELECT(above, x - step, reduced);
        product = SELECT(above, product * (x - step), product);
    }
    vmask near_pole = x < 0.5, large = x > STIRLING_FROM;
    vf64 logarithm = log_f64(SELECT(near_pole | large, magnitude_f64(x), product));

    vf64 from_one = SELECT(near_pole, x, x - 1), from_two = reduced - 2;
    vf64 near_one = from_one * POLYNOMIAL(LGAMMA_NEAR_1, from_one);
    vf64 near_two = from_two * POLYNOMIAL(LGAMMA_NEAR_2, from_two);
    vf64 y = SELECT(x < 1.5, near_one - logarithm, near_two + logarithm) + 0; /* not -0.0 at 1 */
    if (!any_lane(large)) return y;

    const f64 constant = 0.41893853320467274; /* (log(2 pi) - 1) / 2 */
    vf64 inverse = 1 / x;
    vf64 series = FMA(inverse, POLYNOMIAL(STIRLING, inverse * inverse), SPLAT(constant));
    return SELECT(large, FMA(x - 0.5, logarithm - 1, series), y);
}

/* gamma(-a) gamma(a) = -pi / (a sin(pi a)). */
INLINE vf64 lgamma_f64(vf64 x) {
    vmask reflected = x < -0.5;
    vf64 y = unreflected_lgamma(SELECT(reflected, -x, x));
    if (!any_lane(reflected)) return y;

    vf64 a = magnitude_f64(x), r = magnitude_f64(split_integer_f64(a).offset);
    vf64 mirrored = -log_f64(times_sinc_f64(a * r, r)) - y;
    return SELECT(reflected, SELECT(r == 0, SPLAT(INFINITY), mirrored), y);
}

/* For x >= 0, and -0.0. digamma(x + 1) = digamma(x) + 1 / x. */
INLINE vf64 unreflected_digamma(vf64 x) {
    vf64 inverse = 1 / x, fraction = SELECT(x < 1, x, x - 1), sum = SPLAT(0);
    UNROLLED for (int step = 1; step <= STIRLING_FROM - 2; step++) {
        vmask above = x > 1 + step;
        sum = SELECT(above, sum + 1 / fraction, sum);
        fraction = SELECT(above, x - (1 + step), fraction);
    }
    vf64 from_zero = (fraction - DIGAMMA_ZERO_f64[0]) - DIGAMMA_ZERO_f64[1];
    vf64 y = FMA(from_zero, POLYNOMIAL(DIGAMMA, fraction - 0.5), SELECT(x < 1, -inverse, sum));
    vmask large = x > STIRLING_FROM;
    if (!any_lane(large)) return y;

    vf64 series = inverse * FMA(inverse, POLYNOMIAL(DIGAMMA_TAIL, inverse * inverse), SPLAT(0.5));
    return SELECT(large, log_f64(magnitude_f64(x)) - series, y);
}

/* digamma(-a) = digamma(1 + a) + pi / tan(pi a). */
INLINE vf64 digamma_f64(vf64 x) {
    vmask reflected = x < 0;
    vf64 y = unreflected_digamma(SELECT(reflected, 1 - x, x));
    if (!any_lane(reflected)) return y;

    vf64 r = split_integer_f64(magnitude_f64(x)).offset;
    vf64 pole = flip_sign_f64(M_PI / moderate_tan_f64(M_PI * magnitude_f64(r)), sign_bit_f64(r));
    return SELECT(reflected, SELECT(r == 0, SPLAT(NAN), y + pole), y);
}

/* For x >= 0. trigamma(x) = trigamma(x + 1) + 1 / x^2, and with no zero to spare, every x can step
 * up as far as Stirling's series needs. */
INLINE vf64 unreflected_trigamma(vf64 x) {
    vf64 v = 1 / (x + STIRLING_FROM);
    vf64 sum = v * v * FMA(v, POLYNOMIAL(TRIGAMMA_TAIL, v * v), SPLAT(0.5));
    UNROLLED for (int step = STIRLING_FROM - 1; step >= 0; step--) {
        vf64 inverse = 1 / (x + step);
        sum = FMA(inverse, inverse, sum);
    }
    return v + sum;
}

/* trigamma(-a) = (pi / sin(pi a))^2 - trigamma(1 + a). */
INLINE vf64 trigamma_f64(vf64 x) {
    vmask reflected = x < 0;
    vf64 y = unreflected_trigamma(SELECT(reflected, 1 - x, x));
    if (!any_lane(reflected)) return y;

    vf64 r = split_integer_f64(magnitude_f64(x)).offset, pole = 1 / times_sinc_f64(r, r);
    return SELECT(x == -INFINITY, SPLAT(NAN), SELECT(reflected, FMA(pole, pole, -y), y));
}

THROUGH_F64(lgamma)
THROUGH_F64(digamma)
THROUGH_F64(trigamma)
