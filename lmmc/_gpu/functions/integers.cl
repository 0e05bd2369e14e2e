/* Elementwise ops on integers and bools. They wrap, so they work in u64 where a sign could
 * overflow. A bool's result is brought back to 0 or 1 as it is converted. */
I neg_I(I x) { return -(u64)x; }
I add_I(I a, I b) { return (u64)a + (u64)b; }
I sub_I(I a, I b) { return (u64)a - (u64)b; }
I mul_I(I a, I b) { return (u64)a * (u64)b; }
I multiply_add_I(I a, I b, I c) { return add_I(mul_I(a, b), c); }
I add_scaled_I(I a, I b, I alpha) { return add_I(a, mul_I(alpha, b)); }
I sub_scaled_I(I a, I b, I alpha) { return sub_I(a, mul_I(alpha, b)); }
I addcmul_I(I a, I b, I c, I value) { return add_I(a, mul_I(mul_I(value, b), c)); }
u64 magnitude_I(I x) { return x < 0 ? -(u64)x : (u64)x; }
I abs_I(I x) { return magnitude_I(x); }

I pow_I(I a, I b) {
    if (b < 0 && magnitude_I(a) != 1) return 0;
    u64 result = 1, base = a;
    for (u64 bits = b; bits; bits >>= 1, base *= base) result *= bits & 1 ? base : 1;
    return result;
}

u64 common_divisor(u64 a, u64 b) {
    while (b) {
        u64 rest = a % b;
        a = b, b = rest;
    }
    return a;
}

I gcd_I(I a, I b) { return common_divisor(magnitude_I(a), magnitude_I(b)); }

I lcm_I(I a, I b) {
    return a ? magnitude_I(a) / common_divisor(magnitude_I(a), magnitude_I(b)) * magnitude_I(b) : 0;
}

/* With a zero among the divisors the op is refused, and leaves the dividends as they were. */
I trunc_divide_I(I a, I b, b8 is_refused) {
    return is_refused ? a : is_signed_I && b == (I)-1 ? neg_I(a) : (I)(a / b);
}

I fmod_I(I a, I b, b8 is_refused) {
    return is_refused ? a : sub_I(a, mul_I(trunc_divide_I(a, b, 0), b));
}

b8 rounds_up_I(I a, I b, b8 is_refused) {
    return !is_refused && (a < 0) != (b < 0) && fmod_I(a, b, 0) != 0;
}

I floor_divide_I(I a, I b, b8 is_refused) {
    return trunc_divide_I(a, b, is_refused) - rounds_up_I(a, b, is_refused);
}

I remainder_I(I a, I b, b8 is_refused) {
    return fmod_I(a, b, is_refused) + (rounds_up_I(a, b, is_refused) ? b : 0);
}

I bitwise_not_I(I x) { return ~x; }
b8 bitwise_not_b8(b8 x) { return !x; }
I bitwise_and_I(I a, I b) { return a & b; }
I bitwise_or_I(I a, I b) { return a | b; }
I bitwise_xor_I(I a, I b) { return a ^ b; }
I bitwise_left_shift_I(I a, I b) { return (u64)b < 8 * sizeof(I) ? (u64)a << b : 0; }
I bitwise_right_shift_I(I a, I b) { return (u64)b < 8 * sizeof(I) ? a >> b : a < 0 ? -1 : 0; }
b8 logical_not_b8(b8 x) { return !x; }
b8 logical_and_b8(b8 a, b8 b) { return a & b; }
b8 logical_or_b8(b8 a, b8 b) { return a | b; }
b8 logical_xor_b8(b8 a, b8 b) { return a ^ b; }

/* Below, at or above zero, for two integers that no dtype holds together. */
i32 compare_with_u64(i64 a, u64 b) { return a < 0 || (u64)a < b ? -1 : (u64)a > b; }
i32 compare_with_i64(u64 a, i64 b) { return -compare_with_u64(b, a); }

I ceil_I(I x) { return x; }
I floor_I(I x) { return x; }
I trunc_I(I x) { return x; }
I round_I(I x) { return x; }
I nan_to_num_I(I x, f64 for_nan, f64 for_above, f64 for_below) { return x; }
b8 signbit_I(I x) { return x < 0; }
b8 isinf_I(I x) { return 0; }
b8 isposinf_I(I x) { return 0; }
b8 isneginf_I(I x) { return 0; }

b8 isclose_I(I a, I b, f64 rtol, f64 atol) {
    u64 apart = a < b ? (u64)b - (u64)a : (u64)a - (u64)b;
    return a == b || (f64)apart <= atol + rtol * (f64)magnitude_I(b);
}
