/* float16 and bfloat16, to and from float32. Branch-free, so that loops over them vectorise. */
#ifndef LMMC_CPU_SIMD_HALF_H
#define LMMC_CPU_SIMD_HALF_H

#include "simd.h"

INLINE u32 bits_of(f32 x) {
    u32 bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE f32 float_from(u32 bits) {
    f32 x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Drops the low `count` bits, rounding to nearest even. A carry moves into the exponent. */
INLINE u32 round_off(u32 bits, int count) {
    return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

INLINE f32 widen_bfloat16(u16 x) { return float_from((u32)x << 16); }

INLINE u16 narrow_to_bfloat16(f32 x) {
    return x != x ? 0xffff : (u16)round_off(bits_of(x), 16);
}

INLINE bool any_nan(vf32 a, vf32 b) {
#if VECTOR_BYTES == 64
    return _mm512_cmp_ps_mask(a, b, _CMP_UNORD_Q);
#elif VECTOR_BYTES == 32
    return any_lane(_mm256_cmp_ps(a, b, _CMP_UNORD_Q));
#else
    return any_lane((a != a) | (b != b));
#endif
}

/* The same for two vectors. Compilers find a much slower way to pack the halves. */
INLINE vu16 narrow_pair_to_bfloat16(vf32 a, vf32 b) {
#define ROUNDED(x) ((vi32)((vu32)x + 0x7fff + ((vu32)x >> 16 & 1)) >> 16)
    vi32 low = ROUNDED(a), high = ROUNDED(b);
#undef ROUNDED
    if (__builtin_expect(any_nan(a, b), 0)) low |= a != a, high |= b != b;
#if defined(__aarch64__)
    return vuzp1q_u16((vu16)low, (vu16)high);
#else
    x86_bits_t packed = X86(packs_epi32)((x86_bits_t)low, (x86_bits_t)high);
#if VECTOR_BYTES == 64
    packed = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
#elif VECTOR_BYTES == 32
    packed = _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
#endif
    return (vu16)packed;
#endif
}

enum { HALF_SHIFT = 23 - 10, HALF_REBIAS = (127 - 15) << 23 };

INLINE f32 widen_float16(u16 x) {
    i32 magnitude = x & 0x7fff;
    u32 normal = ((u32)magnitude << HALF_SHIFT) + HALF_REBIAS;
    u32 special = (normal + HALF_REBIAS) | (magnitude > 0x7c00 ? 0x400000 : 0);
    u32 subnormal = bits_of((f32)magnitude * 0x1p-24f);
    u32 bits = magnitude < 0x400 ? subnormal : magnitude < 0x7c00 ? normal : special;
    return float_from(bits | (u32)(x & 0x8000) << 16);
}

INLINE u16 narrow_to_float16(f32 x) {
    u32 sign = bits_of(x) >> 16 & 0x8000, magnitude = bits_of(x) & 0x7fffffff;
    f32 size = float_from(magnitude);
    /* Beside 0.5 a float's last place is 2^-24, so the addition itself rounds to a subnormal. */
    u32 subnormal = bits_of(size + 0.5f) - bits_of(0.5f);
    u32 normal = round_off(magnitude - HALF_REBIAS, HALF_SHIFT);
    u32 special = x != x ? 0x7e00 | (magnitude >> HALF_SHIFT & 0x3ff) : 0x7c00;
    return (u16)(sign | (size < 0x1p-14f ? subnormal : size < 65520.0f ? normal : special));
}

/* Whole vectors of float16, where the CPU converts them itself. */
#if defined(__aarch64__)
#define HAS_FLOAT16_VECTORS 1
INLINE vf32 load_float16(const u16 *from) { return vcvt_f32_f16((float16x4_t)vld1_u16(from)); }
INLINE void store_float16(u16 *to, vf32 x) { vst1_u16(to, (uint16x4_t)vcvt_f16_f32(x)); }
#elif defined(__F16C__)
#define HAS_FLOAT16_VECTORS 1
typedef long long half_vector_t __attribute__((vector_size(VECTOR_BYTES / 2), aligned(2)));
INLINE vf32 load_float16(const u16 *from) { return X86(cvtph_ps)(*(const half_vector_t *)from); }
INLINE void store_float16(u16 *to, vf32 x) {
    *(half_vector_t *)to = X86(cvtps_ph)(x, _MM_FROUND_TO_NEAREST_INT);
}
#else
#define HAS_FLOAT16_VECTORS 0
INLINE vf32 load_float16(const u16 *from) {
    return (vf32){widen_float16(from[0]), widen_float16(from[1]), widen_float16(from[2]),
                  widen_float16(from[3])};
}
#endif

INLINE vf32 load_bfloat16(const u16 *from) {
#if defined(__aarch64__)
    return (vf32)vshll_n_u16(vld1_u16(from), 16);
#elif VECTOR_BYTES == 16
    return (vf32)_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadl_epi64((const __m128i *)from));
#else
    return (vf32)((vu32)X86(cvtepu16_epi32)(*(const half_vector_t *)from) << 16);
#endif
}

#endif
