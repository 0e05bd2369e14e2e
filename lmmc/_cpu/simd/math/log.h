/* Logarithms and the functions made of them. Included once per precision by functions.h. */

/* x = 2^n (1 + f), with 1 + f between sqrt(1 / 2) and sqrt(2). Where log(x) is infinite or NaN, so
 * is n, and it passes into the result because both parts of each split constant are positive. */
typedef struct {
    vreal n, f;
} TYPED(log_split);

INLINE TYPED(log_split) TYPED(split_normal)(vreal x) {
    const vbits one = (vbits)SPLAT(1), offset = one - (vbits)SPLAT(M_SQRT1_2);
    vbits exponent = ((vbits)x + offset) >> FRACTION_BITS;
    vreal n = (vreal)(exponent | (vbits)SPLAT(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
    return (TYPED(log_split)){n, (vreal)((vbits)x + one - (exponent << FRACTION_BITS)) - 1};
}

INLINE TYPED(log_split) TYPED(split_log)(vreal x) {
    vmask tiny = x < BY_PRECISION(FLT_MIN, DBL_MIN), bounded = x < (real)INFINITY;
    if (__builtin_expect(!any_lane(tiny | ~bounded), 1)) return TYPED(split_normal)(x);

    TYPED(log_split) split = TYPED(split_normal)(SELECT(tiny, x * 0x1p64f, x));
    split.n = SELECT(tiny, split.n - 64, split.n);
    split.n = SELECT(x == 0, SPLAT(-INFINITY), split.n);
    split.n = SELECT(x < 0, SPLAT(NAN), split.n);
    split.n = SELECT(bounded, split.n, x + x);
    return split;
}

/* log(1 + f) - f + addend. With s = f / (2 + f), the logarithm is 2s + s^3 P(s^2), and writing 2s
 * as f - s f leaves the largest term exact. */
INLINE vreal TYPED(log_excess)(vreal f, vreal addend) {
    vreal s = f / (f + 2), square = s * s;
    return FMA(s, FMA(square, POLYNOMIAL(LOG, square), -f), addend);
}

/* log(x (1 + correction)), for a correction the size of a rounding error. */
INLINE vreal TYPED(corrected_log)(TYPED(log_split) x, vreal correction) {
    vreal small = TYPED(log_excess)(x.f, FMA(x.n, SPLAT(TYPED(LN2)[1]), correction));
    return FMA(x.n, SPLAT(TYPED(LN2)[0]), x.f + small);
}

INLINE vreal TYPED(log)(vreal x) { return TYPED(corrected_log)(TYPED(split_log)(x), SPLAT(-0.0)); }

/* factor log(1 + f) + addend, for a factor in two parts and a small addend. */
INLINE vreal TYPED(scaled_log)(vreal f, const real *factor, vreal addend) {
    vreal small = FMA(f, SPLAT(factor[1]), addend);
    small = FMA(TYPED(log_excess)(f, SPLAT(-0.0)), SPLAT(factor[0]), small);
    return TYPED(product_plus)(f, SPLAT(factor[0]), small);
}

INLINE vreal TYPED(log2)(vreal x) {
    TYPED(log_split) split = TYPED(split_log)(x);
    return split.n + TYPED(scaled_log)(split.f, TYPED(LOG2_E), SPLAT(-0.0));
}

INLINE vreal TYPED(log10)(vreal x) {
    TYPED(log_split) split = TYPED(split_log)(x);
    vreal rest = TYPED(scaled_log)(split.f, TYPED(LOG10_E), split.n * TYPED(LOG10_2)[1]);
    return FMA(split.n, SPLAT(TYPED(LOG10_2)[0]), rest);
}

/* corrected_log, for a correction that is NaN wherever x is zero or infinite. */
INLINE vreal TYPED(log_of_rounded)(vreal x, vreal correction) {
    correction = SELECT(TYPED(magnitude)(correction) < 1, correction, SPLAT(0));
    return TYPED(corrected_log)(TYPED(split_log)(x), correction);
}

INLINE vreal TYPED(log1p)(vreal x) {
    TYPED(pair) sum = TYPED(ordered_sum)(SPLAT(1), x);
    return SELECT(x == 0, x, TYPED(log_of_rounded)(sum.high, sum.low / sum.high));
}

/* log(p / q), accurate even for a ratio near 1. */
INLINE vreal TYPED(log_ratio)(TYPED(pair) p, TYPED(pair) q) {
    vreal ratio = p.high / q.high;
    vreal shortfall = TYPED(residual)(p.high, ratio, q.high) + FMA(-ratio, q.low, p.low);
    return TYPED(log_of_rounded)(ratio, shortfall / p.high);
}

INLINE vreal TYPED(logit)(vreal x) {
    return TYPED(log_ratio)((TYPED(pair)){x, SPLAT(-0.0)}, TYPED(ordered_sum)(SPLAT(1), -x));
}

INLINE vreal TYPED(logit_clamped)(vreal x, vreal eps) {
    return TYPED(logit)(SELECT(x < eps, eps, SELECT(x > 1 - eps, 1 - eps, x)));
}

INLINE vreal TYPED(xlogy)(vreal x, vreal y) {
    return SELECT((x == 0) & (y == y), SPLAT(0), x * TYPED(log)(y));
}

/* -|a - b|, and 0 for equal infinities. */
INLINE vreal TYPED(negative_gap)(vreal a, vreal b) {
    return SELECT(a == b, SPLAT(0), -TYPED(magnitude)(a - b));
}

INLINE vreal TYPED(logaddexp)(vreal a, vreal b) {
    return SELECT(a < b, b, a) + TYPED(log1p)(TYPED(exp)(TYPED(negative_gap)(a, b)));
}

INLINE vreal TYPED(logaddexp2)(vreal a, vreal b) {
    vreal excess = TYPED(log1p)(TYPED(exp2)(TYPED(negative_gap)(a, b)));
    return SELECT(a < b, b, a) + excess * (real)M_LOG2E;
}
