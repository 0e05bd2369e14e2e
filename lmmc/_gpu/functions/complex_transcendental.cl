/* Complex functions. They are written for c128, and a c64 that finds none goes through that. */
c128 times_i(c128 z) { return make_c128(-z.im, z.re); }
c128 over_i(c128 z) { return make_c128(z.im, -z.re); }
c128 plus_real(c128 z, f64 x) { return make_c128(z.re + x, z.im); }

c128 sqrt_c128(c128 z) {
    if (isinf_f64(z.im) || is_zero_c128(z)) return make_c128(fabs(z.im), z.im);
    i32 bits = exponent_c128(z) / 2;
    c128 near = shift_c128(z, -2 * bits);
    f64 root = shift_f64(sqrt((fabs(near.re) + abs_c128(near)) / 2), bits), rest = z.im / root / 2;
    return z.re < 0 ? make_c128(fabs(rest), copysign(root, z.im)) : make_c128(root, rest);
}

c128 rsqrt_c128(c128 z) { return reciprocal_c128(sqrt_c128(z)); }

/* z e^x. The exponential may overflow where the product does not. */
c128 times_exp(c128 z, f64 x) {
    f64 root = exp(x / 2);
    return make_c128(z.re * root * root, z.im == 0 ? z.im : z.im * root * root);
}

c128 exp_c128(c128 z) {
    if (z.im == 0 || (isinf_f64(z.re) && !isfinite_f64(z.im)))
        return make_c128(exp(z.re), z.im == 0 ? z.im : z.re < 0 ? 0 : NAN);
    return z.re < 700 ? polar_f64(exp(z.re), z.im) : times_exp(polar_f64(1, z.im), z.re);
}

c128 exp2_c128(c128 z) {
    if (fabs(z.re) < 1000) return polar_f64(exp2(z.re), z.im * LN2);
    return exp_c128(scale_c128(z, LN2));
}

/* e^x cos(y) - 1 = expm1(x) cos(y) - 2 sin(y / 2)^2, which subtracts no ones. */
c128 expm1_c128(c128 z) {
    if (!(fabs(z.re) < 1)) return plus_real(exp_c128(z), -1);
    f64 versine = 2 * square_f64(sin(z.im / 2));
    return make_c128(expm1(z.re) * cos(z.im) - versine, exp(z.re) * sin(z.im));
}

c128 log_c128(c128 z) {
    f64 great = maximum_f64(fabs(z.re), fabs(z.im)), small = minimum_f64(fabs(z.re), fabs(z.im));
    if (great > 0.5 && great < 2) {
        f64 square = small * small, excess = fma(great, great, -1.0) + square;
        return make_c128(log1p(excess + fma(small, small, -square)) / 2, angle_c128(z));
    }
    i32 bits = great > 0x1p1000 ? 1 : great < 0x1p-1000 ? -64 : 0;
    return make_c128(log(abs_c128(shift_c128(z, -bits))) + bits * LN2, angle_c128(z));
}

c128 log2_c128(c128 z) { return scale_c128(log_c128(z), 1 / LN2); }
c128 log10_c128(c128 z) { return scale_c128(log_c128(z), 0.4342944819032518); }

/* |1 + z|^2 = 1 + (2x + x^2 + y^2). */
c128 log1p_c128(c128 z) {
    if (!(fabs(z.re) < 0.5 && fabs(z.im) < 0.5)) return log_c128(plus_real(z, 1));
    return make_c128(log1p(z.re * (2 + z.re) + z.im * z.im) / 2, atan2_f64(z.im, 1 + z.re));
}

/* Small whole powers multiply, so that 1j ** 2 is exact. */
c128 pow_c128(c128 a, c128 b) {
    f64 n = fabs(b.re);
    if (b.im != 0 || n != trunc(n) || n > 100) return exp_c128(mul_c128(b, log_c128(a)));
    c128 result = make_c128(1, 0);
    for (int bits = (int)n; bits; bits >>= 1, a = square_c128(a))
        if (bits & 1) result = mul_c128(result, a);
    return b.re < 0 ? reciprocal_c128(result) : result;
}

/* The imaginary part is not reduced: it stays within pi of the dominant operand's. */
c128 logaddexp_c128(c128 a, c128 b) {
    if (isnan_c128(a) || isnan_c128(b)) return make_c128(NAN, NAN);
    if (isinf_f64(a.re) && a.re == b.re)
        return a.re < 0 ? b : log_c128(add_c128(exp_c128(a), exp_c128(b)));
    c128 high = a.re < b.re ? b : a, low = a.re < b.re ? a : b;
    return add_c128(high, log1p_c128(exp_c128(sub_c128(low, high))));
}

c128 sigmoid_c128(c128 z) { return reciprocal_c128(plus_real(exp_c128(neg_c128(z)), 1)); }
c128 silu_c128(c128 z) { return div_c128(z, plus_real(exp_c128(neg_c128(z)), 1)); }

c128 sinh_c128(c128 z) {
    if (fabs(z.re) < 700) return make_c128(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im));
    return times_exp(make_c128(copysign(0.5, z.re) * cos(z.im), sin(z.im) / 2), fabs(z.re));
}

c128 cosh_c128(c128 z) {
    if (fabs(z.re) < 700) return make_c128(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im));
    return times_exp(make_c128(cos(z.im) / 2, copysign(0.5, z.re) * sin(z.im)), fabs(z.re));
}

c128 tanh_c128(c128 z) {
    f64 sine = sin(z.im), cosine = cos(z.im), s = sinh(z.re), size = s * s + cosine * cosine;
    if (fabs(z.re) > 22)
        return make_c128(copysign(1.0, z.re), 4 * sine * cosine * exp(-2 * fabs(z.re)));
    return make_c128(s * cosh(z.re) / size, sine * cosine / size);
}

c128 sin_c128(c128 z) { return over_i(sinh_c128(times_i(z))); }
c128 cos_c128(c128 z) { return cosh_c128(times_i(z)); }
c128 tan_c128(c128 z) { return over_i(tanh_c128(times_i(z))); }

c128 sinc_c128(c128 z) {
    c128 turn = scale_c128(z, PI);
    return is_zero_c128(z) ? make_c128(1, 0) : div_c128(sin_c128(turn), turn);
}

/* The inverses are by Kahan's formulas, which keep to the right side of each branch cut. Far from
 * the origin, where those would overflow, acosh(z) = log(2 z). */
b8 is_far(c128 z) { return fabs(z.re) > 0x1p30 || fabs(z.im) > 0x1p30; }

c128 acosh_c128(c128 z) {
    if (is_far(z)) return plus_real(log_c128(z), LN2);
    c128 a = sqrt_c128(plus_real(z, -1)), b = sqrt_c128(plus_real(z, 1));
    return make_c128(asinh(a.re * b.re + a.im * b.im), 2 * atan2_f64(a.im, b.re));
}

c128 acos_c128(c128 z) {
    c128 turned = acosh_c128(z);
    return make_c128(fabs(turned.im), -copysign(turned.re, z.im));
}

c128 asin_c128(c128 z) {
    if (is_far(z)) return make_c128(atan2_f64(z.re, fabs(z.im)), -acos_c128(z).im);
    c128 a = sqrt_c128(plus_real(neg_c128(z), 1)), b = sqrt_c128(plus_real(z, 1));
    return make_c128(atan2_f64(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re));
}

c128 asinh_c128(c128 z) { return over_i(asin_c128(times_i(z))); }

c128 atanh_c128(c128 z) {
    if (is_far(z)) {
        c128 inverse = reciprocal_c128(z);
        return make_c128(inverse.re, copysign(PI / 2, z.im) + inverse.im);
    }
    f64 x = fabs(z.re), y = z.im, gap = hypot_f64(1 - x, y);
    f64 size = gap < 0.5 ? (log(hypot_f64(1 + x, y)) - log(gap)) / 2 : log1p(4 * x / gap / gap) / 4;
    return make_c128(copysign(size, z.re), atan2_f64(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

c128 atan_c128(c128 z) { return over_i(atanh_c128(times_i(z))); }
