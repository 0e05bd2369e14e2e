/* What the codes of each quantized format mean. A format is always a constant here. */
#ifndef LMMC_CPU_QUANTIZED_FORMATS_H
#define LMMC_CPU_QUANTIZED_FORMATS_H

#include "_cpu/simd/half.h"
#include "_cpu/simd/naming.h"
#include "kernels.h"

typedef struct {
    int bits;
    int mantissa_bits; /* 0 for an integer, which is stored with `-lowest` added */
    f32 lowest, highest;
    f32 least_normal;
} format_t;

#define FORMAT_INT8 ((format_t){8, 0, -128, 127, 0})
#define FORMAT_INT4 ((format_t){4, 0, -8, 7, 0})
#define FORMAT_FP8 ((format_t){8, 3, -448, 448, 0x1p-6f})
#define FORMAT_FP4 ((format_t){4, 1, -6, 6, 1})
#define FOR_FORMATS(X) X(INT8) X(INT4) X(FP8) X(FP4)

#define EACH_ROW(r) _Pragma("omp simd") for (int r = 0; r < STRIP_ROWS; r++)

INLINE int codes_per_word(format_t format) { return 8 * WORD_BYTES / format.bits; }
INLINE f32 least(f32 a, f32 b) { return a < b ? a : b; }
INLINE f32 greatest(f32 a, f32 b) { return a > b ? a : b; }

#endif
