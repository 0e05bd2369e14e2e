/* The logarithm of a running sum of exponentials, in double precision.
 *
 * A real sum is held as exp(peak) (1 + rest). Its exponentials and logarithms then lie outside the
 * chain of dependent steps, and are taken a block at a time. For float64, errors must not grow
 * with the length: the rest carries its rounding error, and the peak moves only by more than 1, so
 * that the error of each rescaling fades. */
#include <math.h>

#include "_cpu/elementwise/elementwise.h"
#include "_cpu/kernels.h"
#include "_cpu/simd/compensated.h"

LOOP(exp_f64);
LOOP(log1p_f64);
LOOP(logaddexp_c128);

enum { BLOCK = 256, SHORTEST_ROW = 32 };

/* `*_advance` takes `count` adjacent elements. With a `step` of 0 they are of one line, and with 1
 * each is of the next. */
#define REAL(T)                                                                                    \
    INLINE void T##_advance(const stretch_t *stretch, const T *x, T *y, int64_t count,             \
                            int64_t line, int step, bool starts) {                                 \
        SCAN_STATE(f64 peaks[MOST_LINES], rests[MOST_LINES], errors[MOST_LINES];);                 \
        const bool is_double = sizeof(T) == sizeof(f64);                                           \
        f64 *peak = state->peaks + line, *rest = state->rests + line;                              \
        f64 *error = state->errors + line, before[BLOCK], after[BLOCK], terms[BLOCK];              \
        if (starts) EACH(i, step ? count : 1) peak[i] = -INFINITY, rest[i] = error[i] = 0;         \
        for (int64_t i = 0; i < count; i++) {                                                      \
            before[i] = peak[i * step];                                                            \
            after[i] = peak[i * step] = x[i] - is_double > before[i] ? x[i] : before[i];           \
        }                                                                                          \
        EACH(i, count) {                                                                           \
            f64 rise = x[i] == before[i] ? 0 : x[i] - before[i];                                   \
            terms[i] = after[i] > before[i] ? -rise : rise;                                        \
        }                                                                                          \
        KERNEL(exp_f64)(terms, (const void *[]){terms}, count);                                    \
        for (int64_t i = 0, at = 0; i < count; i++, at += step) {                                  \
            f64 scale = after[i] > before[i] ? terms[i] : 1;                                       \
            rest[at] *= scale;                                                                     \
            if (is_double) {                                                                       \
                error[at] *= scale;                                                                \
                add_compensated(&rest[at], &error[at], terms[i]);                                  \
                terms[i] = rest[at] + error[at];                                                   \
            } else {                                                                               \
                terms[i] = rest[at] += terms[i];                                                   \
            }                                                                                      \
        }                                                                                          \
        KERNEL(log1p_f64)(terms, (const void *[]){terms}, count);                                  \
        EACH(i, count) y[i] = (T)(after[i] + terms[i]);                                            \
    }
FOR_FLOATS(REAL)

#define COMPLEX(T)                                                                                 \
    INLINE void T##_advance(const stretch_t *stretch, const T *x, T *y, int64_t count,             \
                            int64_t line, int step, bool starts) {                                 \
        SCAN_STATE(c128 totals[MOST_LINES];);                                                      \
        for (int64_t i = 0; i < count; i++) {                                                      \
            c128 *total = &state->totals[line + i * step], term = x[i];                            \
            if (starts && (step || i == 0)) *total = term;                                         \
            else KERNEL(logaddexp_c128)(total, (const void *[]){&term, total}, 1);                 \
            y[i] = (T)*total;                                                                      \
        }                                                                                          \
    }
FOR_COMPLEX(COMPLEX)

#define PASSES(T)                                                                                  \
    static void T##_rows(const stretch_t *s) {                                                     \
        for (int64_t line = 0; line < s->lines; line++)                                            \
            for (int64_t j = 0; j < s->length; j += BLOCK)                                         \
                T##_advance(s, ROW(T, s->in, line) + j, ROW(T, s->out, line) + j,                  \
                            s->length - j < BLOCK ? s->length - j : BLOCK, line, 0,                \
                            s->first + j == 0);                                                    \
    }                                                                                              \
    static void T##_columns(const stretch_t *s) {                                                  \
        for (int64_t j = 0; j < s->length; j++)                                                    \
            for (int64_t line = 0; line < s->lines; line += BLOCK)                                 \
                T##_advance(s, ROW(T, s->in, j) + line, ROW(T, s->out, j) + line,                  \
                            s->lines - line < BLOCK ? s->lines - line : BLOCK, line, 1,            \
                            s->first + j == 0);                                                    \
    }                                                                                              \
    const scan_t KERNEL(logcumsumexp_##T) = {1, SHORTEST_ROW, {T##_rows}, {T##_columns}};
FOR_FLOATS(PASSES)
FOR_COMPLEX(PASSES)
