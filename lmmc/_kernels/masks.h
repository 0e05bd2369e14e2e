/* Bools as vector masks. */
#ifndef LMMC_MASKS_H
#define LMMC_MASKS_H

#include "loop.h"

/* All bits set in each 32-bit lane whose bool is true. */
INLINE vi32 load_mask_32(const b8 *bools) {
#if VECTOR_BYTES == 32 /* where the compiler would widen in several steps, each a shuffle */
    return (vi32)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bools)) > 0;
#else
    b8 __attribute__((vector_size(LANES(i32)))) bytes;
    memcpy(&bytes, bools, sizeof bytes);
    return __builtin_convertvector(bytes, vi32) > 0;
#endif
}

#endif
