/* Forms of the lightest float ops, for cases where staging would cost as much again as the op: an
 * input that is a number or a broadcast column, and a comparison in place. */
#include "elementwise.h"
#include "kernels.h"
#include "masks.h"

/* The inputs that have one value, as bits. */
enum { A = 1, B = 2, C = 4, BC = B | C, NUMBER = COMPARES_TO_NUMBER };

#define SHARING(op, T, arity, shared, expression)                                                  \
    static void op##_##T##_##shared(void *out, const void *const *in, int64_t count) {             \
        const T *as = in[0], *bs = in[1], *cs = in[arity - 1];                                     \
        const T first_a = *as, first_b = *bs, first_c = *cs;                                       \
        EACH(i, count) {                                                                           \
            T a = shared & A ? first_a : as[i], b = shared & B ? first_b : bs[i];                  \
            __attribute__((unused)) T c = shared & C ? first_c : cs[i];                            \
            ((T *)out)[i] = (expression);                                                          \
        }                                                                                          \
    }
#define EITHER(op, T, expression) SHARING(op, T, 2, A, expression) SHARING(op, T, 2, B, expression)

/* A NaN on either side wins. The test of the bound moves out of the loop. */
#define RAISED(x, low) ((low) != (low) || (x) <= (low) ? (low) : (x))
#define LOWERED(x, high) ((high) != (high) || (x) >= (high) ? (high) : (x))

#define COMPARING(op, T, is)                                                                       \
    static void op##_##T##_NUMBER(void *out, const void *const *in, int64_t count) {               \
        const T *as = in[0], *bs = in[1];                                                          \
        EACH(i, count) ((T *)out)[i] = as[i] is bs[i] ? 1 : 0;                                     \
    }

#define FLOAT(T)                                                                                   \
    EITHER(add, T, a + b)                                                                          \
    EITHER(sub, T, a - b)                                                                          \
    EITHER(mul, T, a * b)                                                                          \
    EITHER(div, T, a / b)                                                                          \
    COMPARING(eq, T, ==) COMPARING(ne, T, !=) COMPARING(lt, T, <)                                  \
    COMPARING(le, T, <=) COMPARING(gt, T, >) COMPARING(ge, T, >=)                                  \
    SHARING(add_scaled, T, 3, C, a + c * b)                                                        \
    SHARING(lerp, T, 3, C, c * c < (T)0.25 ? a + c * (b - a) : b + (c - 1) * (b - a))              \
    SHARING(maximum, T, 2, B, RAISED(a, b))                                                        \
    SHARING(minimum, T, 2, B, LOWERED(a, b))                                                       \
    SHARING(clamp, T, 3, BC, LOWERED(RAISED(a, b), c))
FOR_FLOATS(FLOAT)

/* As masked_fill and tril call it. */
static void where_f32_B(void *out, const void *const *in, int64_t count) {
    const b8 *condition = in[0];
    const f32 value = *(const f32 *)in[1], *others = in[2];
    int64_t i = 0;
    _Pragma("GCC unroll 4") for (; i + LANES(f32) <= count; i += LANES(f32))
        store_f32((f32 *)out + i,
                  select_f32(load_mask_32(condition + i), splat_f32(value), load_f32(others + i)));
    for (; i < count; i++) ((f32 *)out)[i] = condition[i] ? value : others[i];
}

#define CASE(OP, op, inputs)                                                                       \
    if (id == LMMC_OP_##OP && variant == inputs)                                                   \
        return dtype == LMMC_FLOAT32 ? op##_f32_##inputs : op##_f64_##inputs;
#define CASES(OP, op) CASE(OP, op, A) CASE(OP, op, B)

loop_t KERNEL(variant_loop)(lmmc_op_t id, lmmc_dtype_t dtype, int variant) {
    if (dtype != LMMC_FLOAT32 && dtype != LMMC_FLOAT64) return NULL;
    CASES(ADD, add) CASES(SUB, sub) CASES(MUL, mul) CASES(DIV, div)
    CASE(ADD_SCALED, add_scaled, C) CASE(CLAMP, clamp, BC) CASE(LERP, lerp, C)
    CASE(EQ, eq, NUMBER) CASE(NE, ne, NUMBER) CASE(LT, lt, NUMBER)
    CASE(LE, le, NUMBER) CASE(GT, gt, NUMBER) CASE(GE, ge, NUMBER)
    CASE(MAXIMUM, maximum, B) CASE(MINIMUM, minimum, B)
    return id == LMMC_OP_WHERE && variant == B && dtype == LMMC_FLOAT32 ? where_f32_B : NULL;
}
