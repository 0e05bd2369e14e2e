/* Running sums, products and extremes. Single precision runs in double, and rounds each result. */
#include <math.h>

#include "_cpu/kernels.h"
#include "_cpu/simd/compensated.h"
#include "_cpu/simd/lanes.h"
#include "_cpu/simd/scaled.h"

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

TOTAL_PASSES(cumprod_u64, u64, u64, 1, total * x)
TOTAL_PASSES(cumsum_u64, u64, u64, 0, total + x)
TOTAL_PASSES(cumsum_f32, f32, f64, 0, total + x)
TOTAL_PASSES(cumsum_c64, c64, c128, 0, total + x)
static const scan_t cumprod_u64 = {1, 0, {cumprod_u64_rows}, {cumprod_u64_columns}};

/* A running product keeps its power of two apart. Along a row it is split only when it strays. */
#define RUNNING_PRODUCT(name, T, Wide)                                                             \
    INLINE Wide name##_next(Wide total, T x, i64 *exponent) {                                      \
        return product_##Wide(total, factor_##T(x, exponent));                                     \
    }                                                                                              \
    INLINE void name##_row_group(const stretch_t *stretch, int64_t line, int rows) {               \
        SCAN_STATE(Wide totals[MOST_LINES]; i64 exponents[MOST_LINES];);                           \
        const stretch_t s = *stretch;                                                              \
        Wide totals[ROW_GROUP];                                                                    \
        f64 early[ROW_GROUP], last[ROW_GROUP]; /* the power of two, as two factors */              \
        i64 *exponents = state->exponents + line;                                                  \
        UNROLLED for (int r = 0; r < rows; r++) {                                                  \
            totals[r] = s.first ? state->totals[line + r] : 1;                                     \
            factors_of(exponents[r] = s.first ? exponents[r] : 0, early + r, last + r);            \
        }                                                                                          \
        for (int64_t j = 0; j < s.length; j++)                                                     \
            UNROLLED for (int r = 0; r < rows; r++) {                                              \
                const T x = ROW(T, s.in, line + r)[j];                                             \
                Wide next = product_##Wide(totals[r], x);                                          \
                if (__builtin_expect(strays(size_##Wide(next)) && totals[r] != 0, 0)) {            \
                    next = name##_next(split_##Wide(totals[r], exponents + r), x, exponents + r);  \
                    next = split_##Wide(next, exponents + r);                                      \
                    factors_of(exponents[r], early + r, last + r);                                 \
                }                                                                                  \
                ROW(T, s.out, line + r)[j] = (T)((totals[r] = next) * early[r] * last[r]);         \
            }                                                                                      \
        UNROLLED for (int r = 0; r < rows; r++) state->totals[line + r] = totals[r];               \
    }                                                                                              \
    static void name##_rows(const stretch_t *stretch) {                                            \
        int64_t line = 0;                                                                          \
        for (; line + ROW_GROUP <= stretch->lines; line += ROW_GROUP)                              \
            name##_row_group(stretch, line, ROW_GROUP);                                            \
        for (; line < stretch->lines; line++) name##_row_group(stretch, line, 1);                  \
    }                                                                                              \
    INLINE void name##_column_group(const stretch_t *stretch, int64_t j, int rows) {               \
        SCAN_STATE(Wide totals[MOST_LINES]; i64 exponents[MOST_LINES];);                           \
        const stretch_t s = *stretch;                                                              \
        EACH(i, s.lines) {                                                                         \
            Wide total = state->totals[i];                                                         \
            UNROLLED for (int r = 0; r < rows; r++) {                                              \
                total = name##_next(total, ROW(T, s.in, j + r)[i], state->exponents + i);          \
                ROW(T, s.out, j + r)[i] = (T)joined_##Wide(total, state->exponents[i]);            \
            }                                                                                      \
            state->totals[i] = split_##Wide(total, state->exponents + i);                          \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(const stretch_t *stretch) {                                         \
        SCAN_STATE(Wide totals[MOST_LINES]; i64 exponents[MOST_LINES];);                           \
        if (stretch->first == 0)                                                                   \
            EACH(i, stretch->lines) state->totals[i] = 1, state->exponents[i] = 0;                 \
        int64_t j = 0;                                                                             \
        for (; j + ROW_GROUP <= stretch->length; j += ROW_GROUP)                                   \
            name##_column_group(stretch, j, ROW_GROUP);                                            \
        for (; j < stretch->length; j++) name##_column_group(stretch, j, 1);                       \
    }                                                                                              \
    static const scan_t name = {1, 0, {name##_rows}, {name##_columns}};
RUNNING_PRODUCT(cumprod_f32, f32, f64)
RUNNING_PRODUCT(cumprod_f64, f64, f64)
RUNNING_PRODUCT(cumprod_c64, c64, c128)
RUNNING_PRODUCT(cumprod_c128, c128, c128)

/* SUM_LANES turns a vector into the running sums of its elements, and LAST repeats its last one. An
 * element is `parts` lanes of 64 bits. */
#define SHUFFLED(x, ...) __builtin_shufflevector(x, (__typeof__(x)){0}, __VA_ARGS__)
#if VECTOR_BYTES == 64
#define SUM_LANES(x, parts)                                                                        \
    if (parts == 1) x += SHUFFLED(x, 15, 0, 1, 2, 3, 4, 5, 6);                                     \
    x += SHUFFLED(x, 14, 15, 0, 1, 2, 3, 4, 5);                                                    \
    x += SHUFFLED(x, 12, 13, 14, 15, 0, 1, 2, 3)
#define LAST(x, parts) SHUFFLED(x, 8 - parts, 7, 8 - parts, 7, 8 - parts, 7, 8 - parts, 7)
#elif VECTOR_BYTES == 32
#define SUM_LANES(x, parts)                                                                        \
    if (parts == 1) x += SHUFFLED(x, 4, 0, 6, 2);                                                  \
    x += SHUFFLED(x, 4, 4, 2 - parts, 1)
#define LAST(x, parts) SHUFFLED(x, 4 - parts, 3, 4 - parts, 3)
#else
#define SUM_LANES(x, parts) if (parts == 1) x += SHUFFLED(x, 2, 0)
#define LAST(x, parts) SHUFFLED(x, 2 - parts, 1)
#endif

/* Integers wrap, and a double has so many digits to spare for single precision, that these sums may
 * take their terms a vector at a time. */
#define VECTOR_SUM(name, T, Wide, parts, load, store)                                              \
    static void name##_vectors(const stretch_t *stretch) {                                         \
        SCAN_STATE(Wide totals[MOST_LINES][parts];);                                               \
        const stretch_t s = *stretch;                                                              \
        if (s.length < 2 * LANES(Wide)) {                                                          \
            name##_rows(stretch);                                                                  \
            return;                                                                                \
        }                                                                                          \
        for (int64_t line = 0; line < s.lines; line++) {                                           \
            const T *x = ROW(T, s.in, line);                                                       \
            T *y = ROW(T, s.out, line);                                                            \
            v##Wide before = {0};                                                                  \
            UNROLLED for (int lane = 0; lane < LANES(Wide); lane++)                                \
                before[lane] = s.first ? state->totals[line][lane % parts] : 0;                    \
            int64_t j = 0;                                                                         \
            _Pragma("GCC unroll 2") for (; j <= s.length * parts - LANES(Wide); j += LANES(Wide)) {\
                v##Wide sums = load(x + j);                                                        \
                SUM_LANES(sums, parts);                                                            \
                store(y + j, before + sums);                                                       \
                before += LAST(sums, parts);                                                       \
            }                                                                                      \
            UNROLLED for (int part = 0; part < parts; part++) {                                    \
                Wide total = before[part];                                                         \
                for (int64_t k = j + part; k < s.length * parts; k += parts)                       \
                    y[k] = (T)(total += x[k]);                                                     \
                state->totals[line][part] = total;                                                 \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static const scan_t name = {1, 0, {name##_vectors}, {name##_columns}};
VECTOR_SUM(cumsum_u64, u64, u64, 1, load_u64, store_u64)
VECTOR_SUM(cumsum_f32, f32, f64, 1, load_widened, store_narrowed)
VECTOR_SUM(cumsum_c64, f32, f64, 2, load_widened, store_narrowed)

/* A sum of doubles is a settled part, what rounding took from that, and the recent terms. Every
 * BLOCK positions those settle and start again from zero, so the blocks of one line can be summed
 * side by side. An element is `parts` doubles. */
#define SUM_STATE SCAN_STATE(f64 settled[MOST_LINES], error[MOST_LINES], recent[MOST_LINES];)

INLINE void settle(f64 *settled, f64 *error, f64 *recent) {
    const f64 before = *settled, rise = *error + *recent, after = before + rise;
    const f64 lost = ADDITION_ERROR(before, rise, after);
    *settled = after, *error = lost == lost ? lost : 0, *recent = 0;
}

/* ROW_GROUP whole blocks of one line. */
INLINE void sum_block_group(const f64 *x, f64 *y, f64 *settled, f64 *error, int parts) {
    f64 recent[ROW_GROUP][2] = {{0}};
    for (int i = 0; i < BLOCK * parts; i += parts)
        UNROLLED for (int c = 0; c < ROW_GROUP * parts; c++) {
            const int at = c / parts * BLOCK * parts + i + c % parts;
            y[at] = recent[c / parts][c % parts] += x[at];
        }
    UNROLLED for (int block = 0; block < ROW_GROUP; block++, y += BLOCK * parts) {
        vf64 high = {0}, low = {0};
        UNROLLED for (int lane = 0; lane < LANES(f64); lane++)
            high[lane] = settled[lane % parts], low[lane] = error[lane % parts];
        for (int i = 0; i < BLOCK * parts; i += LANES(f64))
            store_f64(y + i, high + (low + load_f64(y + i)));
        UNROLLED for (int c = 0; c < parts; c++) settle(settled + c, error + c, recent[block] + c);
    }
}

INLINE void sum_row_group(const stretch_t *stretch, int64_t line, int rows, int parts) {
    SUM_STATE;
    const stretch_t s = *stretch;
    f64 settled[ROW_GROUP], error[ROW_GROUP], recent[ROW_GROUP];
    UNROLLED for (int c = 0; c < rows * parts; c++) {
        settled[c] = s.first ? state->settled[line * parts + c] : 0;
        error[c] = s.first ? state->error[line * parts + c] : 0;
        recent[c] = s.first ? state->recent[line * parts + c] : 0;
    }
    int64_t j = 0;
    if (rows == 1 && s.first % BLOCK == 0)
        for (; j + ROW_GROUP * BLOCK <= s.length; j += ROW_GROUP * BLOCK)
            sum_block_group(ROW(f64, s.in, line) + j * parts, ROW(f64, s.out, line) + j * parts,
                            settled, error, parts);
    while (j < s.length) {
        int64_t end = j + BLOCK - (s.first + j) % BLOCK;
        for (; j < end && j < s.length; j++)
            UNROLLED for (int c = 0; c < rows * parts; c++) {
                const int64_t row = line + c / parts, at = j * parts + c % parts;
                recent[c] += ROW(f64, s.in, row)[at];
                ROW(f64, s.out, row)[at] = settled[c] + (error[c] + recent[c]);
            }
        if (j < end) break;
        UNROLLED for (int c = 0; c < rows * parts; c++) settle(settled + c, error + c, recent + c);
    }
    UNROLLED for (int c = 0; c < rows * parts; c++) {
        state->settled[line * parts + c] = settled[c];
        state->error[line * parts + c] = error[c];
        state->recent[line * parts + c] = recent[c];
    }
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
    if (s.first == 0) EACH(i, count) state->settled[i] = state->error[i] = state->recent[i] = 0;
    for (int64_t j = 0; j < s.length; j++) {
        const f64 *x = ROW(f64, s.in, j);
        f64 *y = ROW(f64, s.out, j);
        EACH(i, count) y[i] = state->settled[i] + (state->error[i] + (state->recent[i] += x[i]));
        if ((s.first + j + 1) % BLOCK) continue;
        EACH(i, count) settle(state->settled + i, state->error + i, state->recent + i);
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
