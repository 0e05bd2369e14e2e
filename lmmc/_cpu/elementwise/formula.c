/* A light op takes longer to store and reload its result than to compute it. Here a block of values
 * stays in registers through a whole list of them, and the choice of op is made once per block. */
#include "_cpu/kernels.h"
#include "_cpu/simd/lanes.h"

enum { BLOCK = 8 };

#define EACH_VECTOR(k) UNROLLED for (int k = 0; k < vectors; k++)

#define ACTION(T, name, expression)                                                                \
    case TERM_##name:                                                                              \
        EACH_VECTOR(k) {                                                                           \
            const T *from = operand + at + k * LANES(T);                                           \
            v##T x = lanes < LANES(T) ? load_first_##T(from, lanes, splat_##T(1)) : load_##T(from);\
            v##T v __attribute__((unused)) = values[k];                                            \
            values[k] = (expression);                                                              \
        }                                                                                          \
        break;                                                                                     \
    case TERM_##name + TERM_OF_NUMBER: {                                                           \
        v##T x = splat_##T(*operand);                                                              \
        EACH_VECTOR(k) {                                                                           \
            v##T v __attribute__((unused)) = values[k];                                            \
            values[k] = (expression);                                                              \
        }                                                                                          \
        break;                                                                                     \
    }

/* `vectors` is a constant, and so is `lanes` unless the one vector is short. */
#define FORMULA(T)                                                                                 \
    INLINE void block_##T(T *out, const term_t *terms, int length, char *const *slots, int64_t at, \
                          int vectors, int64_t lanes) {                                            \
        v##T values[BLOCK] = {{0}};                                                                \
        for (const term_t *term = terms; term < terms + length; term++) {                          \
            const T *operand = (const T *)slots[term->slot];                                       \
            switch (term->action) {                                                                \
                ACTION(T, TAKE, x)                                                                 \
                ACTION(T, ADD, v + x)                                                              \
                ACTION(T, SUB, v - x)                                                              \
                ACTION(T, SUB_FROM, x - v)                                                         \
                ACTION(T, MUL, v * x)                                                              \
                ACTION(T, DIV, v / x)                                                              \
                ACTION(T, DIV_INTO, x / v)                                                         \
            case TERM_SQUARE: EACH_VECTOR(k) values[k] *= values[k]; break;                        \
            default: __builtin_unreachable();                                                      \
            }                                                                                      \
        }                                                                                          \
        if (lanes < LANES(T)) store_first_##T(out + at, lanes, values[0]);                         \
        else EACH_VECTOR(k) store_##T(out + at + k * LANES(T), values[k]);                         \
    }                                                                                              \
    void KERNEL(formula_##T)(void *out, const term_t *terms, int length, char *const *slots,       \
                             int64_t count) {                                                      \
        int64_t at = 0;                                                                            \
        for (; at + BLOCK * LANES(T) <= count; at += BLOCK * LANES(T))                             \
            block_##T(out, terms, length, slots, at, BLOCK, LANES(T));                             \
        for (; at < count; at += LANES(T))                                                         \
            block_##T(out, terms, length, slots, at, 1, count - at);                               \
    }

FORMULA(f32)
FORMULA(f64)
