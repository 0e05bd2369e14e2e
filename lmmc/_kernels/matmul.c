/* The innermost loops of matrix multiplication. Each element sums its products in order. */
#include "kernels.h"
#include "loop.h"

/* PANEL_ROWS times this many accumulators, and a row of the panel, fill the registers. */
enum { PANEL_VECTORS = VECTOR_REGISTERS / 8 };
_Static_assert(PANEL_ROWS == 6, "a short panel is taken as 4 or 2 rows, and then 1");

INLINE vu32 fma_u32(vu32 a, vu32 b, vu32 c) { return a * b + c; }
INLINE vu64 fma_u64(vu64 a, vu64 b, vu64 c) { return a * b + c; }

#if HAS_FMA
#define MULTIPLY_ADD(a, b, c)                                                                      \
    _Generic((c), f32: __builtin_fmaf((f32)(a), (f32)(b), (f32)(c)),                               \
             f64: __builtin_fma((f64)(a), (f64)(b), (f64)(c)), default: (a) * (b) + (c))
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#define EACH_SUM(r, v, rows)                                                                       \
    UNROLLED for (int r = 0; r < (rows); r++) UNROLLED for (int v = 0; v < PANEL_VECTORS; v++)

/* `rows` and `packs` are constants, so that the sums stay in registers. */
#define PANELS(T)                                                                                  \
    enum { WIDTH_##T = PANEL_VECTORS * LANES(T) };                                                 \
    __attribute__((noinline)) static void store_edge_##T(const panels_t *p, const T *sums,         \
                                                         int rows, int64_t first) {                \
        for (int r = 0; r < rows; r++, sums += WIDTH_##T)                                          \
            for (int64_t j = first; j < p->columns; j++)                                           \
                ROW(T, p->c, r)[j] = (p->accumulates ? ROW(T, p->c, r)[j] : 0) + sums[j - first];  \
    }                                                                                              \
    INLINE void panel_##T(const panels_t *p, int64_t first, int rows, bool packs) {                \
        const tile_t c = p->c, a = p->a, source = p->unpacked;                                     \
        const int64_t depth = p->depth;                                                            \
        T *b = (T *)p->b + first * depth;                                                          \
        v##T sums[PANEL_ROWS][PANEL_VECTORS], row[PANEL_VECTORS];                                  \
        EACH_SUM(r, v, rows) {                                                                     \
            sums[r][v] = (v##T){0};                                                                \
            __builtin_prefetch(ROW(T, c, r) + first + (v + 1) * LANES(T) - 1, 1);                  \
        }                                                                                          \
        _Pragma("GCC unroll 4") for (int64_t k = 0; k < depth; k++, b += WIDTH_##T) {              \
            UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {                                     \
                const T *from = (packs ? ROW(T, source, k) + first : b) + v * LANES(T);            \
                row[v] = load_##T(from);                                                           \
                if (packs) store_##T(b + v * LANES(T), row[v]);                                    \
                if (packs && v * VECTOR_BYTES % 64 == 0) __builtin_prefetch(from + 2 * WIDTH_##T); \
            }                                                                                      \
            EACH_SUM(r, v, rows)                                                                   \
                sums[r][v] = fma_##T(splat_##T(ROW(T, a, r)[k]), row[v], sums[r][v]);              \
        }                                                                                          \
        if (first + WIDTH_##T <= p->columns) {                                                     \
            bool accumulates = p->accumulates;                                                     \
            EACH_SUM(r, v, rows) {                                                                 \
                T *out = ROW(T, c, r) + first + v * LANES(T);                                      \
                store_##T(out, accumulates ? load_##T(out) + sums[r][v] : sums[r][v]);             \
            }                                                                                      \
        } else {                                                                                   \
            T edge[PANEL_ROWS][WIDTH_##T];                                                         \
            EACH_SUM(r, v, rows) store_##T(edge[r] + v * LANES(T), sums[r][v]);                    \
            store_edge_##T(p, edge[0], rows, first);                                               \
        }                                                                                          \
    }                                                                                              \
    INLINE void sweep_##T(const panels_t *p, int64_t first, int rows) {                            \
        for (; first < p->columns; first += WIDTH_##T) panel_##T(p, first, rows, false);           \
    }                                                                                              \
    static void multiply_panels_##T(const panels_t *p) {                                           \
        int64_t first = 0;                                                                         \
        if (p->rows == PANEL_ROWS) {                                                               \
            for (; p->unpacked.data && first + WIDTH_##T <= p->columns; first += WIDTH_##T)        \
                panel_##T(p, first, PANEL_ROWS, true);                                             \
            sweep_##T(p, first, PANEL_ROWS);                                                       \
            return;                                                                                \
        }                                                                                          \
        if (p->rows & 4) sweep_##T(p, 0, 4);                                                       \
        if (p->rows & 2) sweep_##T(p, 0, 2);                                                       \
        panels_t last = *p;                                                                        \
        last.c.data = ROW(char, p->c, p->rows - 1), last.a.data = ROW(char, p->a, p->rows - 1);    \
        if (p->rows & 1) sweep_##T(&last, 0, 1);                                                   \
    }

/* `columns` is a constant, for the same reason. */
#define SMALL(T)                                                                                   \
    INLINE void small_##T(tile_t c, tile_t a, tile_t b, int64_t rows, int columns, int64_t depth,  \
                          int64_t count, const int64_t *steps) {                                   \
        for (; count > 0; count--, c.data += steps[0], a.data += steps[1], b.data += steps[2]) {   \
            for (int64_t r = 0; r < rows; r++) {                                                   \
                T sums[SMALL_MATRIX] = {0};                                                        \
                for (int64_t k = 0; k < depth; k++) {                                              \
                    T factor = *(const T *)(ROW(char, a, r) + k * a.column_stride);                \
                    UNROLLED for (int j = 0; j < columns; j++)                                     \
                        sums[j] = MULTIPLY_ADD(factor, ROW(T, b, k)[j], sums[j]);                  \
                }                                                                                  \
                UNROLLED for (int j = 0; j < columns; j++) ROW(T, c, r)[j] = sums[j];              \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static void multiply_small_##T(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,    \
                                   int64_t depth, int64_t count, const int64_t *steps) {           \
        UNROLLED for (int width = 1; width <= SMALL_MATRIX; width++)                               \
            if (columns == width) small_##T(c, a, b, rows, width, depth, count, steps);            \
    }

#define MULTIPLIER(T)                                                                              \
    PANELS(T)                                                                                      \
    SMALL(T)                                                                                       \
    const multiplier_t KERNEL(multiplier_##T) = {WIDTH_##T, multiply_panels_##T,                   \
                                                 multiply_small_##T};

MULTIPLIER(f32)
MULTIPLIER(f64)
MULTIPLIER(u32)
MULTIPLIER(u64)
