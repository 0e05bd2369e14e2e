/* Light float ops where some inputs are a single value: a number, or a column that is broadcast
 * along rows. Staging that value would load or store as much again as the op does. */
#include "elementwise.h"
#include "kernels.h"

/* The inputs that have one value, as bits. */
enum { A = 1, B = 2, C = 4, BC = B | C };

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

#define FLOAT(T)                                                                                   \
    EITHER(add, T, a + b)                                                                          \
    EITHER(sub, T, a - b)                                                                          \
    EITHER(mul, T, a * b)                                                                          \
    EITHER(div, T, a / b)                                                                          \
    SHARING(add_scaled, T, 3, C, a + c * b)                                                        \
    SHARING(maximum, T, 2, B, RAISED(a, b))                                                        \
    SHARING(minimum, T, 2, B, LOWERED(a, b))                                                       \
    SHARING(clamp, T, 3, BC, LOWERED(RAISED(a, b), c))
FOR_FLOATS(FLOAT)

#define CASE(OP, op, inputs)                                                                       \
    if (id == LMMC_OP_##OP && shared == inputs)                                                    \
        return dtype == LMMC_FLOAT32 ? op##_f32_##inputs : op##_f64_##inputs;
#define CASES(OP, op) CASE(OP, op, A) CASE(OP, op, B)

loop_t KERNEL(sharing_loop)(lmmc_op_t id, lmmc_dtype_t dtype, int shared) {
    if (dtype != LMMC_FLOAT32 && dtype != LMMC_FLOAT64) return NULL;
    CASES(ADD, add) CASES(SUB, sub) CASES(MUL, mul) CASES(DIV, div)
    CASE(ADD_SCALED, add_scaled, C) CASE(CLAMP, clamp, BC)
    CASE(MAXIMUM, maximum, B) CASE(MINIMUM, minimum, B)
    return NULL;
}
