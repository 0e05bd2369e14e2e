/* Real functions, over those of the device's own library. */
#define LN2 0.6931471805599453
F exp_F(F x) { return exp(x); }
F exp2_F(F x) { return exp2(x); }
F expm1_F(F x) { return expm1(x); }
F log_F(F x) { return log(x); }
F log2_F(F x) { return log2(x); }
F log10_F(F x) { return log10(x); }
F log1p_F(F x) { return log1p(x); }
F pow_F(F x, F y) { return pow(x, y); }
F rsqrt_F(F x) { return 1 / sqrt(x); }
F hypot_F(F x, F y) { return hypot(x, y); }
F sin_F(F x) { return sin(x); }
F cos_F(F x) { return cos(x); }
F tan_F(F x) { return tan(x); }
F asin_F(F x) { return asin(x); }
F acos_F(F x) { return acos(x); }
F atan_F(F x) { return atan(x); }
F atan2_F(F y, F x) { return atan2(y, x); }
F angle_F(F x) { return x != x ? x : x < 0 ? (F)PI : 0; }
F sinh_F(F x) { return sinh(x); }
F cosh_F(F x) { return cosh(x); }
F tanh_F(F x) { return tanh(x); }
F asinh_F(F x) { return asinh(x); }
F acosh_F(F x) { return acosh(x); }
F atanh_F(F x) { return atanh(x); }
F erf_F(F x) { return erf(x); }
F erfc_F(F x) { return erfc(x); }
F xlogy_F(F x, F y) { return x == 0 && y == y ? 0 : x * log(y); }

/* sin(pi x), from the exact distance to the nearest integer. */
f64 sine_of_turn(f64 x) {
    f64 whole = rint(x), sine = sin(PI * (x - whole));
    return whole / 2 == floor(whole / 2) ? sine : -sine;
}

F sinc_F(F x) {
    return fabs(x) < 0x1p-30f ? 1 : isinf_F(x) ? 0 : (F)(sine_of_turn(x) / PI / x) + 0;
}

/* Near a half the quotient is near 1, so its excess is found instead. */
F logit_F(F x) { return x < 0.25f ? log(x / (1 - x)) : log1p((2 * x - 1) / (1 - x)); }
F logit_clamped_F(F x, F eps) { return logit_F(x < eps ? eps : x > 1 - eps ? 1 - eps : x); }

/* -|a - b|, and 0 for equal infinities. */
F negative_gap_F(F a, F b) { return a == b ? 0 : -fabs(a - b); }
F logaddexp_F(F a, F b) { return (a < b ? b : a) + log1p(exp(negative_gap_F(a, b))); }

F logaddexp2_F(F a, F b) {
    return (a < b ? b : a) + log1p(exp2(negative_gap_F(a, b))) * (F)(1 / LN2);
}
