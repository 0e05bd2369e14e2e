/* Complex arithmetic. */
C neg_C(C z) { return make_C(-z.re, -z.im); }
C conj_C(C z) { return make_C(z.re, -z.im); }
C add_C(C a, C b) { return make_C(a.re + b.re, a.im + b.im); }
C sub_C(C a, C b) { return make_C(a.re - b.re, a.im - b.im); }
C mul_C(C a, C b) { return make_C(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
C multiply_add_C(C a, C b, C c) { return add_C(mul_C(a, b), c); }
C scale_C(C z, R factor) { return make_C(z.re * factor, z.im * factor); }
C shift_C(C z, i32 bits) { return make_C(shift_R(z.re, bits), shift_R(z.im, bits)); }
i32 exponent_C(C z) { return exponent_R(fmax(fabs(z.re), fabs(z.im))); }
C mantissa_C(C z) { return shift_C(z, -exponent_C(z)); }
R abs_C(C z) { return hypot_R(z.re, z.im); }
R angle_C(C z) { return atan2_R(z.im, z.re); }
b8 eq_C(C a, C b) { return a.re == b.re && a.im == b.im; }
b8 isinf_C(C z) { return isinf_R(z.re) || isinf_R(z.im); }
b8 isreal_C(C z) { return z.im == 0; }
c64 complex_f32(f32 re, f32 im) { return make_c64(re, im); }
c128 complex_f64(f64 re, f64 im) { return make_c128(re, im); }
c64 polar_f32(f32 size, f32 turn) { return make_c64(size * cos(turn), size * sin(turn)); }
c128 polar_f64(f64 size, f64 turn) { return make_c128(size * cos(turn), size * sin(turn)); }

C nan_to_num_C(C z, R for_nan, R for_above, R for_below) {
    return make_C(nan_to_num_R(z.re, for_nan, for_above, for_below),
                  nan_to_num_R(z.im, for_nan, for_above, for_below));
}

/* 1 or 0 with the sign of each part, as the part is infinite or not. */
C infinite_parts_C(C z) {
    return make_C(copysign((R)isinf_R(z.re), z.re), copysign((R)isinf_R(z.im), z.im));
}

/* Smith's method, which is exact for a real divisor, on numbers brought near 1. Quotients with a
 * zero or an infinity are as C defines them. */
c128 div_c128(c128 a, c128 b) {
    if (is_zero_c128(b)) return scale_c128(a, copysign((f64)INFINITY, b.re));
    if (isinf_c128(a) && isfinite_c128(b))
        return scale_c128(mul_c128(infinite_parts_c128(a), conj_c128(b)), INFINITY);
    if (isinf_c128(b) && isfinite_c128(a))
        return scale_c128(mul_c128(mantissa_c128(a), conj_c128(infinite_parts_c128(b))), 0);
    if (b.im == 0 && isfinite_c128(a)) return make_c128(a.re / b.re, a.im / b.re);
    i32 bits = exponent_c128(a) - exponent_c128(b);
    a = mantissa_c128(a), b = mantissa_c128(b);
    if (fabs(b.re) < fabs(b.im)) a = make_c128(a.im, -a.re), b = make_c128(b.im, -b.re);
    f64 ratio = b.im / b.re, size = b.re + b.im * ratio;
    return shift_c128(make_c128((a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size), bits);
}

c64 div_c64(c64 a, c64 b) {
    c128 wide = c128_from_c64(b), top = mul_c128(c128_from_c64(a), conj_c128(wide));
    f64 size = wide.re * wide.re + wide.im * wide.im;
    c128 quotient = make_c128(top.re / size, top.im / size);
    return c64_from_c128(isnan_c128(quotient) ? div_c128(c128_from_c64(a), wide) : quotient);
}

C reciprocal_C(C z) { return div_C(make_C(1, 0), z); }

C sgn_C(C z) {
    c128 near = mantissa_c128(c128_from_C(z));
    f64 size = abs_c128(near);
    return size == 0 ? make_C(0, 0) : make_C((R)(near.re / size), (R)(near.im / size));
}

C ldexp_C(C z, C power) {
    R turn = power.im * (R)LN2;
    return scale_C(turn == 0 ? z : mul_C(z, polar_R(1, turn)), exp2(power.re));
}
