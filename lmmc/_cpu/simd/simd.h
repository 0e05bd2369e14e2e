/* Vector types as wide as the instruction set that this file is compiled for.
 *
 * Kernels use the compiler's vector operators. The few things that those cannot say are here. */
#ifndef LMMC_CPU_SIMD_H
#define LMMC_CPU_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#error "lmmc supports x86-64 and AArch64"
#endif

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define X86(intrinsic) _mm512_##intrinsic
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define X86(intrinsic) _mm256_##intrinsic
#else
#define VECTOR_BYTES 16
#define X86(intrinsic) _mm_##intrinsic
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
#define VECTOR_REGISTERS 32
#else
#define VECTOR_REGISTERS 16
#endif

#if defined(__FMA__) || defined(__aarch64__)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

#if defined(__x86_64__)
typedef long long x86_bits_t __attribute__((vector_size(VECTOR_BYTES))); /* as intrinsics take */
#endif

#define INLINE static inline __attribute__((always_inline))
#define LANES(type) ((int)(VECTOR_BYTES / sizeof(type)))

/* Declares the scalar `name`, the vector `vname`, and its unaligned load, store, splat and select.
 * A mask has all bits set in the lanes where a comparison held. */
#define VECTOR_TYPE(name, type, mask_type)                                                         \
    typedef type name;                                                                             \
    typedef type v##name __attribute__((vector_size(VECTOR_BYTES)));                               \
    INLINE v##name load_##name(const type *from) {                                                 \
        v##name x;                                                                                 \
        memcpy(&x, from, sizeof x);                                                                \
        return x;                                                                                  \
    }                                                                                              \
    INLINE void store_##name(type *to, v##name x) { memcpy(to, &x, sizeof x); }                    \
    /* Subtracting zero, unlike adding it, keeps -0.0. */                                          \
    INLINE v##name splat_##name(type x) { return x - (v##name){0}; }                               \
    INLINE v##name select_##name(mask_type mask, v##name yes, v##name no) {                        \
        return (v##name)((mask & (mask_type)yes) | (~mask & (mask_type)no));                       \
    }

VECTOR_TYPE(i8, int8_t, vi8)
VECTOR_TYPE(i16, int16_t, vi16)
VECTOR_TYPE(i32, int32_t, vi32)
VECTOR_TYPE(i64, int64_t, vi64)
VECTOR_TYPE(u8, uint8_t, vi8)
VECTOR_TYPE(u16, uint16_t, vi16)
VECTOR_TYPE(u32, uint32_t, vi32)
VECTOR_TYPE(u64, uint64_t, vi64)
VECTOR_TYPE(f32, float, vi32)
VECTOR_TYPE(f64, double, vi64)

/* a * b + c, rounded once where HAS_FMA and twice elsewhere. */
#if defined(__aarch64__)
INLINE vf32 fma_f32(vf32 a, vf32 b, vf32 c) { return vfmaq_f32(c, a, b); }
INLINE vf64 fma_f64(vf64 a, vf64 b, vf64 c) { return vfmaq_f64(c, a, b); }
#elif HAS_FMA
INLINE vf32 fma_f32(vf32 a, vf32 b, vf32 c) { return X86(fmadd_ps)(a, b, c); }
INLINE vf64 fma_f64(vf64 a, vf64 b, vf64 c) { return X86(fmadd_pd)(a, b, c); }
#else
INLINE vf32 fma_f32(vf32 a, vf32 b, vf32 c) { return a * b + c; }
INLINE vf64 fma_f64(vf64 a, vf64 b, vf64 c) { return a * b + c; }
#endif

/* Whether any lane of a mask, of any lane width, is set. */
#define any_lane(mask) any_byte((vi8)(mask))
INLINE bool any_byte(vi8 mask) {
#if defined(__aarch64__)
    return vmaxvq_u8((uint8x16_t)mask) != 0;
#elif VECTOR_BYTES == 64
    return _mm512_movepi8_mask((__m512i)mask) != 0;
#elif VECTOR_BYTES == 32
    return _mm256_movemask_epi8((__m256i)mask) != 0;
#else
    return _mm_movemask_epi8((__m128i)mask) != 0;
#endif
}

#endif
