/* Complex numbers from their parts, and the complex forms of the ops that round only a little. */
#include <tgmath.h>

#include "_cpu/simd/complex_product.h"
#include "blocks.h"

#define REAL(T) UNARY(conj, T, x)
UNARY(conj, b8, x != 0)
FOR_UNSIGNED(REAL)
FOR_FLOATS(REAL)

/* As words, so that the parts need no sorting out: the last bit of a number is the sign to flip. */
typedef u64 word_t __attribute__((aligned(_Alignof(c64))));

LOOP(conj_c64) {
    const word_t *words = in[0];
    EACH(i, count) ((word_t *)out)[i] = words[i] ^ (u64)1 << 63;
}

LOOP(conj_c128) {
    const word_t *words = in[0];
    EACH(i, 2 * count) ((word_t *)out)[i] = words[i] ^ (u64)i << 63;
}

INLINE c128 reciprocal(c128 z) {
    f64 square = squared_modulus(z);
    return is_moderate(square) ? conj(z) / square : 1 / z;
}

#define COMPLEX(T, Real)                                                                           \
    LOOP(cos_##Real);                                                                              \
    LOOP(sin_##Real);                                                                              \
    LOOP(polar_##Real) {                                                                           \
        EACH_BLOCK(first, length, count) {                                                         \
            const Real *sizes = (const Real *)in[0] + first;                                       \
            const void *angles = (const Real *)in[1] + first;                                      \
            Real cosines[BLOCK], sines[BLOCK];                                                     \
            T *z = (T *)out + first;                                                               \
            KERNEL(cos_##Real)(cosines, &angles, length);                                          \
            KERNEL(sin_##Real)(sines, &angles, length);                                            \
            EACH(i, length) z[i] = __builtin_complex(sizes[i] * cosines[i], sizes[i] * sines[i]);  \
        }                                                                                          \
    }                                                                                              \
    static T scaled_##T(T x, T power) {                                                            \
        Real turn = cimag(power) * (Real)M_LN2, size = exp2(creal(power));                         \
        return (turn == 0 ? x : product_##T(x, __builtin_complex(cos(turn), sin(turn)))) * size;   \
    }                                                                                              \
    BINARY_LOOP(complex_##Real, T, Real, Real, __builtin_complex(a, b))                            \
    UNARY(sgn, T, x == 0 ? 0 : (T)(x / modulus(x)))                                                \
    UNARY(square, T, product_##T(x, x))                                                            \
    UNARY(reciprocal, T, (T)reciprocal(x))                                                         \
    BINARY(ldexp, T, scaled_##T(a, b))
COMPLEX(c64, f32)
COMPLEX(c128, f64)
