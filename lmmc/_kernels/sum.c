/* Sums and sums of products.
 *
 * A bounded piece of the input is added in its own type, by short chains. Its sum goes into a
 * wider total: a double for float32, and a double with its rounding error for float64. So the
 * error does not grow with the length. A complex number is two reals side by side. */
#include "elementwise.h"
#include "kernels.h"

enum { CHAINS = 4, CHAIN_LENGTH = 16, ROW_GROUP = 8 };

/* How much of a row is added in its own type: a chain of chains, whatever the vector's width. */
#define ROW_PIECE(T) (CHAIN_LENGTH * CHAIN_LENGTH * CHAINS * LANES(T))

INLINE void accumulate_f32(totals_t totals, int64_t i, f64 x) { ((f64 *)totals.value)[i] += x; }
INLINE void accumulate_u64(totals_t totals, int64_t i, u64 x) { ((u64 *)totals.value)[i] += x; }

INLINE void accumulate_f64(totals_t totals, int64_t i, f64 x) {
    f64 before = ((f64 *)totals.value)[i], sum = before + x, taken = sum - before;
    ((f64 *)totals.value)[i] = sum;
    ((f64 *)totals.extra)[i] += (before - (sum - taken)) + (x - taken);
}

static void finish_f64(totals_t totals, int64_t count) {
    f64 *value = (f64 *)totals.value, *error = (f64 *)totals.extra;
    /* An infinite total leaves NaN as its error. */
    EACH(i, count) value[i] += error[i] == error[i] ? error[i] : 0;
}
static void finish_c128(totals_t totals, int64_t count) { finish_f64(totals, 2 * count); }

INLINE vu64 fma_u64(vu64 a, vu64 b, vu64 c) { return a * b + c; }

/* Kernels over reals, where an output is `parts` of them. `weighted` is a constant. */
#define SUM_KERNELS(T, Wide)                                                                       \
    INLINE v##T add_term_##T(v##T sum, const T *x, const T *weights, int64_t i, bool weighted) {   \
        if (weighted) return fma_##T(load_##T(x + i), load_##T(weights + i), sum);                 \
        return sum + load_##T(x + i);                                                              \
    }                                                                                              \
    INLINE void add_row_##T(totals_t totals, int64_t at, const T *x, const T *weights,             \
                            int64_t length, int parts, bool weighted) {                            \
        enum { STEP = CHAINS * LANES(T) };                                                         \
        v##T sums = {0}, rest = {0};                                                               \
        int64_t i = 0;                                                                             \
        while (i + STEP <= length) {                                                               \
            v##T chains[CHAINS] = {{0}};                                                           \
            int64_t end = length - i < CHAIN_LENGTH * STEP ? length : i + CHAIN_LENGTH * STEP;     \
            for (; i + STEP <= end; i += STEP)                                                     \
                for (int j = 0; j < CHAINS; j++)                                                   \
                    chains[j] = add_term_##T(chains[j], x, weights, i + j * LANES(T), weighted);   \
            sums += (chains[0] + chains[1]) + (chains[2] + chains[3]);                             \
        }                                                                                          \
        for (; i + LANES(T) <= length; i += LANES(T))                                              \
            rest = add_term_##T(rest, x, weights, i, weighted);                                    \
        sums += rest;                                                                              \
        T lanes[LANES(T)];                                                                         \
        store_##T(lanes, sums);                                                                    \
        UNROLLED for (int half = LANES(T) / 2; half >= parts; half /= 2)                           \
            UNROLLED for (int j = 0; j < half; j++) lanes[j] += lanes[j + half];                   \
        for (int j = 0; j < parts; j++) {                                                          \
            Wide tail = 0;                                                                         \
            for (int64_t k = i + j; k < length; k += parts)                                        \
                tail += weighted ? (Wide)x[k] * weights[k] : x[k];                                 \
            accumulate_##T(totals, at + j, lanes[j] + tail);                                       \
        }                                                                                          \
    }                                                                                              \
    INLINE void add_group_##T(totals_t totals, const batch_t *batch, int64_t first, int rows,      \
                              int parts, bool weighted) {                                          \
        const char *data = batch->data + first * batch->stride;                                    \
        int64_t stride = batch->stride, count = batch->outputs * parts;                            \
        T factors[ROW_GROUP];                                                                      \
        for (int r = 0; r < rows; r++)                                                             \
            factors[r] = weighted ? ((const T *)batch->weights)[first + r] : 1;                    \
        EACH(i, count) {                                                                           \
            T sum = ((const T *)data)[i] * factors[0];                                             \
            UNROLLED for (int r = 1; r < rows; r++)                                                \
                sum += ((const T *)(data + r * stride))[i] * factors[r];                           \
            accumulate_##T(totals, i, sum);                                                        \
        }                                                                                          \
    }

SUM_KERNELS(f32, f64)
SUM_KERNELS(f64, f64)
SUM_KERNELS(u64, u64)

#define SUM(name, T, Wide, parts, weighted, value_dtype, finish)                                   \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        memset(totals.value, 0, (size_t)outputs * parts * sizeof(Wide));                           \
        if (_Generic((T)0, f64: true, default: false))                                             \
            memset(totals.extra, 0, (size_t)outputs * parts * sizeof(Wide));                       \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        for (int64_t r = 0; r < batch->outputs; r++) {                                             \
            const T *x = (const T *)(batch->data + r * batch->stride), *weights = batch->weights;  \
            for (int64_t left = batch->length * parts; left > 0; left -= ROW_PIECE(T)) {           \
                int64_t length = left < ROW_PIECE(T) ? left : ROW_PIECE(T);                        \
                add_row_##T(totals, r * parts, x, weights, length, parts, weighted);               \
                x += length;                                                                       \
                if (weighted) weights += length;                                                   \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        int64_t r = 0;                                                                             \
        for (; r + ROW_GROUP <= batch->length; r += ROW_GROUP)                                     \
            add_group_##T(totals, batch, r, ROW_GROUP, parts, weighted);                           \
        for (; r < batch->length; r++) add_group_##T(totals, batch, r, 1, parts, weighted);        \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        finish(later, outputs);                                                                    \
        EACH(i, outputs * parts) accumulate_##T(totals, i, ((const Wide *)later.value)[i]);        \
    }                                                                                              \
    const reducer_t KERNEL(name) = {value_dtype,    name##_start, name##_rows,                     \
                                    name##_columns, name##_merge, finish};

SUM(sum_u64, u64, u64, 1, false, LMMC_UINT64, finish_nothing)
SUM(sum_f32, f32, f64, 1, false, LMMC_FLOAT64, finish_nothing)
SUM(sum_f64, f64, f64, 1, false, LMMC_FLOAT64, finish_f64)
SUM(sum_c64, f32, f64, 2, false, LMMC_COMPLEX128, finish_nothing)
SUM(sum_c128, f64, f64, 2, false, LMMC_COMPLEX128, finish_c128)
SUM(dot_u64, u64, u64, 1, true, LMMC_UINT64, finish_nothing)
SUM(dot_f32, f32, f64, 1, true, LMMC_FLOAT64, finish_nothing)
SUM(dot_f64, f64, f64, 1, true, LMMC_FLOAT64, finish_f64)
