/* A few rows times a large matrix. Products are added by short chains in float32, and the chains
 * in double, so the error does not grow with the depth. */
#include "few_rows.h"

#include "_core/tensor/dtype_facts.h"
#include "_cpu/elementwise/light_ops.h"
#include "_cpu/simd/half.h"

/* ROWS by STREAMS sums, and their factors, fill sixteen registers. */
enum { ROWS = 3, STREAMS = 4, STRIP = STREAMS * LANES(f32) };
enum { CHAIN = 32, BAND = 8, AHEAD_BYTES = 512 };
_Static_assert(FEW_ROWS_LEAST % STRIP == 0, "the columns must be whole strips");

#define EACH_SUM(r, s, rows)                                                                       \
    UNROLLED for (int s = 0; s < STREAMS; s++) UNROLLED for (int r = 0; r < (rows); r++)

/* Throughout, `dtype` and `rows` are constants, so that the sums stay in registers. */
INLINE vf32 load_as_f32(const char *run, int64_t at, lmmc_dtype_t dtype) {
    if (dtype == LMMC_FLOAT32) return load_f32((const f32 *)run + at);
    const u16 *halves = (const u16 *)run + at;
    return dtype == LMMC_BFLOAT16 ? load_bfloat16(halves) : load_float16(halves);
}

INLINE void add_widened(f64 *low, f64 *high, vf32 x) {
    typedef f64 wide_t __attribute__((vector_size(2 * VECTOR_BYTES)));
    union { wide_t whole; vf64 half[2]; } wide = {__builtin_convertvector(x, wide_t)};
    store_f64(low, load_f64(low) + wide.half[0]);
    store_f64(high, load_f64(high) + wide.half[1]);
}

/* Dot products with the STREAMS columns that lie `apart`, from `column` on. */
INLINE void dots(const few_rows_t *p, int64_t row, int rows, int64_t column, int64_t apart,
                 lmmc_dtype_t dtype) {
    const tile_t a = {ROW(char, p->a, row), p->a.row_stride, 0};
    const tile_t b = {p->b.data + column * p->b.column_stride, apart * p->b.column_stride, 0};
    const int64_t whole = p->depth & -LANES(f32);
    f64 totals[ROWS][STREAMS][LANES(f64)];
    vf32 sums[ROWS][STREAMS];
    EACH_SUM(r, s, rows) store_f64(totals[r][s], (vf64){0}), sums[r][s] = (vf32){0};
    if (whole < p->depth) { /* the last vector, less the lanes that the loop will take */
        const int64_t k = p->depth - LANES(f32);
        const vi32 kept = ~first_lanes_f32(whole - k);
        EACH_SUM(r, s, rows)
            sums[r][s] = (vf32)(kept & (vi32)(load_f32(ROW(f32, a, r) + k) *
                                              load_as_f32(ROW(char, b, s), k, dtype)));
    }
    for (int64_t k = 0; k < whole;) {
        const int64_t end = whole - k < CHAIN * LANES(f32) ? whole : k + CHAIN * LANES(f32);
        for (; k < end; k += LANES(f32)) {
            UNROLLED for (int s = 0; s < STREAMS; s++)
                __builtin_prefetch(ROW(char, b, s) + k * DTYPES[dtype].size + AHEAD_BYTES);
            EACH_SUM(r, s, rows)
                sums[r][s] = fma_f32(load_f32(ROW(f32, a, r) + k),
                                     load_as_f32(ROW(char, b, s), k, dtype), sums[r][s]);
        }
        EACH_SUM(r, s, rows) {
            add_widened(totals[r][s], totals[r][s], sums[r][s]);
            sums[r][s] = (vf32){0};
        }
    }
    EACH_SUM(r, s, rows)
        p->totals[(row + r) * p->columns + column + s * apart] =
            fold_f64(load_f64(totals[r][s]), 1)[0];
}

/* Adds rows `first` to `end` - 1 of b, weighted, into the totals of a strip of columns. The CPU
 * follows a band's rows by itself, and is only slowed by prefetches. */
INLINE void strip(const few_rows_t *p, int64_t row, int rows, int64_t column, int64_t first,
                  int64_t end, lmmc_dtype_t dtype) {
    const tile_t a = {ROW(char, p->a, row), p->a.row_stride, 0};
    const int64_t size = DTYPES[dtype].size, stride = p->b.row_stride;
    const char *run = ROW(char, p->b, first) + column * size;
    vf32 sums[ROWS][STREAMS];
    EACH_SUM(r, s, rows) sums[r][s] = (vf32){0};
    for (int64_t k = first; k < end; k++, run += stride) {
        EACH_SUM(r, s, rows)
            sums[r][s] = fma_f32(splat_f32(ROW(f32, a, r)[k]),
                                 load_as_f32(run, s * LANES(f32), dtype), sums[r][s]);
    }
    EACH_SUM(r, s, rows) {
        f64 *totals = p->totals + (row + r) * p->columns + column + s * LANES(f32);
        add_widened(totals, totals + LANES(f64), sums[r][s]);
    }
}

/* Later passes over a piece of b find it in the cache. */
#define IN_PASSES(kernel, p, ...)                                                                  \
    for (int64_t row = 0; row < (p)->rows; row += ROWS) {                                          \
        if ((p)->rows - row == 1) kernel(p, row, 1, __VA_ARGS__);                                  \
        else if ((p)->rows - row == 2) kernel(p, row, 2, __VA_ARGS__);                             \
        else kernel(p, row, ROWS, __VA_ARGS__);                                                    \
    }

INLINE void multiply(const few_rows_t *p, lmmc_dtype_t dtype) {
    if (p->b.row_stride == DTYPES[dtype].size) {
        const int64_t apart = p->columns / STREAMS; /* long streams suit the prefetchers */
        for (int64_t column = 0; column < apart; column++) IN_PASSES(dots, p, column, apart, dtype)
        return;
    }
    memset(p->totals, 0, (size_t)(p->rows * p->columns) * sizeof(f64));
    for (int64_t first = 0; first < p->depth; first += BAND) {
        const int64_t end = p->depth - first < BAND ? p->depth : first + BAND;
        for (int64_t column = 0; column < p->columns; column += STRIP)
            IN_PASSES(strip, p, column, first, end, dtype)
    }
}

void KERNEL(multiply_few_rows)(const few_rows_t *product) {
    const few_rows_t p = *product; /* which no store can alias */
    if (p.dtype == LMMC_FLOAT32) multiply(&p, LMMC_FLOAT32);
    else if (p.dtype == LMMC_BFLOAT16) multiply(&p, LMMC_BFLOAT16);
    else multiply(&p, LMMC_FLOAT16);
}
