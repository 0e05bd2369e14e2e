/* Loops from one expression per op, which the compiler vectorises for each instruction set. */
#ifndef LMMC_CPU_ELEMENTWISE_H
#define LMMC_CPU_ELEMENTWISE_H

#include "_cpu/simd/naming.h"

/* Tells the compiler that iterations are independent, so it needs no overlap checks. */
#define EACH(i, count) _Pragma("omp simd") for (int64_t i = 0; i < (count); i++)
#if defined(__clang__) /* which warns of each such loop that has no vector form */
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define UNARY_TO(Out, op, T, expression)                                                           \
    LOOP(op##_##T) {                                                                               \
        const T *xs = in[0];                                                                       \
        EACH(i, count) {                                                                           \
            T x = xs[i];                                                                           \
            ((Out *)out)[i] = (expression);                                                        \
        }                                                                                          \
    }

#define BINARY_LOOP(name, Out, A, B, expression)                                                   \
    LOOP(name) {                                                                                   \
        const A *as = in[0];                                                                       \
        const B *bs = in[1];                                                                       \
        EACH(i, count) {                                                                           \
            A a = as[i];                                                                           \
            B b = bs[i];                                                                           \
            ((Out *)out)[i] = (expression);                                                        \
        }                                                                                          \
    }

#define TERNARY_LOOP(name, A, T, expression)                                                       \
    LOOP(name) {                                                                                   \
        const A *as = in[0];                                                                       \
        const T *bs = in[1], *cs = in[2];                                                          \
        EACH(i, count) {                                                                           \
            A a = as[i];                                                                           \
            T b = bs[i], c = cs[i];                                                                \
            ((T *)out)[i] = (expression);                                                          \
        }                                                                                          \
    }

#define QUATERNARY_LOOP(name, Out, A, B, C, expression)                                            \
    LOOP(name) {                                                                                   \
        const A *as = in[0];                                                                       \
        const B *bs = in[1];                                                                       \
        const C *cs = in[2], *ds = in[3];                                                          \
        EACH(i, count) {                                                                           \
            A a = as[i];                                                                           \
            B b = bs[i];                                                                           \
            C c = cs[i], d = ds[i];                                                                \
            ((Out *)out)[i] = (expression);                                                        \
        }                                                                                          \
    }

#define UNARY(op, T, expression) UNARY_TO(T, op, T, expression)
#define BINARY(op, T, expression) BINARY_LOOP(op##_##T, T, T, T, expression)
#define TERNARY(op, T, expression) TERNARY_LOOP(op##_##T, T, T, expression)
#define QUATERNARY(op, T, expression) QUATERNARY_LOOP(op##_##T, T, T, T, T, expression)

#define FOR_SIGNED(define) define(i8) define(i16) define(i32) define(i64)
#define FOR_UNSIGNED(define) define(u8) define(u16) define(u32) define(u64)
#define FOR_INTEGERS(define) FOR_SIGNED(define) FOR_UNSIGNED(define)
#define FOR_FLOATS(define) define(f32) define(f64)
#define FOR_COMPLEX(define) define(c64) define(c128)

#endif
