/* Bools as vector masks. */
#ifndef LMMC_CPU_SIMD_MASKS_H
#define LMMC_CPU_SIMD_MASKS_H

#include "naming.h"

/* All bits set in each 32-bit lane whose bool is true. GCC would widen them one at a time. */
INLINE vi32 load_mask_32(const b8 *bools) {
#if VECTOR_BYTES == 64
    return (vi32)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)bools)) > 0;
#elif VECTOR_BYTES == 32
    return (vi32)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bools)) > 0;
#else
    u32 four;
    memcpy(&four, bools, sizeof four);
    return (splat_u32(four) & (vu32){0xff, 0xff00, 0xff0000, 0xff000000}) != 0;
#endif
}

#endif
