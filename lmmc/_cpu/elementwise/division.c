/* Whole quotients and remainders. All are exact, and integers wrap and never trap.
 *
 * Vector units divide only floats, and have no remainder, so both come of a float quotient
 * wherever that is short enough to be exact. */
#include <tgmath.h>

#include "blocks.h"

/* Defines a loop that runs `prepare` on each block, and then `expression` on its elements. */
#define BY_BLOCKS(op, T, prepare, expression)                                                      \
    LOOP(op##_##T) {                                                                               \
        EACH_BLOCK(first, length, count) {                                                         \
            const T *as = (const T *)in[0] + first, *bs = (const T *)in[1] + first;                \
            T prepared[BLOCK];                                                                     \
            prepare(prepared, as, bs, length);                                                     \
            EACH(i, length) {                                                                      \
                __attribute__((unused)) T a = as[i], b = bs[i], found = prepared[i];               \
                ((T *)out)[first + i] = (expression);                                              \
            }                                                                                      \
        }                                                                                          \
    }

/* The engine refuses zero divisors beforehand, so that guard only covers a racing writer. The
 * least integer over -1 would overflow. */
#define IS_MINUS_ONE(T, b) ((T)-1 < 1 && (b) == (T)-1)
#define QUOTIENT(T, Via)                                                                           \
    INLINE T quotient_##T(T a, T b) {                                                              \
        T divisor = ((b == 0) | IS_MINUS_ONE(T, b)) ? 1 : b;                                       \
        return (T)((Via)(IS_MINUS_ONE(T, b) ? (T)-a : a) / (Via)divisor);                          \
    }

/* `Real` holds every T with a digit to spare, so no quotient rounds up to a whole number. */
#define NARROW(T, Real)                                                                            \
    QUOTIENT(T, Real)                                                                              \
    static void quotients_##T(T *quotients, const T *a, const T *b, int64_t count) {               \
        EACH(i, count) quotients[i] = quotient_##T(a[i], b[i]);                                    \
    }
NARROW(i8, f32)
NARROW(u8, f32)
NARROW(i16, f32)
NARROW(u16, f32)
NARROW(i32, f64)
NARROW(u32, f64)

/* Most wide integers hold narrow values. */
#define WIDE(T, offset)                                                                            \
    QUOTIENT(T, T)                                                                                 \
    static void quotients_##T(T *quotients, const T *a, const T *b, int64_t count) {               \
        u64 bits = 0;                                                                              \
        for (int64_t i = 0; i < count; i++) bits |= (u64)(a[i] + offset) | (u64)(b[i] + offset);   \
        if (bits >> 31) EACH(i, count) quotients[i] = quotient_##T(a[i], b[i]);                    \
        else EACH(i, count) quotients[i] = (T)quotient_i32((i32)a[i], (i32)b[i]);                  \
    }
WIDE(i64, (1 << 30))
WIDE(u64, 0)

#define TRUNCATING(T)                                                                              \
    BY_BLOCKS(trunc_divide, T, quotients_##T, found)                                               \
    BY_BLOCKS(fmod, T, quotients_##T, a - found * b)
FOR_INTEGERS(TRUNCATING)

#define UNSIGNED(T)                                                                                \
    LOOP(floor_divide_##T) { KERNEL(trunc_divide_##T)(out, in, count); }                           \
    LOOP(remainder_##T) { KERNEL(fmod_##T)(out, in, count); }
FOR_UNSIGNED(UNSIGNED)

#define SIGNED(T)                                                                                  \
    /* All ones where truncation, which left `rest`, rounded up. */                                \
    INLINE T rounded_up_##T(T rest, T b) { return -(T)((rest != 0) & ((T)(rest ^ b) < 0)); }       \
    INLINE T floored_rest_##T(T rest, T b) { return rest + (rounded_up_##T(rest, b) & b); }        \
    BY_BLOCKS(floor_divide, T, quotients_##T, found + rounded_up_##T(a - found * b, b))            \
    BY_BLOCKS(remainder, T, quotients_##T, floored_rest_##T(a - found * b, b))
FOR_SIGNED(SIGNED)

#define FLOAT(T, ALL_WHOLE)                                                                        \
    /* fmod, or NaN if that is out of reach. Below `ALL_WHOLE` the quotient is right or one too    \
     * great, and either way a fused step leaves a rest that needs no rounding. */                 \
    INLINE T quick_rest_##T(T a, T b) {                                                            \
        T quotient = trunc(fabs(a / b)), rest = fma(-quotient, fabs(b), fabs(a));                  \
        rest += rest < 0 ? fabs(b) : 0;                                                            \
        return quotient < ALL_WHOLE ? copysign(rest, a) : NAN;                                     \
    }                                                                                              \
    static void rests_##T(T *rests, const T *a, const T *b, int64_t count) {                       \
        AS_WIDE_AS(T) missed = 0;                                                                  \
        for (int64_t i = 0; i < count; i++) {                                                      \
            rests[i] = HAS_FMA ? quick_rest_##T(a[i], b[i]) : NAN;                                 \
            missed += rests[i] != rests[i];                                                        \
        }                                                                                          \
        for (int64_t i = 0; missed && i < count; i++)                                              \
            if (rests[i] != rests[i]) rests[i] = fmod(a[i], b[i]);                                 \
    }                                                                                              \
    /* Floored division as Python defines it, worked from the exact remainder. */                  \
    INLINE bool rounded_up_##T(T rest, T b) { return rest * copysign((T)1, b) < 0; }               \
    INLINE T floored_rest_##T(T rest, T b) {                                                       \
        return copysign(rest + (rounded_up_##T(rest, b) ? b : 0), b);                              \
    }                                                                                              \
    INLINE T floored_quotient_##T(T a, T b, T rest) {                                              \
        T ratio = a / b, quotient = (a - rest) / b - (rounded_up_##T(rest, b) ? (T)1 : 0);         \
        T whole = floor(quotient); /* the division may have landed beside an integer */            \
        whole += quotient - whole > (T)0.5 ? (T)1 : 0;                                             \
        return copysign(b == 0 ? ratio : whole, ratio);                                            \
    }                                                                                              \
    BINARY(trunc_divide, T, trunc(a / b))                                                          \
    BY_BLOCKS(fmod, T, rests_##T, found)                                                           \
    BY_BLOCKS(floor_divide, T, rests_##T, floored_quotient_##T(a, b, found))                       \
    BY_BLOCKS(remainder, T, rests_##T, floored_rest_##T(found, b))
FLOAT(f32, 0x1p24f)
FLOAT(f64, 0x1p53)
