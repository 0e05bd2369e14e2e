/* The element types, and the steps of conversions that C lacks. They give the CPU's bits. */
typedef short i16;
typedef int i32;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef float f32;
typedef double f64;
typedef struct { R re, im; } C;

/* These are held as bits. Any byte but zero is true. */
typedef u8 b8;
typedef u16 f16;
typedef u16 bf16;
typedef u8 e4m3;
typedef u8 e5m2;

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define is_signed_I ((I)-1 < 1)
#define highest_I ((I)(~(u64)0 >> (64 - 8 * sizeof(I) + is_signed_I)))
#define lowest_I ((I)~highest_I)
#define highest_F ((F)INFINITY)
#define lowest_F ((F)-INFINITY)

C make_C(R re, R im) {
    C z;
    z.re = re, z.im = im;
    return z;
}

/* A number that came among a kernel's words. */
T unpack_T(i64 low, i64 high) {
    union { i64 halves[2]; T value; } both;
    both.halves[0] = low, both.halves[1] = high;
    return both.value;
}

I saturate_I(f64 x) {
    if (x >= 2.0 * (highest_I / 2 + 1)) return highest_I;
    return x > (f64)lowest_I ? (I)x : x != x ? (I)0 : lowest_I;
}

/* On the way to a narrow float, an inexact step truncates and sets the last bit. That never makes
 * or breaks a tie, so the value is rounded only once. */
f32 to_odd_f32(f32 x) { return x; }

f32 to_odd_f64(f64 x) {
    f32 nearest = (f32)x;
    return as_float((as_uint(nearest) - (fabs((f64)nearest) > fabs(x))) | (u32)(nearest != x));
}

f32 to_odd_I(I x) {
    u64 size = x < 0 ? -(u64)x : (u64)x, tail = size & 0x7ff;
    f64 wide = (f64)(size >> 53 ? size - tail | (tail ? 0x800 : 0) : size);
    return to_odd_f64(x < 0 ? -wide : wide);
}

/* Drops the low bits, rounding to nearest even. A carry moves into the exponent. */
u32 round_off(u32 bits, int count) {
    return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

/* The code of a magnitude in a float format, which may be past the format's last. */
u32 float_code(f32 x, int fraction_bits, int bias) {
    u32 size = as_uint(fabs(x)), rebias = (u32)(127 - bias) << 23;
    if (size >= rebias + (1 << 23)) return round_off(size - rebias, 23 - fraction_bits);
    /* Beside this the last place is the format's least subnormal, so the addition rounds. */
    u32 anchor = rebias + ((u32)(24 - fraction_bits) << 23);
    return as_uint(fabs(x) + as_float(anchor)) - anchor;
}

/* The finite magnitude that such a code stands for. */
f32 float_value(u32 code, int fraction_bits, int bias) {
    if (code >> fraction_bits)
        return as_float((code << (23 - fraction_bits)) + ((127 - bias) << 23));
    return code * as_float((u32)(128 - bias - fraction_bits) << 23);
}

f32 with_sign(f32 size, u32 is_negative) { return as_float(as_uint(size) | is_negative << 31); }

f32 widen_bf16(bf16 x) { return as_float((u32)x << 16); }

f32 widen_f16(f16 x) {
    u32 size = x & 0x7fff, special = 0x7f800000 | size << 13 | (size > 0x7c00 ? 0x400000 : 0);
    return with_sign(size < 0x7c00 ? float_value(size, 10, 15) : as_float(special), x >> 15);
}

f32 widen_e5m2(e5m2 x) { return widen_f16((f16)(x << 8)); }

f32 widen_e4m3(e4m3 x) {
    u32 size = x & 0x7f;
    return with_sign(size < 0x7f ? float_value(size, 3, 7) : as_float(0x7ff00000u), x >> 7);
}

bf16 narrow_bf16(f32 x) { return x != x ? 0xffff : round_off(as_uint(x), 16); }

f16 narrow_f16(f32 x) {
    u32 code = x != x ? 0x7e00 | (as_uint(x) >> 13 & 0x3ff) : LESSER(float_code(x, 10, 15), 0x7c00);
    return code | as_uint(x) >> 31 << 15;
}

e5m2 narrow_e5m2(f32 x) {
    return (x != x ? 0x7f : LESSER(float_code(x, 2, 15), 0x7c)) | as_uint(x) >> 31 << 7;
}

e4m3 narrow_e4m3(f32 x) {
    return (x != x ? 0x7f : LESSER(float_code(x, 3, 7), 0x7e)) | as_uint(x) >> 31 << 7;
}
