/* Products over axes. Integers wrap. Other numbers are multiplied in double precision, with the
 * power of two kept apart. */
#include "_cpu/simd/scaled.h"
#include "totals.h"

enum { PRODUCT, EXPONENT, PLANES };

INLINE u64 product_u64(u64 a, u64 b) { return a * b; }
#define factor_u64(x, exponent) ((void)(exponent), (x))
#define split_u64(x, exponent) (x)
#define joined_u64(x, exponent) (x)

#define PRODUCT_OF(T, Wide, dtype)                                                                 \
    static void T##_start(totals_t totals, int64_t outputs) {                                      \
        EACH(i, outputs) PLANE(Wide, totals, PRODUCT)[i] = 1, PLANE(i64, totals, EXPONENT)[i] = 0; \
    }                                                                                              \
    /* Multiplies each of `count` products by its element in each of a few rows. */                \
    INLINE void T##_multiply(Wide *products, i64 *exponents, int64_t count, const T *x,            \
                             int64_t stride, int rows) {                                           \
        EACH(i, count) {                                                                           \
            Wide product = factor_##T(x[i], exponents + i);                                        \
            UNROLLED for (int r = 1; r < rows; r++)                                                \
                product = product_##Wide(product, factor_##T(x[r * stride + i], exponents + i));   \
            products[i] = split_##Wide(product_##Wide(products[i], product), exponents + i);       \
        }                                                                                          \
    }                                                                                              \
    INLINE void T##_multiply_all(Wide *products, i64 *exponents, int64_t count, const T *x,        \
                                 int64_t stride, int64_t rows) {                                   \
        for (; rows >= SAFE_FACTORS; rows -= SAFE_FACTORS, x += SAFE_FACTORS * stride)             \
            T##_multiply(products, exponents, count, x, stride, SAFE_FACTORS);                     \
        for (; rows > 0; rows--, x += stride) T##_multiply(products, exponents, count, x, 0, 1);   \
    }                                                                                              \
    INLINE void T##_join(Wide *products, i64 *exponents, const Wide *others, const i64 *theirs,    \
                         int64_t count) {                                                          \
        EACH(i, count) {                                                                           \
            exponents[i] += theirs[i];                                                             \
            products[i] = split_##Wide(product_##Wide(products[i], others[i]), exponents + i);     \
        }                                                                                          \
    }                                                                                              \
    static void T##_rows(totals_t totals, const batch_t *batch) {                                  \
        enum { STEP = CHAINS * LANES(f64) };                                                       \
        const int64_t steps = batch->length / STEP, rest = batch->length % STEP;                   \
        for (int64_t r = 0; r < batch->outputs; r++) {                                             \
            const T *x = LINE(T, batch, r);                                                        \
            Wide product = PLANE(Wide, totals, PRODUCT)[r], lanes[STEP];                           \
            i64 exponent = PLANE(i64, totals, EXPONENT)[r], exponents[STEP];                       \
            if (steps) {                                                                           \
                EACH(j, STEP) lanes[j] = 1, exponents[j] = 0;                                      \
                T##_multiply_all(lanes, exponents, STEP, x, STEP, steps);                          \
                UNROLLED for (int half = STEP / 2; half > 0; half /= 2)                            \
                    T##_join(lanes, exponents, lanes + half, exponents + half, half);              \
                T##_join(&product, &exponent, lanes, exponents, 1);                                \
            }                                                                                      \
            T##_multiply_all(&product, &exponent, 1, x + steps * STEP, 1, rest);                   \
            PLANE(Wide, totals, PRODUCT)[r] = product, PLANE(i64, totals, EXPONENT)[r] = exponent; \
        }                                                                                          \
    }                                                                                              \
    static void T##_columns(totals_t totals, const batch_t *batch) {                               \
        T##_multiply_all(PLANE(Wide, totals, PRODUCT), PLANE(i64, totals, EXPONENT),               \
                         batch->outputs, LINE(T, batch, 0), batch->stride / (int64_t)sizeof(T),    \
                         batch->length);                                                           \
    }                                                                                              \
    static void T##_merge(totals_t totals, totals_t later, int64_t outputs) {                      \
        T##_join(PLANE(Wide, totals, PRODUCT), PLANE(i64, totals, EXPONENT),                       \
                 PLANE(Wide, later, PRODUCT), PLANE(i64, later, EXPONENT), outputs);               \
    }                                                                                              \
    static void T##_finish(totals_t totals, int64_t outputs) {                                     \
        Wide *products = PLANE(Wide, totals, PRODUCT);                                             \
        EACH(i, outputs) products[i] = joined_##Wide(products[i], PLANE(i64, totals, EXPONENT)[i]);\
    }                                                                                              \
    REDUCER(prod_##T, T, dtype, PLANES, sizeof(Wide), T##_finish)

PRODUCT_OF(u64, u64, LMMC_UINT64)
PRODUCT_OF(f32, f64, LMMC_FLOAT64)
PRODUCT_OF(f64, f64, LMMC_FLOAT64)
PRODUCT_OF(c64, c128, LMMC_COMPLEX128)
PRODUCT_OF(c128, c128, LMMC_COMPLEX128)
