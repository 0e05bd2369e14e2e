/* Running sums, products and extremes. Single precision runs in double, and rounds each result. */
#include <math.h>

#include "compensated.h"
#include "complex_product.h"
#include "kernels.h"
#include "lanes.h"

enum { ROW_GROUP = 4 }; /* rows that advance together, since each is one chain of dependent steps */
enum { BLOCK = 32 };

/* `next` gives the new total from `total` and the element `x`. */
#define TOTAL_PASSES(name, T, Total, identity, next)                                               \
    INLINE Total name##_next(Total total, T x) { return (next); }                                  \
    INLINE void name##_row_group(const stretch_t *stretch, int64_t line, int rows) {               \
        SCAN_STATE(Total totals[MOST_LINES];);                                                     \
        const stretch_t s = *stretch;                                                              \
        Total totals[ROW_GROUP];                                                                   \
        for (int r = 0; r < rows; r++) totals[r] = s.first ? state->totals[line + r] : identity;   \
        for (int64_t j = 0; j < s.length; j++)                                                     \
            UNROLLED for (int r = 0; r < rows; r++) {                                              \
                totals[r] = name##_next(totals[r], ROW(T, s.in, line + r)[j]);                     \
                ROW(T, s.out, line + r)[j] = (T)totals[r];                                         \
            }                                                                                      \
        for (int r = 0; r < rows; r++) state->totals[line + r] = totals[r];                        \
    }                                                                                              \
    static void name##_rows(const stretch_t *stretch) {                                            \
        int64_t line = 0;                                                                          \
        for (; line + ROW_GROUP <= stretch->lines; line += ROW_GROUP)                              \
            name##_row_group(stretch, line, ROW_GROUP);                                            \
        for (; line < stretch->lines; line++) name##_row_group(stretch, line, 1);                  \
    }                                                                                              \
    static void name##_columns(const stretch_t *stretch) {                                         \
        SCAN_STATE(Total totals[MOST_LINES];);                                                     \
        const stretch_t s = *stretch;                                                              \
        if (s.first == 0)                                                                          \
            for (int64_t i = 0; i < s.lines; i++) state->totals[i] = identity;                     \
        for (int64_t j = 0; j < s.length; j++) {                                                   \
            const T *x = ROW(T, s.in, j);                                                          \
            T *y = ROW(T, s.out, j);                                                               \
            EACH(i, s.lines) y[i] = (T)(state->totals[i] = name##_next(state->totals[i], x[i]));   \
        }                                                                                          \
    }

#define TOTAL(name, ...)                                                                           \
    TOTAL_PASSES(name, __VA_ARGS__)                                                                \
    static const scan_t name = {1, 0, {name##_rows}, {name##_columns}};

TOTAL(cumprod_u64, u64, u64, 1, total * x)
TOTAL(cumprod_f32, f32, f64, 1, total * x)
TOTAL(cumprod_f64, f64, f64, 1, total * x)
TOTAL(cumprod_c64, c64, c128, 1, product_c128(total, x))
TOTAL(cumprod_c128, c128, c128, 1, product_c128(total, x))
TOTAL(cumsum_u64, u64, u64, 0, total + x)
TOTAL(cumsum_c64, c64, c128, 0, total + x)
TOTAL_PASSES(cumsum_f32, f32, f64, 0, total + x)

/* A double has so many digits to spare that a float32 sum may take its terms a vector at a time. */
static void cumsum_f32_vectors(const stretch_t *stretch) {
    SCAN_STATE(f64 totals[MOST_LINES];);
    const stretch_t s = *stretch;
    if (s.length < 2 * LANES(f64)) {
        cumsum_f32_rows(stretch);
        return;
    }
    for (int64_t line = 0; line < s.lines; line++) {
        const f32 *x = ROW(f32, s.in, line);
        f32 *y = ROW(f32, s.out, line);
        vf64 before = splat_f64(s.first ? state->totals[line] : 0);
        int64_t j = 0;
        for (; j + LANES(f64) <= s.length; j += LANES(f64)) {
            vf64 sums = lane_sums(load_widened(x + j));
            store_narrowed(y + j, before + sums);
            before += last_lane(sums);
        }
        f64 total = before[0];
        for (; j < s.length; j++) y[j] = (f32)(total += x[j]);
        state->totals[line] = total;
    }
}
static const scan_t cumsum_f32 = {1, 0, {cumsum_f32_vectors}, {cumsum_f32_columns}};

/* A sum of doubles is a settled part plus the recent terms. Every BLOCK positions those settle, and
 * what rounding takes from them starts the next. An element is `parts` doubles side by side. */
#define SUM_STATE SCAN_STATE(f64 settled[2 * MOST_LINES], recent[2 * MOST_LINES];)

INLINE void settle(f64 *settled, f64 *recent) {
    f64 error = 0;
    add_compensated(settled, &error, *recent);
    *recent = compensated(0, error);
}

INLINE void sum_row_group(const stretch_t *stretch, int64_t line, int rows, int parts) {
    SUM_STATE;
    const stretch_t s = *stretch;
    f64 settled[ROW_GROUP], recent[ROW_GROUP];
    UNROLLED for (int c = 0; c < rows * parts; c++) {
        settled[c] = s.first ? state->settled[line * parts + c] : 0;
        recent[c] = s.first ? state->recent[line * parts + c] : 0;
    }
    for (int64_t j = 0; j < s.length;) {
        int64_t end = j + BLOCK - (s.first + j) % BLOCK;
        for (; j < end && j < s.length; j++)
            UNROLLED for (int c = 0; c < rows * parts; c++) {
                recent[c] += ROW(f64, s.in, line + c / parts)[j * parts + c % parts];
                ROW(f64, s.out, line + c / parts)[j * parts + c % parts] = settled[c] + recent[c];
            }
        if (j < end) break;
        UNROLLED for (int c = 0; c < rows * parts; c++) settle(settled + c, recent + c);
    }
    UNROLLED for (int c = 0; c < rows * parts; c++)
        state->settled[line * parts + c] = settled[c], state->recent[line * parts + c] = recent[c];
}

INLINE void sum_rows(const stretch_t *stretch, int parts) {
    int64_t line = 0;
    for (; line + ROW_GROUP / parts <= stretch->lines; line += ROW_GROUP / parts)
        sum_row_group(stretch, line, ROW_GROUP / parts, parts);
    for (; line < stretch->lines; line++) sum_row_group(stretch, line, 1, parts);
}

static void sum_columns(const stretch_t *stretch, int parts) {
    SUM_STATE;
    const stretch_t s = *stretch;
    const int64_t count = s.lines * parts;
    if (s.first == 0) EACH(i, count) state->settled[i] = state->recent[i] = 0;
    for (int64_t j = 0; j < s.length; j++) {
        const f64 *x = ROW(f64, s.in, j);
        f64 *y = ROW(f64, s.out, j);
        EACH(i, count) y[i] = state->settled[i] + (state->recent[i] += x[i]);
        if ((s.first + j + 1) % BLOCK) continue;
        EACH(i, count) settle(state->settled + i, state->recent + i);
    }
}

#define SETTLING_SUM(name, parts)                                                                  \
    static void name##_rows(const stretch_t *stretch) { sum_rows(stretch, parts); }                \
    static void name##_columns(const stretch_t *stretch) { sum_columns(stretch, parts); }          \
    static const scan_t name = {1, 0, {name##_rows}, {name##_columns}};
SETTLING_SUM(cumsum_f64, 1)
SETTLING_SUM(cumsum_c128, 2)

/* Where `beats` holds, the element `x` replaces the `best`. The result is the best, or if `indexed`
 * its position. Along a row that soon becomes rare, so a block is first searched for such an x. */
#define EXTREME(name, T, Out, indexed, worst, beats)                                               \
    INLINE bool name##_beats(T x, T best) { return (beats); }                                      \
    INLINE Out name##_step(T *best, i64 *found_at, T x, i64 position) {                            \
        bool taken = name##_beats(x, *best);                                                       \
        *best = taken ? x : *best;                                                                 \
        return indexed ? (Out)(*found_at = taken ? position : *found_at) : (Out)*best;             \
    }                                                                                              \
    static void name##_rows(const stretch_t *stretch) {                                            \
        SCAN_STATE(T bests[MOST_LINES]; i64 found_at[MOST_LINES];);                                \
        const stretch_t s = *stretch;                                                              \
        for (int64_t line = 0; line < s.lines; line++) {                                           \
            const T *x = ROW(T, s.in, line);                                                       \
            Out *y = ROW(Out, s.out, line);                                                        \
            T best = s.first ? state->bests[line] : worst;                                         \
            i64 found_at = s.first ? state->found_at[line] : 0;                                    \
            for (int64_t j = 0; j < s.length; j += BLOCK) {                                        \
                int64_t end = s.length - j < BLOCK ? s.length : j + BLOCK;                         \
                int changes = end - j < BLOCK;                                                     \
                if (!changes) {                                                                    \
                    _Pragma("omp simd reduction(| : changes)")                                     \
                    for (int i = 0; i < BLOCK; i++) changes |= name##_beats(x[j + i], best);       \
                }                                                                                  \
                if (changes)                                                                       \
                    for (int64_t i = j; i < end; i++)                                              \
                        y[i] = name##_step(&best, &found_at, x[i], s.first + i);                   \
                else                                                                               \
                    for (int i = 0; i < BLOCK; i++) y[j + i] = indexed ? (Out)found_at : (Out)best;\
            }                                                                                      \
            state->bests[line] = best;                                                             \
            state->found_at[line] = found_at;                                                      \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(const stretch_t *stretch) {                                         \
        SCAN_STATE(T bests[MOST_LINES]; i64 found_at[MOST_LINES];);                                \
        const stretch_t s = *stretch;                                                              \
        if (s.first == 0)                                                                          \
            for (int64_t i = 0; i < s.lines; i++) state->bests[i] = worst;                         \
        for (int64_t j = 0; j < s.length; j++) {                                                   \
            const T *x = ROW(T, s.in, j);                                                          \
            Out *y = ROW(Out, s.out, j);                                                           \
            EACH(i, s.lines)                                                                       \
                y[i] = name##_step(&state->bests[i], &state->found_at[i], x[i], s.first + j);      \
        }                                                                                          \
    }                                                                                              \
    static const scan_t name = {1, 8 * BLOCK, {name##_rows}, {name##_columns}};

/* A NaN beats anything, and gives way only to another. */
#define EXTREMES(T, lowest, highest, is_nan)                                                       \
    EXTREME(cummin_##T, T, T, false, highest, (x <= best) | (is_nan))                              \
    EXTREME(cummax_##T, T, T, false, lowest, (x >= best) | (is_nan))                               \
    EXTREME(cumargmin_##T, T, i64, true, highest, (x <= best) | (is_nan))                          \
    EXTREME(cumargmax_##T, T, i64, true, lowest, (x >= best) | (is_nan))
#define INTEGER_EXTREMES(bits)                                                                     \
    EXTREMES(i##bits, INT##bits##_MIN, INT##bits##_MAX, false)                                     \
    EXTREMES(u##bits, 0, UINT##bits##_MAX, false)
INTEGER_EXTREMES(8)
INTEGER_EXTREMES(16)
INTEGER_EXTREMES(32)
INTEGER_EXTREMES(64)
EXTREMES(f32, -INFINITY, INFINITY, x != x)
EXTREMES(f64, -INFINITY, INFINITY, x != x)

extern const scan_t KERNEL(softmax_f32), KERNEL(softmax_f64), KERNEL(log_softmax_f32),
    KERNEL(log_softmax_f64), KERNEL(logcumsumexp_f32), KERNEL(logcumsumexp_f64),
    KERNEL(logcumsumexp_c64), KERNEL(logcumsumexp_c128);

#define FLOATS(name) [LMMC_FLOAT32] = &name##_f32, [LMMC_FLOAT64] = &name##_f64
#define INEXACT(name) FLOATS(name), [LMMC_COMPLEX64] = &name##_c64, [LMMC_COMPLEX128] = &name##_c128
#define WIDENED(name) [LMMC_INT64] = &name##_u64, [LMMC_UINT64] = &name##_u64, INEXACT(name)
#define PAIR(name, bits) [LMMC_INT##bits] = &name##_i##bits, [LMMC_UINT##bits] = &name##_u##bits
#define ORDERED(name) PAIR(name, 8), PAIR(name, 16), PAIR(name, 32), PAIR(name, 64), FLOATS(name)

const scanner_t KERNEL(scanner) = {{
    [LMMC_OP_CUMSUM] = {WIDENED(cumsum)},
    [LMMC_OP_CUMPROD] = {WIDENED(cumprod)},
    [LMMC_OP_CUMMIN] = {ORDERED(cummin)},
    [LMMC_OP_CUMMAX] = {ORDERED(cummax)},
    [LMMC_OP_CUMARGMIN] = {ORDERED(cumargmin)},
    [LMMC_OP_CUMARGMAX] = {ORDERED(cumargmax)},
    [LMMC_OP_LOGCUMSUMEXP] = {[LMMC_FLOAT32] = &KERNEL(logcumsumexp_f32),
                              [LMMC_FLOAT64] = &KERNEL(logcumsumexp_f64),
                              [LMMC_COMPLEX64] = &KERNEL(logcumsumexp_c64),
                              [LMMC_COMPLEX128] = &KERNEL(logcumsumexp_c128)},
    [LMMC_OP_SOFTMAX] = {[LMMC_FLOAT32] = &KERNEL(softmax_f32),
                         [LMMC_FLOAT64] = &KERNEL(softmax_f64)},
    [LMMC_OP_LOG_SOFTMAX] = {[LMMC_FLOAT32] = &KERNEL(log_softmax_f32),
                             [LMMC_FLOAT64] = &KERNEL(log_softmax_f64)},
}};
