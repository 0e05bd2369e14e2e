/* Elementwise loops over the functions in math/. */
#include "loop.h"
#include "math/functions.h"

/* The last few elements go through the same code as the others, in a vector padded with ones,
 * which keep every function on its fast path. */
#define PARTIAL_LOAD(type)                                                                       \
    INLINE v##type load_padded_##type(const type *from, int64_t count) {                         \
        type lanes[LANES(type)];                                                                 \
        store_##type(lanes, splat_##type(1));                                                    \
        memcpy(lanes, from, count * sizeof(type));                                               \
        return load_##type(lanes);                                                               \
    }

PARTIAL_LOAD(f32)
PARTIAL_LOAD(f64)

#define UNARY_LOOP(name, type)                                                                   \
    LOOP(name##_##type) {                                                                        \
        const type *x = in[0];                                                                   \
        type *y = out;                                                                           \
        int64_t i = 0;                                                                           \
        for (; i <= count - LANES(type); i += LANES(type))                                       \
            store_##type(y + i, name##_##type(load_##type(x + i)));                              \
        if (i == count) return;                                                                  \
        v##type last = name##_##type(load_padded_##type(x + i, count - i));                      \
        memcpy(y + i, &last, (count - i) * sizeof(type));                                        \
    }

#define UNARY_LOOPS(name) UNARY_LOOP(name, f32) UNARY_LOOP(name, f64)

UNARY_LOOPS(exp)
UNARY_LOOPS(log)
UNARY_LOOPS(sin)
UNARY_LOOPS(cos)
UNARY_LOOPS(tanh)
UNARY_LOOPS(erf)
UNARY_LOOPS(sigmoid)
UNARY_LOOPS(gelu)
UNARY_LOOPS(gelu_tanh)
UNARY_LOOPS(silu)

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
