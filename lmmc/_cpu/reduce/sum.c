/* Sums and sums of products.
 *
 * A bounded piece of the input is added in its own type, by short chains. Its sum goes into a
 * wider total: a double for float32, and a double with its rounding error for float64. So the
 * error does not grow with the length. A complex number is two reals side by side. */
#include "_cpu/loop/tile.h"
#include "_cpu/simd/complex_product.h"
#include "totals.h"

/* How much of a row is added in its own type: a chain of chains, whatever the vector's width. */
#define ROW_PIECE(T) (CHAIN_LENGTH * CHAIN_LENGTH * CHAINS * LANES(T))
#define INTERLEAVED_PIECE(T) (CHAIN_LENGTH * CHAIN_LENGTH * LANES(T)) /* rows, likewise */
#define ONE_CHAIN(T) (2 * CHAINS * LANES(T)) /* the longest row that needs no more */

enum { SHORT_ROW = 32 }; /* elements */

typedef enum { PLAIN, WEIGHTED, ALL_BUT_NAN } terms_t;

static void finish_c128(totals_t totals, int64_t count) { finish_f64(totals, 2 * count); }

INLINE vu64 fma_u64(vu64 a, vu64 b, vu64 c) { return a * b + c; }

/* Kernels over reals, where an output is `parts` of them. `terms` is a constant. */
#define SUM_KERNELS(T, Wide, Mask)                                                                 \
    INLINE T term_##T(T x, terms_t terms) { return terms == ALL_BUT_NAN && x != x ? 0 : x; }       \
    INLINE v##T add_term_##T(v##T sum, const T *xs, const T *weights, int64_t i, terms_t terms) {  \
        v##T x = load_##T(xs + i);                                                                 \
        if (terms == WEIGHTED) return fma_##T(x, load_##T(weights + i), sum);                      \
        return sum + (terms == ALL_BUT_NAN ? select_##T(x == x, x, (v##T){0}) : x);                \
    }                                                                                              \
    /* Sums each of `rows` from `i` on in one chain. Unless they are short, a last vector that     \
     * overlaps the one before covers the tail. */                                                 \
    INLINE void chain_##T(v##T *sums, int rows, const char *data, int64_t stride, const T *weights,\
                          int64_t i, int64_t length, terms_t terms) {                              \
        const tile_t x = {(char *)data, stride, sizeof(T)};                                        \
        const v##Mask is_tail = lane_numbers_##Mask() >= (Mask)(-length & (LANES(T) - 1));         \
        UNROLLED for (int r = 0; r < rows; r++) sums[r] = (v##T){0};                               \
        if (length >= SHORT_ROW && length & (LANES(T) - 1))                                        \
            UNROLLED for (int r = 0; r < rows; r++) {                                              \
                v##T last = add_term_##T(sums[r], ROW(T, x, r), weights, length - LANES(T), terms);\
                sums[r] = select_##T(is_tail, last, sums[r]);                                      \
            }                                                                                      \
        for (; i + LANES(T) <= length; i += LANES(T))                                              \
            UNROLLED for (int r = 0; r < rows; r++)                                                \
                sums[r] = add_term_##T(sums[r], ROW(T, x, r), weights, i, terms);                  \
    }                                                                                              \
    INLINE v##T lane_sums_##T(const T *x, const T *weights, int64_t length, terms_t terms) {       \
        enum { STEP = CHAINS * LANES(T) };                                                         \
        v##T sums = {0}, rest;                                                                     \
        int64_t i = 0;                                                                             \
        while (length > ONE_CHAIN(T) && i + STEP <= length) {                                      \
            v##T chains[CHAINS] = {{0}};                                                           \
            int64_t end = length - i < CHAIN_LENGTH * STEP ? length : i + CHAIN_LENGTH * STEP;     \
            for (; terms == PLAIN && i + 2 * STEP <= end; i += 2 * STEP) /* halves the waiting */  \
                for (int64_t j = 0, at = i; j < CHAINS; j++, at += LANES(T))                       \
                    chains[j] += load_##T(x + at) + load_##T(x + at + STEP);                       \
            for (; i + STEP <= end; i += STEP)                                                     \
                for (int j = 0; j < CHAINS; j++)                                                   \
                    chains[j] = add_term_##T(chains[j], x, weights, i + j * LANES(T), terms);      \
            sums += (chains[0] + chains[1]) + (chains[2] + chains[3]);                             \
        }                                                                                          \
        chain_##T(&rest, 1, (const char *)x, 0, weights, i, length, terms);                        \
        return sums + rest;                                                                        \
    }                                                                                              \
    INLINE void add_row_##T(totals_t totals, int64_t at, const T *x, const T *weights,             \
                            int64_t length, int parts, terms_t terms) {                            \
        const v##T sums = fold_##T(lane_sums_##T(x, weights, length, terms), parts);               \
        const int64_t covered = length < SHORT_ROW ? length & -LANES(T) : length;                  \
        for (int j = 0; j < parts; j++) {                                                          \
            Wide tail = 0;                                                                         \
            for (int64_t k = covered + j; k < length; k += parts)                                  \
                tail += terms == WEIGHTED ? (Wide)x[k] * weights[k] : term_##T(x[k], terms);       \
            accumulate_##T(totals, at + j, sums[j] + tail);                                        \
        }                                                                                          \
    }                                                                                              \
    /* A row for each lane, to the same bits. They share the steps that add up their lanes. */     \
    INLINE void add_rows_##T(totals_t totals, const batch_t *batch, int64_t first, terms_t terms) {\
        const batch_t b = *batch;                                                                  \
        v##T sums[LANES(T)];                                                                       \
        if (b.length <= ONE_CHAIN(T)) {                                                            \
            chain_##T(sums, LANES(T), b.data + first * b.stride, b.stride, b.weights, 0, b.length, \
                      terms);                                                                      \
        } else {                                                                                   \
            v##T longer[LANES(T)]; /* apart, so that `sums` can stay in registers */               \
            _Pragma("GCC unroll 1") for (int r = 0; r < LANES(T); r++)                             \
                longer[r] = lane_sums_##T(LINE(T, &b, first + r), b.weights, b.length, terms);     \
            UNROLLED for (int r = 0; r < LANES(T); r++) sums[r] = longer[r];                       \
        }                                                                                          \
        EACH_DISTANCE(distance, T, 1) UNROLLED for (int r = 0; r < LANES(T) / 2; r++) {            \
            if (r >= distance) continue;                                                           \
            const v##Mask is_upper = (lane_numbers_##Mask() & distance) != 0;                      \
            const v##T lower = sums[r], upper = sums[r + distance];                                \
            sums[r] = select_##T(is_upper, upper, lower) +                                         \
                      swap_lanes_##T(select_##T(is_upper, lower, upper), distance);                \
        }                                                                                          \
        T folded[LANES(T)];                                                                        \
        store_##T(folded, sums[0]);                                                                \
        EACH(r, LANES(T)) accumulate_##T(totals, first + r, folded[r]);                            \
    }                                                                                              \
    INLINE void add_group_##T(totals_t totals, const batch_t *batch, int parts, terms_t terms,     \
                              int64_t first, int rows) {                                           \
        const char *data = batch->data + first * batch->stride;                                    \
        int64_t stride = batch->stride, count = batch->outputs * parts;                            \
        T factors[ROW_GROUP];                                                                      \
        for (int r = 0; r < rows; r++)                                                             \
            factors[r] = terms == WEIGHTED ? ((const T *)batch->weights)[first + r] : 1;           \
        EACH(i, count) {                                                                           \
            T sum = term_##T(((const T *)data)[i], terms) * factors[0];                            \
            UNROLLED for (int r = 1; r < rows; r++)                                                \
                sum += term_##T(((const T *)(data + r * stride))[i], terms) * factors[r];          \
            accumulate_##T(totals, i, sum);                                                        \
        }                                                                                          \
    }                                                                                              \
    /* Short rows of `width` that follow one another. As many of them as there are lanes fill      \
     * whole vectors, in which each place always belongs to the same output. */                    \
    INLINE void add_interleaved_##T(totals_t totals, const T *x, int64_t rows, int64_t width,      \
                                    terms_t terms) {                                               \
        const int64_t period = width * LANES(T), periods = rows / LANES(T);                        \
        T sums[SHORT_ROW * LANES(T)];                                                              \
        for (int64_t at = 0; at < period; at += LANES(T)) store_##T(sums + at, (v##T){0});         \
        for (int64_t first = 0; first < periods; first += CHAIN_LENGTH) {                          \
            const int64_t end = lesser(first + CHAIN_LENGTH, periods) * period;                    \
            for (int64_t at = 0; at < period; at += LANES(T)) {                                    \
                v##T chain = {0};                                                                  \
                _Pragma("GCC unroll 4") for (int64_t i = first * period; i < end; i += period)     \
                    chain = add_term_##T(chain, x, NULL, i + at, terms);                           \
                store_##T(sums + at, load_##T(sums + at) + chain);                                 \
            }                                                                                      \
        }                                                                                          \
        for (int64_t i = 0; i < width; i++) {                                                      \
            Wide sum = 0, tail = 0;                                                                \
            UNROLLED for (int lane = 0; lane < LANES(T); lane++) {                                 \
                const int64_t at = i + lane * width;                                               \
                sum += sums[at];                                                                   \
                if (lane < rows % LANES(T)) tail += term_##T(x[periods * period + at], terms);     \
            }                                                                                      \
            accumulate_##T(totals, i, sum + tail);                                                 \
        }                                                                                          \
    }

SUM_KERNELS(f32, f64, i32)
SUM_KERNELS(f64, f64, i64)
SUM_KERNELS(u64, u64, i64)

#define SUM(name, T, Wide, parts, terms, value_dtype, finish)                                      \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        memset(totals.value, 0, (size_t)outputs * parts * sizeof(Wide));                           \
        if (_Generic((T)0, f64: true, default: false))                                             \
            memset(PLANE(f64, totals, 1), 0, (size_t)outputs * parts * sizeof(Wide));              \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        int64_t r = 0;                                                                             \
        if (parts == 1 && batch->length >= SHORT_ROW && batch->length <= ROW_PIECE(T))             \
            for (; r + LANES(T) <= batch->outputs; r += LANES(T))                                  \
                add_rows_##T(totals, batch, r, terms);                                             \
        for (; r < batch->outputs; r++) {                                                          \
            const T *x = LINE(T, batch, r), *weights = batch->weights;                             \
            for (int64_t left = batch->length * parts; left > 0; left -= ROW_PIECE(T)) {           \
                int64_t length = left < ROW_PIECE(T) ? left : ROW_PIECE(T);                        \
                add_row_##T(totals, r * parts, x, weights, length, parts, terms);                  \
                x += length;                                                                       \
                if (terms == WEIGHTED) weights += length;                                          \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        const int64_t width = batch->outputs * parts, length = batch->length;                      \
        int64_t first = 0;                                                                         \
        if (terms != WEIGHTED && width < SHORT_ROW && length >= 2 * LANES(T) &&                    \
            batch->stride == width * (int64_t)sizeof(T)) {                                         \
            for (; first < length; first += INTERLEAVED_PIECE(T))                                  \
                add_interleaved_##T(totals, LINE(T, batch, first),                                 \
                                    lesser(length - first, INTERLEAVED_PIECE(T)), width, terms);   \
            return;                                                                                \
        }                                                                                          \
        for (; first + ROW_GROUP <= length; first += ROW_GROUP)                                    \
            add_group_##T(totals, batch, parts, terms, first, ROW_GROUP);                          \
        UNROLLED for (int rows = 4; rows > 0; rows--)                                              \
            if (length - first >= rows)                                                            \
                add_group_##T(totals, batch, parts, terms, first, rows), first += rows;            \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        finish(later, outputs);                                                                    \
        EACH(i, outputs * parts) accumulate_##T(totals, i, ((const Wide *)later.value)[i]);        \
    }                                                                                              \
    REDUCER(name, name, value_dtype, 2, parts * sizeof(Wide), finish)

SUM(sum_u64, u64, u64, 1, PLAIN, LMMC_UINT64, finish_nothing)
SUM(sum_f32, f32, f64, 1, PLAIN, LMMC_FLOAT64, finish_nothing)
SUM(sum_f64, f64, f64, 1, PLAIN, LMMC_FLOAT64, finish_f64)
SUM(sum_c64, f32, f64, 2, PLAIN, LMMC_COMPLEX128, finish_nothing)
SUM(sum_c128, f64, f64, 2, PLAIN, LMMC_COMPLEX128, finish_c128)
SUM(nansum_f32, f32, f64, 1, ALL_BUT_NAN, LMMC_FLOAT64, finish_nothing)
SUM(nansum_f64, f64, f64, 1, ALL_BUT_NAN, LMMC_FLOAT64, finish_f64)
SUM(dot_u64, u64, u64, 1, WEIGHTED, LMMC_UINT64, finish_nothing)
SUM(dot_f32, f32, f64, 1, WEIGHTED, LMMC_FLOAT64, finish_nothing)
SUM(dot_f64, f64, f64, 1, WEIGHTED, LMMC_FLOAT64, finish_f64)

/* Each part of a complex sum of products is a real one, with the weights' parts rearranged. */
#define COMPLEX_DOT(C, T, finish)                                                                  \
    static void dot_##C##_rows(totals_t totals, const batch_t *batch) {                            \
        enum { PIECE = CHAIN_LENGTH * CHAINS * LANES(C) };                                         \
        T for_real[2 * PIECE], for_imag[2 * PIECE];                                                \
        for (int64_t done = 0; done < batch->length; done += PIECE) {                              \
            const T *weights = (const T *)batch->weights + 2 * done;                               \
            int64_t count = lesser(batch->length - done, PIECE);                                   \
            EACH(i, count) {                                                                       \
                for_real[2 * i] = weights[2 * i], for_real[2 * i + 1] = -weights[2 * i + 1];       \
                for_imag[2 * i] = weights[2 * i + 1], for_imag[2 * i + 1] = weights[2 * i];        \
            }                                                                                      \
            for (int64_t at = 0; at < 2 * batch->outputs; at++)                                    \
                add_row_##T(totals, at, LINE(T, batch, at / 2) + 2 * done,                         \
                            at % 2 ? for_imag : for_real, 2 * count, 1, WEIGHTED);                 \
        }                                                                                          \
    }                                                                                              \
    INLINE void dot_##C##_group(totals_t totals, batch_t batch, int64_t first, int rows) {         \
        C factors[ROW_GROUP];                                                                      \
        memcpy(factors, (const C *)batch.weights + first, rows * sizeof(C));                       \
        EACH(i, batch.outputs) {                                                                   \
            C sum = 0;                                                                             \
            UNROLLED for (int r = 0; r < rows; r++)                                                \
                sum += product_##C(LINE(C, &batch, first + r)[i], factors[r]);                     \
            accumulate_##T(totals, 2 * i, __real__ sum);                                           \
            accumulate_##T(totals, 2 * i + 1, __imag__ sum);                                       \
        }                                                                                          \
    }                                                                                              \
    static void dot_##C##_columns(totals_t totals, const batch_t *batch) {                         \
        IN_GROUPS(batch->length, dot_##C##_group, totals, *batch)                                  \
    }                                                                                              \
    const reducer_t KERNEL(dot_##C) = {LMMC_COMPLEX128, 2, sizeof(c128), sum_##C##_start,          \
                                       dot_##C##_rows, dot_##C##_columns, sum_##C##_merge, finish};

COMPLEX_DOT(c64, f32, finish_nothing)
COMPLEX_DOT(c128, f64, finish_c128)
