/* Elementwise loops over the functions of functions.h. A source includes this first. */
#ifndef LMMC_CPU_SIMD_MATH_LOOPS_H
#define LMMC_CPU_SIMD_MATH_LOOPS_H

/* Each function is one long chain of dependent steps, too long for the processor to overlap well
 * with the next. On x86, GCC interleaves independent chains only when asked to. Before version 12
 * this pragma could discard options given on the command line. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "functions.h"

/* Defines run_f32 or run_f64, which applies a loop over whole vectors to any number of elements.
 * The last few go through the same code as the others, in a vector padded with halves, which keep
 * nearly every function on its fast path. A unary loop ignores `b`. */
#define DEFINE_RUN(type)                                                                           \
    static __attribute__((noinline, unused)) void run_##type(                                      \
        void whole(type *, const type *, const type *, int64_t), type *out, const type *a,         \
        const type *b, int64_t count) {                                                            \
        int64_t rest = count % LANES(type), done = count - rest;                                   \
        if (rest == 0) {                                                                           \
            whole(out, a, b, count);                                                               \
            return;                                                                                \
        }                                                                                          \
        type last[2][LANES(type)];                                                                 \
        for (int i = 0; i < LANES(type); i++) {                                                    \
            last[0][i] = i < rest ? a[done + i] : (type)0.5;                                       \
            last[1][i] = i < rest ? b[done + i] : (type)0.5;                                       \
        }                                                                                          \
        whole(out, a, b, done);                                                                    \
        whole(last[0], last[0], last[1], LANES(type));                                             \
        memcpy(out + done, last[0], rest * sizeof(type));                                          \
    }

DEFINE_RUN(f32)
DEFINE_RUN(f64)

/* `result` is an expression in the vectors x and y. Takes `batch` vectors at a time, all loaded
 * before any is stored, as `out` may be an input. Nothing is interleaved across a branch, so a
 * function with one gains nothing from a batch. */
#define VECTOR_LOOP(name, type, arity, batch, result)                                              \
    INLINE v##type name##_at_##type(const type *a, const type *b, int64_t i) {                     \
        __attribute__((unused)) v##type x = load_##type(a + i), y = load_##type(b + i);            \
        return result;                                                                             \
    }                                                                                              \
    static void name##_whole_##type(type *out, const type *a, const type *b, int64_t count) {      \
        enum { lanes = LANES(type) };                                                              \
        int64_t i = 0;                                                                             \
        for (; batch > 1 && i + batch * lanes <= count; i += batch * lanes) {                      \
            v##type results[batch];                                                                \
            UNROLLED for (int k = 0; k < batch; k++)                                               \
                results[k] = name##_at_##type(a, b, i + k * lanes);                                \
            UNROLLED for (int k = 0; k < batch; k++) store_##type(out + i + k * lanes, results[k]);\
        }                                                                                          \
        for (; i < count; i += lanes) store_##type(out + i, name##_at_##type(a, b, i));            \
    }                                                                                              \
    LOOP(name##_##type) { run_##type(name##_whole_##type, out, in[0], in[arity - 1], count); }

#define UNARY_LOOPS(name, batch)                                                                   \
    VECTOR_LOOP(name, f32, 1, batch, name##_f32(x))                                                \
    VECTOR_LOOP(name, f64, 1, batch, name##_f64(x))

#define BINARY_LOOPS(name, batch)                                                                  \
    VECTOR_LOOP(name, f32, 2, batch, name##_f32(x, y))                                             \
    VECTOR_LOOP(name, f64, 2, batch, name##_f64(x, y))

#endif
