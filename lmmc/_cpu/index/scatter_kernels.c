/* The inner loops of scatters that accumulate, and of listing non-zero elements. */
#include "_cpu/elementwise/elementwise.h"
#include "_cpu/kernels.h"

/* `a` is the element that is there, and `b` the one that arrives. */
#define COMBINE(op, T, expression)                                                                 \
    INLINE T combined_##op##_##T(T a, T b) { return expression; }                                  \
    static void op##_##T(const pieces_t *pieces) {                                                 \
        const pieces_t p = *pieces;                                                                \
        const int64_t run = p.bytes / (int64_t)sizeof(T);                                          \
        if (run == 1) {                                                                            \
            _Pragma("GCC unroll 4") for (int64_t i = 0; i < p.count; i++) {                        \
                T *to = (T *)(p.base + p.offsets[i]);                                              \
                *to = combined_##op##_##T(*to, *(const T *)(p.even + i * p.step));                 \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (int64_t i = 0; i < p.count; i++) {                                                    \
            T *to = (T *)(p.base + p.offsets[i]);                                                  \
            const T *from = (const T *)(p.even + i * p.step);                                      \
            EACH(j, run) to[j] = combined_##op##_##T(to[j], from[j]);                              \
        }                                                                                          \
    }

#define RING(T) COMBINE(add, T, a + b) COMBINE(mul, T, a * b)
#define ORDERED(T) COMBINE(min, T, b < a ? b : a) COMBINE(max, T, b > a ? b : a)
#define ORDERED_WITH_NAN(T)                                                                        \
    COMBINE(min, T, b != b ? b : b < a ? b : a)                                                    \
    COMBINE(max, T, b != b ? b : b > a ? b : a)

COMBINE(add, b8, (a | b) != 0)
COMBINE(mul, b8, (a != 0) & (b != 0))
FOR_UNSIGNED(RING)
FOR_FLOATS(RING)
FOR_COMPLEX(RING)
FOR_INTEGERS(ORDERED)
FOR_FLOATS(ORDERED_WITH_NAN)

/* Adding this to a double rounds it to an integer, and leaves that integer in the low bits. */
#define WHOLE 0x1p52

typedef union {
    f64 real;
    int64_t bits;
} word_t;

/* All in doubles, which hold these numbers exactly, since integers have no vector division. */
static void split_positions(int64_t *positions, int64_t *remainders, int64_t count, int64_t size) {
    const int64_t zero = (word_t){WHOLE}.bits;
    const f64 divisor = (f64)size, reciprocal = 1 / divisor;
    for (int64_t i = 0; i < count; i++) {
        f64 position = (word_t){.bits = positions[i] + zero}.real - WHOLE;
        f64 quotient = position * reciprocal + WHOLE - WHOLE; /* right, or one too many */
        quotient -= quotient * divisor > position ? 1.0 : 0.0;
        positions[i] = (word_t){quotient + WHOLE}.bits - zero;
        remainders[i] = (word_t){position - quotient * divisor + WHOLE}.bits - zero;
    }
}

/* `sign` names the integer kernels that serve the signed dtypes. */
#define FOR_REALS(op, sign)                                                                        \
    [LMMC_INT8] = op##_##sign##8, [LMMC_INT16] = op##_##sign##16, [LMMC_INT32] = op##_##sign##32,  \
    [LMMC_INT64] = op##_##sign##64, [LMMC_UINT8] = op##_u8, [LMMC_UINT16] = op##_u16,              \
    [LMMC_UINT32] = op##_u32, [LMMC_UINT64] = op##_u64, [LMMC_FLOAT32] = op##_f32,                 \
    [LMMC_FLOAT64] = op##_f64
#define FOR_NUMBERS(op) FOR_REALS(op, u), [LMMC_COMPLEX64] = op##_c64, [LMMC_COMPLEX128] = op##_c128

const gatherer_t KERNEL(gatherer) = {
    .add = {[LMMC_BOOL] = add_b8, FOR_NUMBERS(add)},
    .mul = {[LMMC_BOOL] = mul_b8, FOR_NUMBERS(mul)},
    .min = {[LMMC_BOOL] = mul_b8, FOR_REALS(min, i)},
    .max = {[LMMC_BOOL] = add_b8, FOR_REALS(max, i)},
    .split_positions = split_positions,
};
