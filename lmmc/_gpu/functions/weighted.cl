/* Elementwise ops in which an operand is a weight. A weight of zero hides even NaN or infinity.
 *
 * A result that is not finite is worked out again, with the exponents kept apart. */
T mul_or_zero_T(T a, T b) { return is_zero_T(a) ? T_from_i32(0) : mul_T(a, b); }
T div_or_zero_T(T a, T b) { return is_zero_T(a) ? T_from_i32(0) : div_T(a, b); }

/* a + weight b c, or a + weight b / c. */
T add_carefully_T(W a, W weight, W b, W c, b8 divides) {
    if (is_zero_W(weight)) return T_from_W(a);
    W term = mul_W(mantissa_W(weight), mantissa_W(b));
    term = divides ? div_W(term, mantissa_W(c)) : mul_W(term, mantissa_W(c));
    i32 bits = exponent_W(weight) + exponent_W(b) + (divides ? -exponent_W(c) : exponent_W(c));
    W sum = add_W(a, isfinite_W(a) ? shift_W(term, bits) : term);
    if (isfinite_W(sum) || !isfinite_W(a)) return T_from_W(sum);
    return T_from_W(shift_W(add_W(shift_W(a, -2), shift_W(term, bits - 2)), 2));
}

T checked_T(T result, T a, T weight, T b, T c, b8 divides) {
    if (isfinite_T(result)) return result;
    return add_carefully_T(W_from_T(a), W_from_T(weight), W_from_T(b), W_from_T(c), divides);
}

T add_scaled_T(T a, T b, T alpha) {
    return checked_T(add_T(a, mul_T(alpha, b)), a, alpha, b, T_from_i32(1), 0);
}

T sub_scaled_T(T a, T b, T alpha) {
    return checked_T(sub_T(a, mul_T(alpha, b)), a, neg_T(alpha), b, T_from_i32(1), 0);
}

T addcmul_T(T a, T b, T c, T value) {
    return checked_T(add_T(a, mul_T(mul_T(value, b), c)), a, value, b, c, 0);
}

T addcdiv_T(T a, T b, T c, T value) {
    return checked_T(add_T(a, div_T(mul_T(value, b), c)), a, value, b, c, 1);
}

/* From the nearer end, so that weights of 0 and 1 give the ends themselves. */
T between_T(T from, T to, T weight) {
    b8 is_near = R_from_T(mul_T(weight, conj_T(weight))) < 0.25f;
    T share = is_near ? weight : sub_T(weight, T_from_i32(1));
    return add_T(is_near ? from : to, mul_T(share, sub_T(to, from)));
}

T lerp_T(T from, T to, T weight) {
    T result = between_T(from, to, weight), one = T_from_i32(1);
    if (isfinite_T(result)) return result;
    if (is_zero_T(weight) || eq_T(weight, one)) return is_zero_T(weight) ? from : to;
    const i32 bits = isfinite_T(weight) ? 3 : 0;
    W wide = between_W(shift_W(W_from_T(from), -bits), shift_W(W_from_T(to), -bits),
                       W_from_T(weight));
    if (!isnan_W(wide)) return T_from_W(shift_W(wide, bits));
    /* An end is infinite, and so only the other's sign can matter. */
    return add_T(mul_T(sub_T(one, weight), mantissa_T(from)), mul_T(weight, mantissa_T(to)));
}
