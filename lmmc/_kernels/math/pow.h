/* x to the power y in float32. Included by functions.h. */

/* exp(y log(a)). The exponential magnifies the error of the product, so this works in float64. */
INLINE vf32 unsigned_pow_f32(vf32 a, vf32 y) {
    typedef f64 widened __attribute__((vector_size(2 * VECTOR_BYTES)));
    union {
        widened whole;
        vf64 half[2];
    } base = {__builtin_convertvector(a, widened)}, power = {__builtin_convertvector(y, widened)};
    vf64 low = power.half[0] * log_f64(base.half[0]);
    vf64 high = power.half[1] * log_f64(base.half[1]);
    power.half[0] = exp_f64(low);
    power.half[1] = exp_f64(high);
    return __builtin_convertvector(power.whole, vf32);
}

INLINE vf32 pow_f32(vf32 x, vf32 y) {
    /* From 2^24 up every float32 is an even integer, so 2^24 can stand for those, and for NaN. */
    vf32 capped = select_f32(magnitude_f32(y) < 0x1p24f, y, splat_f32(0x1p24f));
    vi32 truncated = __builtin_convertvector(capped, vi32);
    vi32 fractional = __builtin_convertvector(truncated, vf32) != capped;
    vi32 odd = -(truncated & 1) & ~fractional;

    vf32 z = unsigned_pow_f32(magnitude_f32(x), y);
    /* These are 1 by definition, although y log|x| may be 0 times infinity or NaN. */
    vi32 is_one = (y == 0) | (x == 1) | ((x == -1) & (y == y));
    z = flip_sign_f32(select_f32(is_one, splat_f32(1), z), sign_bit_f32(x) & (vu32)odd);
    return select_f32((x < 0) & (x > -INFINITY) & fractional, splat_f32(NAN), z);
}
