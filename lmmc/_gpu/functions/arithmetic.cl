/* Elementwise ops whose results are exact or correctly rounded. NaN wins unless the op says not. */
T copy_T(T x) { return x; }
T where_T(b8 condition, T a, T b) { return condition ? a : b; }
T conj_T(T x) { return x; }
T square_T(T x) { return mul_T(x, x); }
T cube_T(T x) { return mul_T(mul_T(x, x), x); }

b8 eq_T(T a, T b) { return a == b; }
b8 ne_T(T a, T b) { return !eq_T(a, b); }
b8 lt_T(T a, T b) { return a < b; }
b8 le_T(T a, T b) { return a <= b; }
b8 gt_T(T a, T b) { return a > b; }
b8 ge_T(T a, T b) { return a >= b; }
b8 is_zero_T(T x) { return eq_T(x, T_from_i32(0)); }
b8 isnan_T(T x) { return ne_T(x, x); }
b8 isfinite_T(T x) { return !isnan_T(x) && !isinf_T(x); }
b8 isreal_T(T x) { return 1; }
b8 isinf_F(F x) { return fabs(x) == INFINITY; }
b8 isposinf_F(F x) { return x == INFINITY; }
b8 isneginf_F(F x) { return x == -INFINITY; }
b8 signbit_F(F x) { return signbit(x) != 0; }

b8 isclose_T(T a, T b, R rtol, R atol) {
    R apart = abs_T(sub_T(a, b));
    return eq_T(a, b) || (apart < INFINITY && apart <= atol + rtol * abs_T(b));
}

b8 isclose_or_nan_I(I a, I b, f64 rtol, f64 atol) { return isclose_I(a, b, rtol, atol); }

b8 isclose_or_nan_T(T a, T b, R rtol, R atol) {
    return isclose_T(a, b, rtol, atol) || (isnan_T(a) && isnan_T(b));
}

T minimum_T(T a, T b) { return a != a || a < b ? a : b; }
T maximum_T(T a, T b) { return a != a || a > b ? a : b; }
T fmin_T(T a, T b) { return a != a || b < a ? b : a; }
T fmax_T(T a, T b) { return a != a || b > a ? b : a; }
T clamp_T(T x, T low, T high) { return minimum_T(maximum_T(x, low), high); }
T sign_T(T x) { return x < 0 ? (T)-1 : x != x ? x : (T)(x > 0); }
T sgn_T(T x) { return sign_T(x); }
T heaviside_T(T x, T at_zero) { return x == 0 ? at_zero : (T)(x > 0); }

F nan_to_num_F(F x, F for_nan, F for_above, F for_below) {
    return x != x ? for_nan : x == INFINITY ? for_above : x == -INFINITY ? for_below : x;
}

#define PI 3.141592653589793
F neg_F(F x) { return -x; }
F abs_F(F x) { return fabs(x); }
F add_F(F a, F b) { return a + b; }
F sub_F(F a, F b) { return a - b; }
F mul_F(F a, F b) { return a * b; }
F div_F(F a, F b) { return a / b; }
F multiply_add_F(F a, F b, F c) { return fma(a, b, c); }
F sqrt_F(F x) { return sqrt(x); }
F reciprocal_F(F x) { return 1 / x; }
F deg2rad_F(F x) { return x * (F)(PI / 180); }
F rad2deg_F(F x) { return x * (F)(180 / PI); }
F copysign_F(F a, F b) { return copysign(a, b); }
F inverse_root_F(F x) { return 1 / sqrt(x == 0 || isinf_F(x) ? fabs(x) : x); }

F inverse_square_F(F x) {
    F scale = fabs(x) > 0x1p32f ? 0x1p-32f : 1;
    return scale * scale / ((x * scale) * (x * scale));
}

/* From here up a float has no fraction. */
#define all_whole_F (sizeof(F) == 4 ? 0x1p23f : 0x1p52f)
F ceil_F(F x) { return ceil(x); }
F floor_F(F x) { return floor(x); }
F trunc_F(F x) { return trunc(x); }
F round_F(F x) { return rint(x); }
F frac_F(F x) { return x - trunc(x); }
F round_to_fraction_F(F x, F n) { return fabs(x * n) < all_whole_F ? rint(x * n) / n : x; }

F round_to_multiple_F(F x, F n) {
    F whole = rint(x / n);
    return whole == 0 ? whole : fabs(whole) < all_whole_F ? whole * n : x;
}

F trunc_divide_F(F a, F b) { return trunc(a / b); }
F fmod_F(F a, F b) { return fmod(a, b); }

F remainder_F(F a, F b) {
    F rest = fmod_F(a, b);
    return copysign(rest * copysign((F)1, b) < 0 ? rest + b : rest, b);
}

/* As Python defines it, from the exact remainder. The division may land beside an integer. */
F floor_divide_F(F a, F b) {
    F rest = fmod_F(a, b), quotient = (a - rest) / b - (rest * copysign((F)1, b) < 0);
    F whole = floor(quotient);
    return copysign(b == 0 ? a / b : whole + (quotient - whole > 0.5f), a / b);
}

i32 exponent_F(F x) { return x != 0 && isfinite_F(x) ? ilogb(x) + 1 : 0; }
F shift_F(F x, i32 bits) { return ldexp(x, bits); }
F mantissa_F(F x) { return shift_F(x, -exponent_F(x)); }

F ldexp_F(F x, F y) {
    if (!isfinite_F(y)) return x * exp2(y);
    f64 whole = rint(y), part = mantissa_F(x) * exp2(y - whole);
    return (F)shift_f64(part, exponent_F(x) + (i32)clamp_f64(whole, -5000, 5000));
}

/* Floats of one sign are ordered as their bits are, so a neighbour is one more or one less. */
u64 next_bits(u64 a, u64 b, int width, u64 infinite) {
    u64 minus = (u64)1 << (width - 1), from = a & ~minus, to = b & ~minus;
    if (from > infinite || to > infinite) return minus - 1;
    if (a == b || (from | to) == 0) return b;
    return from == 0 ? (b & minus) | 1 : (a ^ b) & minus || to < from ? a - 1 : a + 1;
}

f16 nextafter_f16(f16 a, f16 b) { return next_bits(a, b, 16, 0x7c00); }
bf16 nextafter_bf16(bf16 a, bf16 b) { return next_bits(a, b, 16, 0x7f80); }

f32 nextafter_f32(f32 a, f32 b) {
    return as_float((u32)next_bits(as_uint(a), as_uint(b), 32, 0x7f800000));
}

f64 nextafter_f64(f64 a, f64 b) {
    return as_double((i64)next_bits(as_long(a), as_long(b), 64, 0x7ff0000000000000));
}
