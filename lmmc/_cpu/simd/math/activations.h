/* The activations of neural networks. Included once per precision by functions.h. */

/* 2^80 exp(x + correction), for x from 0 down to -140 in float32 and -760 in float64. The factor
 * keeps it normal, so a product with it has all its digits where exp alone would underflow. */
INLINE vreal TYPED(lifted_exp)(vreal x, vreal correction) {
    TYPED(exp_split) split = TYPED(split_exp)(x);
    return TYPED(exp_near_zero)(split.r + correction) * TYPED(power_of_two)(split.biased + 80);
}

/* x sigmoid(t). Where t is negative, |x| must be at most 1000. */
INLINE vreal TYPED(gate)(vreal x, vreal t) {
    /* Beyond this exponent, even 1000 times the exponential rounds to zero. */
    vreal exponent = TYPED(at_least)(-TYPED(magnitude)(t), BY_PRECISION(-120, -760));
    vreal lifted = TYPED(lifted_exp)(exponent, SPLAT(-0.0)); /* Adding -0.0 compiles away. */
    return SELECT(t < 0, x * lifted * 0x1p-80f, x) / FMA(lifted, SPLAT(0x1p-80), SPLAT(1));
}

INLINE vreal TYPED(sigmoid)(vreal x) { return TYPED(gate)(SPLAT(1), x); }

INLINE vreal TYPED(silu)(vreal x) { return TYPED(gate)(TYPED(at_least)(x, -1000), x); }

/* x (1 + tanh(u)) / 2 with u = sqrt(2 / pi) (x + 0.044715 x^3), as x sigmoid(2u), which does not
 * cancel for negative x. There, the rounding of u costs a few times |u| ULP. */
INLINE vreal TYPED(gelu_tanh)(vreal x) {
    const double slope = 1.5957691216057308; /* 2 sqrt(2 / pi) */
    vreal t = x * FMA(x * x, SPLAT(slope * 0.044715), SPLAT(slope));
    return TYPED(gate)(TYPED(at_least)(x, -1000), t);
}

/* x Phi(x) = max(x, 0) - a Phi(-a) with a = |x|, which does not cancel for negative x. */
INLINE vreal TYPED(gelu)(vreal x) {
    vreal a = TYPED(at_most)(TYPED(magnitude)(x), BY_PRECISION(15, 38.75f)); /* The tail ends. */
    /* The exponential would magnify the rounding error of a^2 by a^2 / 2. */
    vreal lifted = TYPED(lifted_exp)(a * a * -0.5f, TYPED(product_error)(a, a) * -0.5f);
    vreal t = a / (a + 4);
    vreal tail = t * lifted * POLYNOMIAL(NORMAL_TAIL, t - 0.5f);
    vreal y = FMA(tail, SPLAT(-0x1p-80), TYPED(at_least)(x, 0));
    return (vreal)((vbits)y | TYPED(sign_bit)(x)); /* 0 - 0 loses the sign. */
}
