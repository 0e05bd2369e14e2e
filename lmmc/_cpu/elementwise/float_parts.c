/* Ops on a float's sign, exponent and last place. */
#include <tgmath.h>

#include "blocks.h"

/* Floats of one sign are ordered as their bits are, so a neighbour is one more or one less. */
#define NEXTAFTER(name, Bits, INFINITE)                                                            \
    INLINE Bits next_##name(Bits a, Bits b) {                                                      \
        const Bits sign = (Bits)((u64)1 << (8 * sizeof a - 1));                                    \
        Bits from = a & ~sign, to = b & ~sign;                                                     \
        Bits stepped = (((a ^ b) < 0) | (to < from)) ? a - 1 : a + 1;                              \
        stepped = from == 0 ? (b & sign) | 1 : stepped;                                            \
        stepped = ((a == b) | ((from | to) == 0)) ? b : stepped;                                   \
        return ((from > INFINITE) | (to > INFINITE)) ? (Bits)~sign : stepped;                      \
    }                                                                                              \
    BINARY_LOOP(nextafter_##name, Bits, Bits, Bits, next_##name(a, b))
NEXTAFTER(f16, i16, 0x7c00)
NEXTAFTER(bf16, i16, 0x7f80)
NEXTAFTER(f32, i32, 0x7f800000)
NEXTAFTER(f64, i64, 0x7ff0000000000000)

enum { SUBNORMAL_SHIFT = 64 };

#define PARTS(T, Bits, FRACTION_BITS, BIAS)                                                        \
    typedef union {                                                                                \
        T value;                                                                                   \
        Bits bits;                                                                                 \
    } T##_bits;                                                                                    \
    /* For a whole n in the range of normal numbers. */                                            \
    INLINE T two_to_the_##T(T n) {                                                                 \
        return (T##_bits){.bits = (Bits)((i32)n + BIAS) << FRACTION_BITS}.value;                   \
    }                                                                                              \
    INLINE bool has_parts_##T(T x) { return x != 0 && fabs(x) < INFINITY; }                        \
    INLINE bool is_tiny_##T(T x) { return fabs(x) < two_to_the_##T(1 - BIAS); }                    \
    INLINE Bits normal_bits_##T(T x) {                                                             \
        return (T##_bits){is_tiny_##T(x) ? x * two_to_the_##T(SUBNORMAL_SHIFT) : x}.bits;          \
    }                                                                                              \
    INLINE T mantissa_##T(T x) {                                                                   \
        Bits sign_and_fraction = normal_bits_##T(x) & ~(T##_bits){INFINITY}.bits;                  \
        return (T##_bits){.bits = sign_and_fraction | (T##_bits){0.5}.bits}.value;                 \
    }                                                                                              \
    INLINE i32 exponent_##T(T x) {                                                                 \
        i32 biased = (i32)(normal_bits_##T(x) >> FRACTION_BITS) & (2 * BIAS + 1);                  \
        return biased - (BIAS - 1) - (is_tiny_##T(x) ? SUBNORMAL_SHIFT : 0);                       \
    }                                                                                              \
    UNARY(mantissa, T, has_parts_##T(x) ? mantissa_##T(x) : x)                                     \
    UNARY_TO(i32, exponent, T, has_parts_##T(x) ? exponent_##T(x) : 0)                             \
    BINARY(copysign, T, copysign(a, b))
PARTS(f32, i32, 23, 127)
PARTS(f64, i64, 52, 1023)

/* x 2^y is x 2^n exp((y - n) log 2), for the nearest whole n. 2^n may be out of range, so it comes
 * as three factors. The largest goes last, with the exponential, and only that product rounds. */
#define LDEXP(T, STEP)                                                                             \
    LOOP(exp_##T);                                                                                 \
    INLINE T step_toward_##T(T n) { return n > STEP ? STEP : n >= -STEP ? n : -STEP; }             \
    LOOP(ldexp_##T) {                                                                              \
        EACH_BLOCK(first, length, count) {                                                         \
            const T *x = (const T *)in[0] + first, *y = (const T *)in[1] + first;                  \
            T rest[BLOCK], *z = (T *)out + first;                                                  \
            EACH(i, length)                                                                        \
                rest[i] = fabs(y[i]) < INFINITY ? (y[i] - rint(y[i])) * (T)M_LN2 : y[i];           \
            KERNEL(exp_##T)(rest, (const void *[]){rest}, length);                                 \
            EACH(i, length) {                                                                      \
                T n = fabs(y[i]) < INFINITY ? rint(y[i]) : 0;                                      \
                T last = step_toward_##T(n), middle = step_toward_##T(n - last);                   \
                T early = two_to_the_##T(step_toward_##T(n - last - middle));                      \
                z[i] = x[i] * early * two_to_the_##T(middle) * (two_to_the_##T(last) * rest[i]);   \
            }                                                                                      \
        }                                                                                          \
    }
LDEXP(f32, 125)
LDEXP(f64, 1021)
