/* Softmax and its logarithm, in three passes: the peak, the sum of exp(x - peak), and the result.
 *
 * The sum is a double, which for float64 carries its rounding error. Where `keeps` allows, the
 * exponentials wait in the output. */
#include "_cpu/kernels.h"
#include "_cpu/simd/compensated.h"
#include "_cpu/simd/math/functions.h"
#include "_cpu/simd/runs.h"

enum { CHAIN_LENGTH = 16, SHORTEST_ROW = 16, LONGEST_CACHED_ROW = 16384 };

/* A sum becomes a factor: its reciprocal, or for `logarithmic` its logarithm. */
#define STATE(T)                                                                                   \
    SCAN_STATE(T peaks[MOST_LINES], factors[MOST_LINES]; f64 sums[MOST_LINES], errors[MOST_LINES];)

#define PASSES(T)                                                                                  \
    /* In the limit, infinite elements share all the weight. */                                    \
    INLINE v##T below_##T(v##T x, v##T peak) {                                                     \
        return select_##T(x == INFINITY, splat_##T(0), x - peak);                                  \
    }                                                                                              \
    /* A NaN may be missed here, but then spoils the sum. */                                       \
    static void peak_rows_##T(const stretch_t *stretch) {                                          \
        STATE(T);                                                                                  \
        const stretch_t s = *stretch;                                                              \
        for (int64_t line = 0; line < s.lines; line++) {                                           \
            const T *x = ROW(T, s.in, line);                                                       \
            v##T peak = splat_##T(s.first ? state->peaks[line] : -INFINITY), other = peak;         \
            int64_t j = 0;                                                                         \
            for (; j + 2 * LANES(T) <= s.length; j += 2 * LANES(T)) {                              \
                peak = greater_##T(peak, load_##T(x + j));                                         \
                other = greater_##T(other, load_##T(x + j + LANES(T)));                            \
            }                                                                                      \
            EACH_VECTOR(T, j, s.length, peak = greater_##T(peak, get_##T(x + i, count, other)));   \
            state->peaks[line] = greatest_lane_##T(greater_##T(peak, other));                      \
            state->sums[line] = state->errors[line] = 0;                                           \
        }                                                                                          \
    }                                                                                              \
    static void peak_columns_##T(const stretch_t *stretch) {                                       \
        STATE(T);                                                                                  \
        const stretch_t s = *stretch;                                                              \
        /* Whole vectors, so that the lanes past the last line stay harmless. */                   \
        if (s.first == 0)                                                                          \
            for (int64_t i = 0; i < s.lines; i += LANES(T)) {                                      \
                store_##T(state->peaks + i, splat_##T(-INFINITY));                                 \
                memset(state->sums + i, 0, LANES(T) * sizeof(f64));                                \
                memset(state->errors + i, 0, LANES(T) * sizeof(f64));                              \
            }                                                                                      \
        for (int64_t j = 0; j < s.length; j++)                                                     \
            EACH_VECTOR(T, 0, s.lines, {                                                           \
                v##T x = get_##T(ROW(T, s.in, j) + i, count, splat_##T(0));                        \
                store_##T(state->peaks + i, greater_##T(load_##T(state->peaks + i), x));           \
            });                                                                                    \
    }                                                                                              \
    /* This pass leaves memory idle, so it fetches the lines that are likely to come next. */      \
    INLINE void sum_each_row_##T(const stretch_t *stretch, bool stores, bool is_infinite) {        \
        STATE(T);                                                                                  \
        const stretch_t s = *stretch;                                                              \
        const int64_t ahead = s.length <= LONGEST_CACHED_ROW ? s.lines * s.in.row_stride : 0;      \
        for (int64_t line = 0; line < s.lines; line++) {                                           \
            const v##T peak = splat_##T(state->peaks[line]);                                       \
            const T *x = ROW(T, s.in, line);                                                       \
            f64 sum = state->sums[line], error = state->errors[line];                              \
            for (int64_t j = 0, end; j < s.length; j = end) {                                      \
                end = s.length - j < CHAIN_LENGTH * LANES(T) ? s.length                            \
                                                             : j + CHAIN_LENGTH * LANES(T);        \
                v##T chain = {0};                                                                  \
                EACH_VECTOR(T, j, end, {                                                           \
                    v##T term = get_##T(x + i, count, peak);                                       \
                    term = exp_##T(is_infinite ? below_##T(term, peak) : term - peak);             \
                    __builtin_prefetch((const char *)(x + i) + ahead, 0, 2);                       \
                    if (stores) put_##T(ROW(T, s.out, line) + i, count, term);                     \
                    chain += select_##T(first_lanes_##T(count), term, splat_##T(0));               \
                });                                                                                \
                if (sizeof(T) < sizeof(f64)) sum += fold_##T(chain, 1)[0];                         \
                else add_compensated(&sum, &error, fold_##T(chain, 1)[0]);                         \
            }                                                                                      \
            state->sums[line] = sum, state->errors[line] = error;                                  \
        }                                                                                          \
    }                                                                                              \
    INLINE void sum_rows_##T(const stretch_t *stretch, bool stores) {                              \
        STATE(T);                                                                                  \
        bool is_infinite = false;                                                                  \
        for (int64_t line = 0; line < stretch->lines; line++)                                      \
            is_infinite |= state->peaks[line] == INFINITY;                                         \
        if (is_infinite) sum_each_row_##T(stretch, stores, true);                                  \
        else sum_each_row_##T(stretch, stores, false);                                             \
    }                                                                                              \
    INLINE void sum_columns_##T(const stretch_t *stretch, bool stores) {                           \
        STATE(T);                                                                                  \
        const stretch_t s = *stretch;                                                              \
        for (int64_t j = 0; j < s.length; j++)                                                     \
            EACH_VECTOR(T, 0, s.lines, {                                                           \
                v##T peak = load_##T(state->peaks + i);                                            \
                v##T term = exp_##T(below_##T(get_##T(ROW(T, s.in, j) + i, count, peak), peak));   \
                if (stores) put_##T(ROW(T, s.out, j) + i, count, term);                            \
                add_to_sums_##T(state->sums + i, state->errors + i, term);                         \
            });                                                                                    \
    }                                                                                              \
    INLINE void find_factors_##T(const stretch_t *stretch, bool logarithmic) {                     \
        STATE(T);                                                                                  \
        for (int64_t i = 0; i < stretch->lines; i += LANES(f64)) {                                 \
            int64_t count = stretch->lines - i < LANES(f64) ? stretch->lines - i : LANES(f64);     \
            vf64 sums = load_first_f64(state->sums + i, count, splat_f64(1)) +                     \
                        load_first_f64(state->errors + i, count, splat_f64(0));                    \
            store_factors_##T(state->factors + i, logarithmic ? log_f64(sums) : 1 / sums);         \
        }                                                                                          \
    }                                                                                              \
    INLINE void finish_vector_##T(const stretch_t *s, int64_t row, int64_t i, int64_t count,       \
                                  v##T peak, v##T factor, bool logarithmic) {                      \
        T *y = ROW(T, s->out, row) + i;                                                            \
        if (!logarithmic && s->keeps) {                                                            \
            put_##T(y, count, get_##T(y, count, factor) * factor);                                 \
        } else {                                                                                   \
            v##T shifted = below_##T(get_##T(ROW(T, s->in, row) + i, count, peak), peak);          \
            put_##T(y, count, logarithmic ? shifted - factor : exp_##T(shifted) * factor);         \
        }                                                                                          \
    }                                                                                              \
    INLINE void finish_rows_##T(const stretch_t *stretch, bool logarithmic) {                      \
        STATE(T);                                                                                  \
        const stretch_t s = *stretch;                                                              \
        if (s.first == 0) find_factors_##T(stretch, logarithmic);                                  \
        for (int64_t line = 0; line < s.lines; line++) {                                           \
            v##T peak = splat_##T(state->peaks[line]), factor = splat_##T(state->factors[line]);   \
            EACH_VECTOR(T, 0, s.length,                                                            \
                        finish_vector_##T(&s, line, i, count, peak, factor, logarithmic));         \
        }                                                                                          \
    }                                                                                              \
    INLINE void finish_columns_##T(const stretch_t *stretch, bool logarithmic) {                   \
        STATE(T);                                                                                  \
        const stretch_t s = *stretch;                                                              \
        if (s.first == 0) find_factors_##T(stretch, logarithmic);                                  \
        for (int64_t j = 0; j < s.length; j++)                                                     \
            EACH_VECTOR(T, 0, s.lines,                                                             \
                        finish_vector_##T(&s, j, i, count, load_##T(state->peaks + i),             \
                                          get_##T(state->factors + i, count, splat_##T(1)),        \
                                          logarithmic));                                           \
    }

INLINE void add_to_sums_f64(f64 *sums, f64 *errors, vf64 terms) {
    vf64 before = load_f64(sums), after = before + terms;
    store_f64(sums, after);
    store_f64(errors, load_f64(errors) + ADDITION_ERROR(before, terms, after));
}

INLINE void add_to_sums_f32(f64 *sums, f64 *errors, vf32 terms) {
    f32 lanes[LANES(f32)];
    store_f32(lanes, terms);
    UNROLLED for (int i = 0; i < LANES(f32); i += LANES(f64))
        store_f64(sums + i, load_f64(sums + i) + load_widened(lanes + i));
    (void)errors;
}

#define store_factors_f32 store_narrowed
#define store_factors_f64 store_f64
FOR_FLOATS(PASSES)

#define SOFTMAX(name, T, logarithmic)                                                              \
    static void name##_sum_rows(const stretch_t *s) { sum_rows_##T(s, !logarithmic && s->keeps); } \
    static void name##_sum_columns(const stretch_t *s) {                                           \
        sum_columns_##T(s, !logarithmic && s->keeps);                                              \
    }                                                                                              \
    static void name##_rows(const stretch_t *s) { finish_rows_##T(s, logarithmic); }               \
    static void name##_columns(const stretch_t *s) { finish_columns_##T(s, logarithmic); }         \
    const scan_t KERNEL(name) = {3, SHORTEST_ROW, {peak_rows_##T, name##_sum_rows, name##_rows},   \
                                 {peak_columns_##T, name##_sum_columns, name##_columns}};
SOFTMAX(softmax_f32, f32, false)
SOFTMAX(softmax_f64, f64, false)
SOFTMAX(log_softmax_f32, f32, true)
SOFTMAX(log_softmax_f64, f64, true)
