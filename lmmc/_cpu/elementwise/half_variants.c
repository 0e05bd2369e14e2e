/* The lightest ops on the half types, converting in registers. Staged, the conversions would take
 * three times as long as the op, and none of it would overlap with the wait for memory. */
#include <math.h>

#include "_cpu/kernels.h"
#include "_cpu/simd/half.h"
#include "light_ops.h"

enum { STEP = LANES(u16) }; /* two vectors of float32 */
enum { BOTH = 0, A = 1, B = 2 }; /* which input is one float32 */

INLINE void store_pair_bfloat16(u16 *to, vf32 low, vf32 high) {
    store_u16(to, narrow_pair_to_bfloat16(low, high));
}

#if HAS_FLOAT16_VECTORS
INLINE void store_pair_float16(u16 *to, vf32 low, vf32 high) {
    store_float16(to, low), store_float16(to + LANES(f32), high);
}
#define FOR_HALVES(define, ...) define(float16, __VA_ARGS__) define(bfloat16, __VA_ARGS__)
#else
#define FOR_HALVES(define, ...) define(bfloat16, __VA_ARGS__)
#endif

INLINE vf32 root(vf32 x) {
    UNROLLED for (int j = 0; j < LANES(f32); j++) x[j] = sqrtf(x[j]);
    return x;
}

/* The last few elements go through the same code as the others, from padded copies. */
#define HALF_LOOP(H, op, arity, shared, expression)                                                \
    INLINE void op##_##H##_##shared##_step(u16 *out, const u16 *as, const u16 *bs, vf32 value) {   \
        vf32 results[2];                                                                           \
        UNROLLED for (int k = 0; k < 2; k++) {                                                     \
            vf32 a = shared == A ? value : load_##H(as + k * LANES(f32));                          \
            vf32 b __attribute__((unused)) = shared == B ? value : load_##H(bs + k * LANES(f32));  \
            results[k] = (expression);                                                             \
        }                                                                                          \
        store_pair_##H(out, results[0], results[1]);                                               \
    }                                                                                              \
    static void op##_##H##_##shared(void *out, const void *const *in, int64_t count) {             \
        const u16 *as = in[shared == A], *bs = in[shared == B ? 0 : arity - 1];                    \
        vf32 value = splat_f32(shared == BOTH ? 0 : *(const f32 *)in[shared == B]);                \
        int64_t i = 0;                                                                             \
        _Pragma("GCC unroll 2") for (; i + STEP <= count; i += STEP)                               \
            op##_##H##_##shared##_step((u16 *)out + i, as + i, bs + i, value);                     \
        if (i == count) return;                                                                    \
        u16 last[2][STEP] = {{0}};                                                                 \
        size_t bytes = (size_t)(count - i) * sizeof(u16);                                          \
        memcpy(last[0], as + i, bytes), memcpy(last[1], bs + i, bytes);                            \
        op##_##H##_##shared##_step(last[0], last[0], last[1], value);                              \
        memcpy((u16 *)out + i, last[0], bytes);                                                    \
    }

#define ARITHMETIC(X, H, OP, op, expression)                                                       \
    X(H, OP, op, 2, BOTH, expression) X(H, OP, op, 2, A, expression) X(H, OP, op, 2, B, expression)

#define EACH_LOOP(H, X)                                                                            \
    ARITHMETIC(X, H, ADD, add, a + b)                                                              \
    ARITHMETIC(X, H, SUB, sub, a - b)                                                              \
    ARITHMETIC(X, H, MUL, mul, a * b)                                                              \
    ARITHMETIC(X, H, DIV, div, a / b)                                                              \
    ARITHMETIC(X, H, MAXIMUM, maximum, select_f32(a == a, if_greater_f32(a, b), a))                \
    ARITHMETIC(X, H, MINIMUM, minimum, select_f32(a == a, if_less_f32(a, b), a))                   \
    X(H, RELU, relu, 1, BOTH, if_greater_f32((vf32){0}, a))                                        \
    X(H, SQUARE, square, 1, BOTH, a * a)                                                           \
    X(H, SQRT, sqrt, 1, BOTH, root(a))

#define DEFINE(H, OP, op, arity, shared, expression) HALF_LOOP(H, op, arity, shared, expression)
FOR_HALVES(EACH_LOOP, DEFINE)

/* Both types have their sign in the same place. */
UNARY(neg_half, u16, x ^ 0x8000)
UNARY(abs_half, u16, x & 0x7fff)

enum { IS_float16, IS_bfloat16 };
#define LIST(H, OP, op, arity, shared, expression)                                                 \
    [LMMC_OP_##OP][IS_##H][shared] = op##_##H##_##shared,
static const loop_t LOOPS[OP_COUNT][2][3] = {FOR_HALVES(EACH_LOOP, LIST)};

loop_t KERNEL(half_loop)(lmmc_op_t op, lmmc_dtype_t dtype, int shared) {
    if (op == LMMC_OP_NEG) return KERNEL(neg_half_u16);
    if (op == LMMC_OP_ABS) return KERNEL(abs_half_u16);
    return LOOPS[op][dtype == LMMC_BFLOAT16][shared];
}
