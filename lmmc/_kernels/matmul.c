/* The innermost loops of matrix multiplication. Each element sums its products in order. */
#include "kernels.h"
#include "loop.h"

/* PANEL_ROWS times this many accumulators, and a row of the panel, fill the registers. */
enum { PANEL_VECTORS = VECTOR_REGISTERS / 8 };

#define UNROLLED _Pragma("GCC unroll 8")
#define ROW(T, tile, r) ((T *)((tile).data + (r) * (tile).row_stride))

INLINE vu32 fma_u32(vu32 a, vu32 b, vu32 c) { return a * b + c; }
INLINE vu64 fma_u64(vu64 a, vu64 b, vu64 c) { return a * b + c; }

#if HAS_FMA
#define MULTIPLY_ADD(a, b, c)                                                                    \
    _Generic((c), f32: __builtin_fmaf((f32)(a), (f32)(b), (f32)(c)),                             \
             f64: __builtin_fma((f64)(a), (f64)(b), (f64)(c)), default: (a) * (b) + (c))
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

/* `rows` in the first function and `columns` in the third are constants, so sums stay in
 * registers. */
#define MULTIPLIER(T)                                                                            \
    enum { WIDTH_##T = PANEL_VECTORS * LANES(T) };                                               \
    INLINE void panels_##T(tile_t c, tile_t a, const T *b, int rows, int64_t columns,            \
                           int64_t depth, int accumulate) {                                      \
        for (int64_t first = 0; first < columns; first += WIDTH_##T) {                           \
            v##T sums[PANEL_ROWS][PANEL_VECTORS];                                                \
            UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) { \
                sums[r][v] = (v##T){0};                                                          \
                __builtin_prefetch(ROW(T, c, r) + first + (v + 1) * LANES(T) - 1, 1);            \
            }                                                                                    \
            _Pragma("GCC unroll 4") for (int64_t k = 0; k < depth; k++, b += WIDTH_##T) {        \
                UNROLLED for (int r = 0; r < rows; r++) {                                        \
                    v##T factor = splat_##T(ROW(T, a, r)[k]);                                    \
                    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++)                             \
                        sums[r][v] = fma_##T(factor, load_##T(b + v * LANES(T)), sums[r][v]);    \
                }                                                                                \
            }                                                                                    \
            if (first + WIDTH_##T <= columns) {                                                  \
                UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) { \
                    T *out = ROW(T, c, r) + first + v * LANES(T);                                \
                    store_##T(out, accumulate ? load_##T(out) + sums[r][v] : sums[r][v]);        \
                }                                                                                \
            } else {                                                                             \
                T edge[PANEL_ROWS][WIDTH_##T];                                                   \
                UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) \
                    store_##T(edge[r] + v * LANES(T), sums[r][v]);                               \
                store_edge_##T(c, edge[0], rows, first, columns, accumulate);                    \
            }                                                                                    \
        }                                                                                        \
    }                                                                                            \
    static void multiply_panels_##T(tile_t c, tile_t a, const void *b, int64_t rows,             \
                                    int64_t columns, int64_t depth, int accumulate) {            \
        if (rows == PANEL_ROWS) {                                                                \
            panels_##T(c, a, b, PANEL_ROWS, columns, depth, accumulate);                         \
            return;                                                                              \
        }                                                                                        \
        if (rows & 4) panels_##T(c, a, b, 4, columns, depth, accumulate);                        \
        if (rows & 2) panels_##T(c, a, b, 2, columns, depth, accumulate);                        \
        c.data = ROW(char, c, rows - 1), a.data = ROW(char, a, rows - 1);                        \
        if (rows & 1) panels_##T(c, a, b, 1, columns, depth, accumulate);                        \
    }                                                                                            \
    INLINE void small_##T(tile_t c, tile_t a, tile_t b, int64_t rows, int columns, int64_t depth, \
                          int64_t count, const int64_t *steps) {                                 \
        for (; count > 0; count--, c.data += steps[0], a.data += steps[1], b.data += steps[2]) { \
            for (int64_t r = 0; r < rows; r++) {                                                 \
                T sums[SMALL_MATRIX] = {0};                                                      \
                for (int64_t k = 0; k < depth; k++) {                                            \
                    T factor = *(const T *)(ROW(char, a, r) + k * a.column_stride);              \
                    UNROLLED for (int j = 0; j < columns; j++)                                   \
                        sums[j] = MULTIPLY_ADD(factor, ROW(T, b, k)[j], sums[j]);                \
                }                                                                                \
                UNROLLED for (int j = 0; j < columns; j++) ROW(T, c, r)[j] = sums[j];            \
            }                                                                                    \
        }                                                                                        \
    }                                                                                            \
    static void multiply_small_##T(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,  \
                                   int64_t depth, int64_t count, const int64_t *steps) {         \
        UNROLLED for (int width = 1; width <= SMALL_MATRIX; width++)                             \
            if (columns == width) small_##T(c, a, b, rows, width, depth, count, steps);          \
    }                                                                                            \
    const multiplier_t KERNEL(multiplier_##T) = {WIDTH_##T, multiply_panels_##T, multiply_small_##T};

#define EDGE(T)                                                                                  \
    __attribute__((noinline)) static void store_edge_##T(                                        \
        tile_t c, const T *sums, int rows, int64_t first, int64_t columns, int accumulate) {     \
        for (int r = 0; r < rows; r++, sums += PANEL_VECTORS * LANES(T))                         \
            for (int64_t j = first; j < columns; j++)                                            \
                ROW(T, c, r)[j] = (accumulate ? ROW(T, c, r)[j] : 0) + sums[j - first];          \
    }

EDGE(f32) MULTIPLIER(f32)
EDGE(f64) MULTIPLIER(f64)
EDGE(u32) MULTIPLIER(u32)
EDGE(u64) MULTIPLIER(u64)
