/* Products over axes. Integers wrap, and single precision is multiplied in double. */
#include "complex_product.h"
#include "lanes.h"
#include "totals.h"

INLINE u64 product_u64(u64 a, u64 b) { return a * b; }
INLINE f64 product_f64(f64 a, f64 b) { return a * b; }

/* Multiplies `CHAINS` vectors of running products by as many elements. */
#define MULTIPLY_LANES(T, Wide)                                                                    \
    INLINE void multiply_lanes_##T(Wide *lanes, const T *x) {                                      \
        EACH(j, CHAINS * LANES(Wide)) lanes[j] = product_##Wide(lanes[j], x[j]);                   \
    }
MULTIPLY_LANES(u64, u64)
MULTIPLY_LANES(f64, f64)
MULTIPLY_LANES(c64, c128)
MULTIPLY_LANES(c128, c128)

INLINE void multiply_lanes_f32(f64 *lanes, const f32 *x) {
    UNROLLED for (int j = 0; j < CHAINS * LANES(f64); j += LANES(f64))
        store_f64(lanes + j, load_f64(lanes + j) * load_widened(x + j));
}

#define PRODUCT(name, T, Wide, dtype)                                                              \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        for (int64_t i = 0; i < outputs; i++) PLANE(Wide, totals, 0)[i] = 1;                       \
    }                                                                                              \
    INLINE Wide name##_of(const T *x, int64_t length, Wide product) {                              \
        enum { STEP = CHAINS * LANES(Wide) };                                                      \
        int64_t i = 0;                                                                             \
        if (length >= STEP) {                                                                      \
            Wide lanes[STEP];                                                                      \
            EACH(j, STEP) lanes[j] = x[j];                                                         \
            for (i = STEP; i + STEP <= length; i += STEP) multiply_lanes_##T(lanes, x + i);        \
            UNROLLED for (int half = STEP / 2; half > 0; half /= 2)                                \
                EACH(j, half) lanes[j] = product_##Wide(lanes[j], lanes[j + half]);                \
            product = product_##Wide(product, lanes[0]);                                           \
        }                                                                                          \
        for (; i < length; i++) product = product_##Wide(product, x[i]);                           \
        return product;                                                                            \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        Wide *product = PLANE(Wide, totals, 0);                                                    \
        for (int64_t r = 0; r < batch->outputs; r++)                                               \
            product[r] = name##_of(LINE(T, batch, r), batch->length, product[r]);                  \
    }                                                                                              \
    INLINE void name##_group(Wide *products, batch_t batch, int64_t first, int rows) {             \
        EACH(i, batch.outputs) {                                                                   \
            Wide product = products[i];                                                            \
            UNROLLED for (int r = 0; r < rows; r++)                                                \
                product = product_##Wide(product, LINE(T, &batch, first + r)[i]);                  \
            products[i] = product;                                                                 \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        IN_GROUPS(batch->length, name##_group, PLANE(Wide, totals, 0), *batch)                     \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        Wide *product = PLANE(Wide, totals, 0);                                                    \
        EACH(i, outputs) product[i] = product_##Wide(product[i], PLANE(Wide, later, 0)[i]);        \
    }                                                                                              \
    REDUCER(name, name, dtype, 1, sizeof(Wide), finish_nothing)

PRODUCT(prod_u64, u64, u64, LMMC_UINT64)
PRODUCT(prod_f32, f32, f64, LMMC_FLOAT64)
PRODUCT(prod_f64, f64, f64, LMMC_FLOAT64)
PRODUCT(prod_c64, c64, c128, LMMC_COMPLEX128)
PRODUCT(prod_c128, c128, c128, LMMC_COMPLEX128)
