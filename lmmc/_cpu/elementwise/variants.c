/* Forms of the lightest ops, for cases where staging would cost as much again as the op: an
 * input that is a number or a broadcast column, and a comparison in place. */
#include "_cpu/kernels.h"
#include "_cpu/simd/complex_product.h"
#include "_cpu/simd/lanes.h"
#include "_cpu/simd/masks.h"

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

#define RING(T) EITHER(add, T, a + b) EITHER(sub, T, a - b) EITHER(mul, T, a * b)
FOR_UNSIGNED(RING)

#define FLOAT(T)                                                                                   \
    RING(T)                                                                                        \
    EITHER(div, T, a / b)                                                                          \
    EITHER(mul_or_zero, T, a == 0 ? 0 : a * b)                                                     \
    EITHER(div_or_zero, T, a == 0 ? 0 : a / b)                                                     \
    COMPARING(eq, T, ==) COMPARING(ne, T, !=) COMPARING(lt, T, <)                                  \
    COMPARING(le, T, <=) COMPARING(gt, T, >) COMPARING(ge, T, >=)                                  \
    LOOP(add_scaled_by_one_##T);                                                                   \
    LOOP(lerp_by_one_##T);                                                                         \
    SHARING(maximum, T, 2, B, RAISED(a, b))                                                        \
    SHARING(minimum, T, 2, B, LOWERED(a, b))                                                       \
    SHARING(clamp, T, 3, BC, LOWERED(RAISED(a, b), c))
FOR_FLOATS(FLOAT)

/* The same roundings as `product`, with each number's parts in adjacent lanes. */
#define SCALING(Z, T, shared)                                                                      \
    static void mul_##Z##_##shared(void *out, const void *const *in, int64_t count) {              \
        const Z *zs = in[shared == A], factor = *(const Z *)in[shared == B];                       \
        v##T crossing = splat_##T(__imag__ factor);                                                \
        UNROLLED for (int j = 0; j < LANES(T); j += 2) crossing[j] = -crossing[j];                 \
        int64_t i = 0;                                                                             \
        _Pragma("GCC unroll 2") for (; i + LANES(Z) <= count; i += LANES(Z)) {                     \
            v##T z = load_##T((const T *)(zs + i));                                                \
            store_##T((T *)out + 2 * i, z * __real__ factor + swap_lanes_##T(z, 1) * crossing);    \
        }                                                                                          \
        for (; i < count; i++) ((Z *)out)[i] = product_##Z(zs[i], factor);                         \
    }
SCALING(c64, f32, A)
SCALING(c64, f32, B)
SCALING(c128, f64, A)
SCALING(c128, f64, B)

/* As masked_fill and tril call it. In place, a stretch that the mask misses is left alone. */
static void where_f32_B(void *out, const void *const *in, int64_t count) {
    const b8 *condition = in[0];
    const f32 value = *(const f32 *)in[1], *others = in[2];
    int64_t i = 0;
    for (; i + LANES(b8) <= count; i += LANES(b8)) {
        if (out == others && !any_lane(load_u8(condition + i) != 0)) continue;
        UNROLLED for (int j = 0; j < LANES(b8); j += LANES(f32))
            store_f32((f32 *)out + i + j, select_f32(load_mask_32(condition + i + j),
                                                     splat_f32(value), load_f32(others + i + j)));
    }
    for (; i + LANES(f32) <= count; i += LANES(f32))
        store_f32((f32 *)out + i,
                  select_f32(load_mask_32(condition + i), splat_f32(value), load_f32(others + i)));
    for (; i < count; i++) ((f32 *)out)[i] = condition[i] ? value : others[i];
}

#define CASE(OP, op, T, inputs)                                                                    \
    if (id == LMMC_OP_##OP && variant == inputs) { return op##_##T##_##inputs; }
#define CASES(OP, op, T) CASE(OP, op, T, A) CASE(OP, op, T, B)
#define WEIGHTED(OP, op, T)                                                                        \
    if (id == LMMC_OP_##OP && variant == C) { return KERNEL(op##_by_one_##T); }
#define RING_CASES(T) CASES(ADD, add, T) CASES(SUB, sub, T) CASES(MUL, mul, T)
#define FLOAT_CASES(T)                                                                             \
    RING_CASES(T) CASES(DIV, div, T)                                                               \
    CASES(MUL_OR_ZERO, mul_or_zero, T) CASES(DIV_OR_ZERO, div_or_zero, T)                          \
    WEIGHTED(ADD_SCALED, add_scaled, T) WEIGHTED(LERP, lerp, T) CASE(CLAMP, clamp, T, BC)          \
    CASE(EQ, eq, T, NUMBER) CASE(NE, ne, T, NUMBER) CASE(LT, lt, T, NUMBER)                        \
    CASE(LE, le, T, NUMBER) CASE(GT, gt, T, NUMBER) CASE(GE, ge, T, NUMBER)                        \
    CASE(MAXIMUM, maximum, T, B) CASE(MINIMUM, minimum, T, B)

loop_t KERNEL(variant_loop)(lmmc_op_t id, lmmc_dtype_t dtype, int variant) {
    switch (dtype) {
    case LMMC_FLOAT32: FLOAT_CASES(f32) CASE(WHERE, where, f32, B) break;
    case LMMC_FLOAT64: FLOAT_CASES(f64) break;
    case LMMC_INT8: case LMMC_UINT8: RING_CASES(u8) break;
    case LMMC_INT16: case LMMC_UINT16: RING_CASES(u16) break;
    case LMMC_INT32: case LMMC_UINT32: RING_CASES(u32) break;
    case LMMC_INT64: case LMMC_UINT64: RING_CASES(u64) break;
    case LMMC_COMPLEX64: CASES(MUL, mul, c64) break;
    case LMMC_COMPLEX128: CASES(MUL, mul, c128) break;
    default: break;
    }
    return NULL;
}
