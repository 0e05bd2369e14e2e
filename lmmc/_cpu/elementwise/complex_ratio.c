/* Elementwise complex products and quotients, on whole vectors. */
#include "_cpu/simd/complex_product.h"
#include "_cpu/simd/lanes.h"
#include "blocks.h"

/* The same roundings as `product`, with each number's parts in adjacent lanes. */
#define MULTIPLY(C, T, Mask)                                                                       \
    LOOP(mul_##C) {                                                                                \
        const T *as = in[0], *bs = in[1];                                                          \
        v##Mask is_real = {0};                                                                     \
        UNROLLED for (int j = 0; j < LANES(T); j += 2) is_real[j] = -1;                            \
        int64_t i = 0;                                                                             \
        _Pragma("GCC unroll 2") for (; i + LANES(T) <= 2 * count; i += LANES(T)) {                 \
            v##T a = load_##T(as + i), b = load_##T(bs + i), straight = a * b;                     \
            v##T crossed = a * swap_lanes_##T(b, 1);                                               \
            v##T reals = straight - swap_lanes_##T(straight, 1);                                   \
            store_##T((T *)out + i,                                                                \
                      select_##T(is_real, reals, crossed + swap_lanes_##T(crossed, 1)));           \
        }                                                                                          \
        for (i /= 2; i < count; i++)                                                               \
            ((C *)out)[i] = product_##C(((const C *)as)[i], ((const C *)bs)[i]);                   \
    }
MULTIPLY(c64, f32, i32)
MULTIPLY(c128, f64, i64)

/* Each gives a NaN real part where it cannot be trusted. In double, no float can overflow. */
INLINE c64 quick_quotient_c64(c64 a, c64 b) {
    f64 x = __real__ a, y = __imag__ a, u = __real__ b, v = __imag__ b, scale = u * u + v * v;
    f64 real = (x * u + y * v) / scale, imag = (y * u - x * v) / scale;
    return __builtin_complex(imag == imag ? (f32)real : NAN, (f32)imag);
}

/* Smith's method, which is exact for a real divisor. */
INLINE c128 quick_quotient_c128(c128 a, c128 b) {
    f64 x = __real__ a, y = __imag__ a, u = __real__ b, v = __imag__ b;
    bool is_flat = fabs(u) >= fabs(v);
    f64 great = is_flat ? u : v, small = is_flat ? v : u, ratio = small / great;
    f64 scale = great + small * ratio;
    f64 real = is_flat ? x + y * ratio : x * ratio + y;
    f64 imag = is_flat ? y - x * ratio : y * ratio - x;
    bool a_fits = is_moderate(squared_modulus(a)), b_fits = is_moderate(squared_modulus(b));
    bool is_safe = a_fits & b_fits & ((fabs(ratio) > 0x1p-400) | (small == 0));
    return __builtin_complex(is_safe ? real / scale : NAN, imag / scale);
}

#define DIVIDE(C, T)                                                                               \
    LOOP(div_##C) {                                                                                \
        EACH_BLOCK(first, length, count) {                                                         \
            const C *as = (const C *)in[0] + first, *bs = (const C *)in[1] + first;                \
            C found[BLOCK];                                                                        \
            AS_WIDE_AS(T) missed = 0;                                                              \
            for (int64_t i = 0; i < length; i++) {                                                 \
                C quotient = quick_quotient_##C(as[i], bs[i]);                                     \
                found[i] = quotient;                                                               \
                missed += __real__ quotient != __real__ quotient;                                  \
            }                                                                                      \
            for (int64_t i = 0; missed && i < length; i++)                                         \
                if (__real__ found[i] != __real__ found[i]) found[i] = as[i] / bs[i];              \
            memcpy((C *)out + first, found, (size_t)length * sizeof(C));                           \
        }                                                                                          \
    }
DIVIDE(c64, f32)
DIVIDE(c128, f64)
