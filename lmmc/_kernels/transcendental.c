/* Elementwise loops over the functions in math/. */

/* Each function is one long chain of dependent steps, too long for the processor to overlap well
 * with the next. On x86, GCC interleaves independent chains only when asked to. Before version 12
 * this pragma could discard options given on the command line. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "loop.h"
#include "math/functions.h"

/* The last few elements go through the same code as the others, in a vector padded with ones,
 * which keep every function on its fast path. */
#define PADDED_LOAD(type)                                                                          \
    INLINE v##type load_padded_##type(const type *from, int64_t count) {                           \
        type lanes[LANES(type)];                                                                   \
        store_##type(lanes, splat_##type(1));                                                      \
        memcpy(lanes, from, count * sizeof(type));                                                 \
        return load_##type(lanes);                                                                 \
    }

PADDED_LOAD(f32)
PADDED_LOAD(f64)

/* Takes `batch` vectors at a time, all loaded before any is stored, as `out` may be the input. */
#define UNARY_LOOP(name, type, batch)                                                              \
    LOOP(name##_##type) {                                                                          \
        const type *x = in[0];                                                                     \
        type *y = out;                                                                             \
        enum { lanes = LANES(type) };                                                              \
        for (; count >= batch * lanes; count -= batch * lanes) {                                   \
            v##type results[batch];                                                                \
            UNROLLED for (int k = 0; k < batch; k++, x += lanes)                                   \
                results[k] = name##_##type(load_##type(x));                                        \
            UNROLLED for (int k = 0; k < batch; k++, y += lanes) store_##type(y, results[k]);      \
        }                                                                                          \
        for (; count >= lanes; count -= lanes, x += lanes, y += lanes)                             \
            store_##type(y, name##_##type(load_##type(x)));                                        \
        if (count == 0) return;                                                                    \
        v##type last = name##_##type(load_padded_##type(x, count));                                \
        memcpy(y, &last, count * sizeof(type));                                                    \
    }

#define UNARY_LOOPS(name, batch) UNARY_LOOP(name, f32, batch) UNARY_LOOP(name, f64, batch)

/* These branch, and nothing is interleaved across a branch. */
UNARY_LOOPS(exp, 1)
UNARY_LOOPS(log, 1)
UNARY_LOOPS(sin, 1)
UNARY_LOOPS(cos, 1)

UNARY_LOOPS(tanh, 4)
UNARY_LOOPS(erf, 4)
UNARY_LOOPS(sigmoid, 4)
UNARY_LOOPS(gelu, 4)
UNARY_LOOPS(gelu_tanh, 4)
UNARY_LOOPS(silu, 4)

LOOP(pow_f32) {
    const f32 *x = in[0], *y = in[1];
    f32 *z = out;
    int64_t i = 0;
    for (; i <= count - LANES(f32); i += LANES(f32))
        store_f32(z + i, pow_f32(load_f32(x + i), load_f32(y + i)));
    if (i == count) return;
    vf32 last = pow_f32(load_padded_f32(x + i, count - i), load_padded_f32(y + i, count - i));
    memcpy(z + i, &last, (count - i) * sizeof(f32));
}

/* No wider vector type can hold y log(x) to the precision that float64 needs. */
LOOP(pow_f64) {
    const f64 *x = in[0], *y = in[1];
    f64 *z = out;
    for (int64_t i = 0; i < count; i++) z[i] = pow(x[i], y[i]);
}
