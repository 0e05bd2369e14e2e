/* Elementwise ops in which an operand is a weight. A weight of zero hides even NaN or infinity.
 *
 * Those of several steps may overflow on the way, so a result that is not finite is worked out
 * again in a type of wider range. */
#include <tgmath.h>

#include "_cpu/simd/complex_product.h"
#include "light_ops.h"

TERNARY(add_scaled, b8, (a != 0) | ((b != 0) & (c != 0)))

#define INTEGER(T)                                                                                 \
    TERNARY(add_scaled, T, a + c * b)                                                              \
    TERNARY(sub_scaled, T, a - c * b)                                                              \
    QUATERNARY(addcmul, T, a + d * b * c)
FOR_UNSIGNED(INTEGER)

#define CAREFUL(op, T, Wide, expression)                                                           \
    static __attribute__((noinline)) T careful_##op##_##T(Wide a, Wide b, Wide c,                  \
                                                          __attribute__((unused)) Wide d) {        \
        return (T)(expression);                                                                    \
    }

#define CAREFUL_FORMS(T, Wide)                                                                     \
    CAREFUL(add_scaled, T, Wide, c == 0 ? a : a + c * b)                                           \
    CAREFUL(sub_scaled, T, Wide, c == 0 ? a : a - c * b)                                           \
    CAREFUL(addcmul, T, Wide, d == 0 ? a : a + d * b * c)                                          \
    CAREFUL(addcdiv, T, Wide, d == 0 ? a : a + d * b / c)                                          \
    INLINE Wide wide_lerp_##T(Wide from, Wide to, Wide weight) {                                   \
        Wide y = fabs(weight) < 0.5 ? from + weight * (to - from) : to + (weight - 1) * (to - from);\
        return y == y ? y : (1 - weight) * from + weight * to; /* an end may be infinite */        \
    }                                                                                              \
    CAREFUL(lerp, T, Wide, c == 0 ? a : c == 1 ? b : wide_lerp_##T(a, b, c))
CAREFUL_FORMS(f32, f64)
CAREFUL_FORMS(f64, long double)
CAREFUL_FORMS(c64, c128)
CAREFUL_FORMS(c128, long double _Complex)

#define REAL_OP(op, T, arity, streams, expression)                                                 \
    INLINE v##T quick_##op##_##T(v##T a, v##T b, v##T c, __attribute__((unused)) v##T d) {         \
        return (expression);                                                                       \
    }                                                                                              \
    INLINE v##T exact_##op##_##T(v##T a, v##T b, v##T c, v##T d) {                                 \
        v##T y = quick_##op##_##T(a, b, c, d);                                                     \
        if (any_lane(y * 0 != 0))                                                                  \
            for (int j = 0; j < LANES(T); j++)                                                     \
                if (!isfinite(y[j])) y[j] = careful_##op##_##T(a[j], b[j], c[j], d[j]);            \
        return y;                                                                                  \
    }                                                                                              \
    REAL_LOOP(op##_##T, false, op, T, arity, streams)
#define REAL_LOOP(name, has_one_c, op, T, arity, streams)                                          \
    STREAMING_LOOP(name, has_one_c, T, arity, streams, quick_##op##_##T(a, b, c, d) * 0,           \
                   quick_##op##_##T(a, b, c, d), exact_##op##_##T(a, b, c, d))

#define REAL(T)                                                                                    \
    /* From the nearer end, so that weights of 0 and 1 give the ends themselves. */                \
    INLINE v##T lerp_##T(v##T from, v##T to, v##T weight) {                                        \
        __auto_type is_near = weight * weight < (T)0.25;                                           \
        weight -= select_##T(is_near, splat_##T(0), splat_##T(1));                                 \
        return select_##T(is_near, from, to) + weight * (to - from);                               \
    }                                                                                              \
    REAL_OP(add_scaled, T, 3, 2, a + c * b)                                                        \
    REAL_OP(sub_scaled, T, 3, 2, a - c * b)                                                        \
    REAL_OP(addcmul, T, 4, 2, a + d * b * c)                                                       \
    REAL_OP(addcdiv, T, 4, 2, a + d * b / c)                                                       \
    REAL_OP(lerp, T, 3, 2, lerp_##T(a, b, c))                                                      \
    REAL_LOOP(add_scaled_by_one_##T, true, add_scaled, T, 3, 2)                                    \
    REAL_LOOP(lerp_by_one_##T, true, lerp, T, 3, 2)                                                \
    BINARY(mul_or_zero, T, a == 0 ? 0 : a * b)                                                     \
    BINARY(div_or_zero, T, a == 0 ? 0 : a / b)
FOR_FLOATS(REAL)

#define COMPLEX_OP(op, T, arity, expression)                                                       \
    LOOP(op##_##T) {                                                                               \
        const T *as = in[0], *bs = in[1], *cs = in[2], *ds = in[3 % arity];                        \
        for (int64_t i = 0; i < count; i++) {                                                      \
            T a = as[i], b = bs[i], c = cs[i], d = ds[i], y = (expression);                        \
            bool is_finite = isfinite(creal(y)) && isfinite(cimag(y));                             \
            ((T *)out)[i] = is_finite ? y : careful_##op##_##T(a, b, c, d);                        \
        }                                                                                          \
    }

#define COMPLEX(T)                                                                                 \
    INLINE T lerp_##T(T from, T to, T weight) {                                                    \
        bool is_near = creal(weight) * creal(weight) + cimag(weight) * cimag(weight) < 0.25f;      \
        return (is_near ? from : to) + product_##T(is_near ? weight : weight - 1, to - from);      \
    }                                                                                              \
    COMPLEX_OP(add_scaled, T, 3, a + product_##T(c, b))                                            \
    COMPLEX_OP(sub_scaled, T, 3, a - product_##T(c, b))                                            \
    COMPLEX_OP(addcmul, T, 4, a + product_##T(product_##T(d, b), c))                               \
    COMPLEX_OP(addcdiv, T, 4, a + product_##T(d, b) / c)                                           \
    COMPLEX_OP(lerp, T, 3, lerp_##T(a, b, c))                                                      \
    BINARY(mul_or_zero, T, a == 0 ? 0 : product_##T(a, b))                                         \
    BINARY(div_or_zero, T, a == 0 ? 0 : a / b)
FOR_COMPLEX(COMPLEX)
