/* float8_e4m3fn and float8_e5m2, to and from float32. Branch-free, so that loops vectorise.
 *
 * e5m2 is the upper byte of a float16. e4m3fn has no infinities: its last code is NaN, and whatever
 * is too large for it becomes its greatest value, 448. */
#ifndef LMMC_CPU_SIMD_FLOAT8_H
#define LMMC_CPU_SIMD_FLOAT8_H

#include "half.h"

enum { FLOAT8_NAN = 0x7f, E4M3_GREATEST = 0x7e, E5M2_INFINITY = 0x7c };
enum { E4M3_SHIFT = 23 - 3, E4M3_REBIAS = (127 - 7) << 23 };

INLINE f32 widen_e5m2(u8 x) { return widen_float16((u16)(x << 8)); }

INLINE f32 widen_e4m3(u8 x) {
    i32 magnitude = x & 0x7f;
    u32 normal = ((u32)magnitude << E4M3_SHIFT) + E4M3_REBIAS;
    u32 subnormal = bits_of((f32)magnitude * 0x1p-9f);
    u32 bits = magnitude < 8 ? subnormal : magnitude < FLOAT8_NAN ? normal : 0x7ff00000;
    return float_from(bits | (u32)(x & 0x80) << 24);
}

INLINE u8 narrow_to_float8(f32 x, int fraction_bits, int bias, i32 overflow) {
    u32 sign = bits_of(x) >> 24 & 0x80, magnitude = bits_of(x) & 0x7fffffff;
    u32 rebias = (u32)(127 - bias) << 23;
    /* Beside `anchor` a float's last place is the least subnormal, so the addition rounds to one. */
    u32 anchor = rebias + ((u32)(24 - fraction_bits) << 23);
    i32 subnormal = (i32)(bits_of(float_from(magnitude) + float_from(anchor)) - anchor);
    i32 normal = (i32)round_off(magnitude - rebias, 23 - fraction_bits);
    i32 code = (i32)magnitude < (i32)rebias + (1 << 23) ? subnormal : normal;
    return (u8)(sign | (u32)(x != x ? FLOAT8_NAN : code < overflow ? code : overflow));
}

INLINE u8 narrow_to_e4m3(f32 x) { return narrow_to_float8(x, 3, 7, E4M3_GREATEST); }
INLINE u8 narrow_to_e5m2(f32 x) { return narrow_to_float8(x, 2, 15, E5M2_INFINITY); }

#endif
