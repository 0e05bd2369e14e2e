/* Arithmetic where one input is a single value, as when a column is broadcast along rows. Staging
 * that value would store as much again as the op does. */
#include "elementwise.h"
#include "kernels.h"

/* `shared` is a constant: the position of the input that has one value. */
#define SHARING(op, T, arity, shared, expression)                                                  \
    static void op##_##T##_##shared(void *out, const void *const *in, int64_t count) {             \
        const T *as = in[0], *bs = in[1], *cs = in[arity - 1];                                     \
        const T value = *(const T *)in[shared];                                                    \
        EACH(i, count) {                                                                           \
            T a = shared == 0 ? value : as[i], b = shared == 1 ? value : bs[i];                    \
            __attribute__((unused)) T c = shared == arity - 1 ? value : cs[i];                     \
            ((T *)out)[i] = (expression);                                                          \
        }                                                                                          \
    }
#define EITHER(op, T, expression) SHARING(op, T, 2, 0, expression) SHARING(op, T, 2, 1, expression)

#define FLOAT(T)                                                                                   \
    EITHER(add, T, a + b)                                                                          \
    EITHER(sub, T, a - b)                                                                          \
    EITHER(mul, T, a * b)                                                                          \
    EITHER(div, T, a / b)                                                                          \
    SHARING(add_scaled, T, 3, 2, a + c * b)
FOR_FLOATS(FLOAT)

#define BOTH(op, dtype, T) [dtype] = {op##_##T##_0, op##_##T##_1}
#define ROW_OF(op) {BOTH(op, LMMC_FLOAT32, f32), BOTH(op, LMMC_FLOAT64, f64)}

static const loop_t LOOPS[][DTYPE_COUNT][3] = {
    [LMMC_OP_ADD] = ROW_OF(add),
    [LMMC_OP_SUB] = ROW_OF(sub),
    [LMMC_OP_MUL] = ROW_OF(mul),
    [LMMC_OP_DIV] = ROW_OF(div),
    [LMMC_OP_ADD_SCALED] = {[LMMC_FLOAT32][2] = add_scaled_f32_2,
                            [LMMC_FLOAT64][2] = add_scaled_f64_2},
};

loop_t KERNEL(sharing_loop)(lmmc_op_t op, lmmc_dtype_t dtype, int input) {
    return op < sizeof LOOPS / sizeof LOOPS[0] && input < 3 ? LOOPS[op][dtype][input] : NULL;
}
