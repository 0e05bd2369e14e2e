/* Loops of the activations that are a few steps over other functions. */
#include "_cpu/simd/math/loops.h"

#include "_cpu/simd/runs.h"

/* `result` is an expression in the vector x and those of the later inputs, given by OPERAND. */
#define OPERAND(T, position) get_##T((const T *)inputs[position] + i, count, splat_##T(1))
#define ACTIVATION(name, T, arity, result)                                                         \
    void KERNEL(name##_##T)(void *out, const void *const *in, int64_t length) {                    \
        const void *inputs[arity];                                                                 \
        memcpy(inputs, in, sizeof inputs);                                                         \
        EACH_VECTOR(T, 0, length, {                                                                \
            v##T x = OPERAND(T, 0);                                                                \
            put_##T((T *)out + i, count, result);                                                  \
        });                                                                                        \
    }

#define THRESHOLD(T) TERNARY(threshold, T, a <= b ? c : a)

#define ACTIVATIONS(T)                                                                             \
    INLINE v##T elu_##T(v##T x, v##T alpha, v##T scale, v##T rate) {                               \
        return select_##T(x > 0, x, alpha * expm1_##T(x * rate)) * scale;                          \
    }                                                                                              \
    INLINE v##T softplus_##T(v##T x, v##T beta, v##T threshold) {                                  \
        v##T t = x * beta, soft = at_least_##T(t, 0) + log1p_##T(exp_##T(-magnitude_##T(t)));      \
        return select_##T(t > threshold, x, soft / beta);                                          \
    }                                                                                              \
    /* tanh(log(1 + e)) = n / (n + 2), with n = e (e + 2). It rounds to 1 before x is 20. */       \
    INLINE v##T mish_##T(v##T x) {                                                                 \
        v##T e = exp_##T(at_most_##T(x, 20)), n = e * (e + 2);                                     \
        return at_least_##T(x, -1000) * (n / (n + 2));                                             \
    }                                                                                              \
    INLINE v##T softsign_##T(v##T x) {                                                             \
        x = at_least_##T(at_most_##T(x, 0x1p60f), -0x1p60f);                                       \
        return x / (1 + magnitude_##T(x));                                                         \
    }                                                                                              \
    /* Near zero the difference cancels. There tanh(x) = x / (1 + p / q), by Lambert's fraction. */\
    INLINE v##T tanhshrink_##T(v##T x) {                                                           \
        v##T p = splat_##T(0), q = splat_##T(1);                                                   \
        UNROLLED for (int odd = sizeof(T) == 4 ? 11 : 19; odd > 1; odd -= 2) {                     \
            v##T below = q * (T)odd + p;                                                           \
            p = x * x * q, q = below;                                                              \
        }                                                                                          \
        return select_##T(magnitude_##T(x) < 1, x * (p / (p + q)), x - tanh_##T(x));               \
    }                                                                                              \
    INLINE v##T ramp_##T(v##T x) { return at_most_##T(at_least_##T(x + 3, 0), 6) / 6; }            \
    ACTIVATION(elu, T, 4, elu_##T(x, OPERAND(T, 1), OPERAND(T, 2), OPERAND(T, 3)))                 \
    ACTIVATION(softplus, T, 3, softplus_##T(x, OPERAND(T, 1), OPERAND(T, 2)))                      \
    ACTIVATION(mish, T, 1, mish_##T(x))                                                            \
    ACTIVATION(softsign, T, 1, softsign_##T(x))                                                    \
    ACTIVATION(tanhshrink, T, 1, tanhshrink_##T(x))                                                \
    ACTIVATION(hardsigmoid, T, 1, ramp_##T(x))                                                     \
    ACTIVATION(hardswish, T, 1, at_least_##T(x, -3) * ramp_##T(x))                                 \
    ACTIVATION(glu, T, 2, x * sigmoid_##T(OPERAND(T, 1)))                                          \
    BINARY(softshrink, T, a > b ? a - b : a < -b ? a + b : a * 0)                                  \
    THRESHOLD(T)

FOR_FLOATS(ACTIVATIONS)
FOR_INTEGERS(THRESHOLD)
