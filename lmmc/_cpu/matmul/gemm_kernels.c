/* The innermost loops of matrix multiplication. */
#include "_cpu/elementwise/light_ops.h"
#include "_cpu/kernels.h"

/* A tile is the part of C that is summed in registers. PANEL_ROWS by PANEL_VECTORS sums, and a row
 * of the panel, fill them. A tile of one vector is taller, to keep the multipliers as busy. */
enum { PANEL_VECTORS = VECTOR_REGISTERS / 8, NARROW_ROWS = 8, DOT_ROWS = 4, DOT_COLUMNS = 3 };
enum { LONGEST_SIDE = 8 }; /* of any tile */
_Static_assert((int)TINY_MATRIX <= LONGEST_SIDE, "a row of a small matrix is a tile");

/* A count is constant only once its function is inlined. Clang unrolls before that, so the loop
 * has a bound of its own. */
#define EACH_BELOW(i, count) UNROLLED for (int i = 0; i < LONGEST_SIDE; i++) if (i < (count))
#define EACH_SUM(r, rows, v, vectors) EACH_BELOW(r, rows) EACH_BELOW(v, vectors)

/* Runs the statement that follows with a constant equal to `value`, which is from 1 to `most`. */
#define AS_CONSTANT(name, value, most)                                                             \
    UNROLLED for (int name = 1; name <= LONGEST_SIDE; name++)                                      \
        if (name <= (most) && name == (value))

INLINE vu32 fma_u32(vu32 a, vu32 b, vu32 c) { return a * b + c; }
INLINE vu64 fma_u64(vu64 a, vu64 b, vu64 c) { return a * b + c; }
FOLD(u32)

#if HAS_FMA
#define MULTIPLY_ADD(a, b, c)                                                                      \
    _Generic((c), f32: __builtin_fmaf((f32)(a), (f32)(b), (f32)(c)),                               \
             f64: __builtin_fma((f64)(a), (f64)(b), (f64)(c)), default: (a) * (b) + (c))
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

INLINE int tallest_tile(int vectors) { return vectors == 1 ? NARROW_ROWS : PANEL_ROWS; }

/* How many of `left` the next tile takes. The last two share evenly, since a tile with few sums
 * waits on each of them. */
INLINE int next_share(int64_t left, int most) {
    return left <= most ? (int)left : left < 2 * most ? (int)(left + 1) / 2 : most;
}

#define TYPED(name) PASTE(name, number)
#define VECTOR_OF(T) VECTOR_OF_(T)
#define VECTOR_OF_(T) v##T
#define vnumber VECTOR_OF(number)

#define number f32
#include "gemm_tiles.h"
#undef number

#define number f64
#include "gemm_tiles.h"
#undef number

#define number u32
#include "gemm_tiles.h"
#undef number

#define number u64
#include "gemm_tiles.h"
#undef number
