/* The running totals of reductions, scans, scatters and pools. An accumulator named OP has:
 *
 *     OP_T                          its state
 *     start_OP_T()                  that of no elements
 *     lift_OP_T(x, index)           that of one element, given in the wide type W
 *     merge_OP_T(earlier, later)    that of both
 *     result_OP_T(state, divisor)   the answer, in W; only a sum heeds the divisor
 */

/* Integers wrap, and f32 has all the room it needs in f64. */
typedef W sum_T;
sum_T start_sum_T() { return 0; }
sum_T lift_sum_T(W x, i64 index) { return x; }
sum_T merge_sum_T(sum_T a, sum_T b) { return add_W(a, b); }
sum_T plus_T(sum_T total, W x) { return merge_sum_T(total, lift_sum_T(x, 0)); }
W result_sum_I(sum_I total, f64 divisor) { return total; }
f64 result_sum_f32(sum_f32 total, f64 divisor) { return total / divisor; }

/* A sum, and what its roundings have lost. */
typedef struct { f64 sum, lost; } Compensated;

Compensated add_compensated(Compensated a, Compensated b) {
    f64 sum = a.sum + b.sum, taken = sum - a.sum;
    Compensated both = {sum, a.lost + b.lost + ((a.sum - (sum - taken)) + (b.sum - taken))};
    return both;
}

/* Huge terms are added apart and scaled down, so that nothing overflows on the way. */
typedef struct { Compensated usual, huge; } sum_f64;

sum_f64 lift_sum_f64(f64 x, i64 index) {
    b8 is_usual = fabs(x) < 0x1p900;
    sum_f64 total = {{is_usual ? x : 0, 0}, {is_usual ? 0 : x * 0x1p-128, 0}};
    return total;
}

sum_f64 start_sum_f64() { return lift_sum_f64(0, 0); }

sum_f64 merge_sum_f64(sum_f64 a, sum_f64 b) {
    sum_f64 total = {add_compensated(a.usual, b.usual), add_compensated(a.huge, b.huge)};
    return total;
}

f64 result_sum_f64(sum_f64 total, f64 divisor) {
    f64 huge = total.huge.sum + (isfinite_f64(total.huge.sum) ? total.huge.lost : 0);
    f64 usual = (total.usual.sum + total.usual.lost) / divisor;
    return huge == 0 ? usual : huge / divisor * 0x1p128 + usual;
}

typedef struct { sum_R re, im; } sum_C;

sum_C lift_sum_C(c128 z, i64 index) {
    sum_C total = {lift_sum_R(z.re, index), lift_sum_R(z.im, index)};
    return total;
}

sum_C start_sum_C() { return lift_sum_C(make_c128(0, 0), 0); }

sum_C merge_sum_C(sum_C a, sum_C b) {
    sum_C total = {merge_sum_R(a.re, b.re), merge_sum_R(a.im, b.im)};
    return total;
}

c128 result_sum_C(sum_C total, f64 divisor) {
    return make_c128(result_sum_R(total.re, divisor), result_sum_R(total.im, divisor));
}

/* A product keeps its power of two apart. */
typedef struct { W mantissa; i64 bits; } prod_T;

prod_I lift_prod_I(W x, i64 index) {
    prod_I total = {x, 0};
    return total;
}

prod_T lift_prod_T(W x, i64 index) {
    prod_T total = {mantissa_W(x), exponent_W(x)};
    return total;
}

prod_T start_prod_T() { return lift_prod_T(W_from_i32(1), 0); }

prod_T merge_prod_T(prod_T a, prod_T b) {
    prod_T total = lift_prod_T(mul_W(a.mantissa, b.mantissa), 0);
    total.bits += a.bits + b.bits;
    return total;
}

W result_prod_I(prod_I total, f64 divisor) { return total.mantissa; }

W result_prod_T(prod_T total, f64 divisor) {
    return shift_W(total.mantissa, (i32)clamp_i64(total.bits, -5000, 5000));
}

/* An extreme, and where it is. NaN beats any number, and the lower index wins a tie. */
typedef struct { T value; i64 index; } amax_T;
typedef amax_T amin_T;

amax_T lift_amax_T(W x, i64 index) {
    amax_T best = {(T)x, index};
    return best;
}

amax_T better_T(amax_T a, amax_T b, b8 is_beyond) {
    b8 is_tie = a.value == b.value || (a.value != a.value && b.value != b.value);
    return (is_tie ? b.index < a.index : is_beyond || b.value != b.value) ? b : a;
}

amin_T lift_amin_T(W x, i64 index) { return lift_amax_T(x, index); }
amax_T start_amax_T() { return lift_amax_T(lowest_T, highest_i64); }
amin_T start_amin_T() { return lift_amin_T(highest_T, highest_i64); }
amax_T merge_amax_T(amax_T a, amax_T b) { return better_T(a, b, b.value > a.value); }
amin_T merge_amin_T(amin_T a, amin_T b) { return better_T(a, b, b.value < a.value); }
W result_amax_T(amax_T best, f64 divisor) { return best.value; }
W result_amin_T(amin_T best, f64 divisor) { return best.value; }

/* The greatest exponent, and the sum of the other terms relative to its. */
typedef struct { f64 peak, rest; } logsumexp_F;

logsumexp_F lift_logsumexp_F(f64 x, i64 index) {
    logsumexp_F total = {x, 0};
    return total;
}

logsumexp_F start_logsumexp_F() { return lift_logsumexp_F(-INFINITY, 0); }

logsumexp_F merge_logsumexp_F(logsumexp_F a, logsumexp_F b) {
    logsumexp_F high = a.peak < b.peak ? b : a, low = a.peak < b.peak ? a : b;
    high.rest += (1 + low.rest) * exp(negative_gap_f64(a.peak, b.peak));
    return high;
}

f64 result_logsumexp_F(logsumexp_F total, f64 divisor) {
    return total.peak + log1p(total.rest);
}

typedef c128 logsumexp_C;
c128 lift_logsumexp_C(c128 z, i64 index) { return z; }
c128 start_logsumexp_C() { return make_c128(-INFINITY, 0); }
c128 merge_logsumexp_C(c128 a, c128 b) { return logaddexp_c128(a, b); }
c128 result_logsumexp_C(c128 total, f64 divisor) { return total; }

/* The mixing is SplitMix64's. It is one to one, so a change to any single element shows. */
typedef u64 checksum_T;
checksum_T start_checksum_T() { return 0; }
checksum_T merge_checksum_T(checksum_T a, checksum_T b) { return a + b; }
W result_checksum_T(checksum_T total, f64 divisor) { return total; }

checksum_T lift_checksum_T(W x, i64 index) {
    u64 word = x + 0x9e3779b97f4a7c15 * (u64)(index + 1);
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}
