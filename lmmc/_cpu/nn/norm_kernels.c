/* Normalises rows. Their moments are summed in float64 about a point near the mean, so neither a
 * large mean nor a large magnitude costs float32 any accuracy. */
#include <math.h>

#include "_cpu/kernels.h"
#include "_cpu/simd/compensated.h"
#include "_cpu/simd/runs.h"
#include "_cpu/simd/scaled.h"

enum { CHAINS = 4, STEP = CHAINS * LANES(f64), CHUNK = 64 * STEP };

/* The means of x - centre and of its square. */
typedef struct {
    f64 first, second;
} moments_t;

/* Mean squares from the reciprocal of this up to it take no step out of the range. */
#define SAFE_SQUARE(T) (sizeof(T) == sizeof(f64) ? 0x1p900 : 0x1p180)

#define load_wide_f32 load_widened
#define load_wide_f64 load_f64

#define NORMALIZE(T)                                                                               \
    INLINE moments_t chunk_sums_##T(const T *x, int64_t length, f64 centre, bool centres) {        \
        vf64 sums[CHAINS] = {0}, squares[CHAINS] = {0};                                            \
        int64_t i = 0;                                                                             \
        for (; i + STEP <= length; i += STEP)                                                      \
            UNROLLED for (int k = 0; k < CHAINS; k++) {                                            \
                vf64 term = load_wide_##T(x + i + k * LANES(f64));                                 \
                if (centres) term -= centre, sums[k] += term;                                      \
                squares[k] = fma_f64(term, term, squares[k]);                                      \
            }                                                                                      \
        UNROLLED for (int k = 1; k < CHAINS; k++) sums[0] += sums[k], squares[0] += squares[k];    \
        moments_t total = {fold_f64(sums[0], 1)[0], fold_f64(squares[0], 1)[0]};                   \
        for (; i < length; i++) {                                                                  \
            f64 term = x[i] - centre;                                                              \
            total.first += term, total.second += term * term;                                      \
        }                                                                                          \
        return total;                                                                              \
    }                                                                                              \
    INLINE moments_t moments_##T(const T *x, int64_t length, f64 centre, bool centres) {           \
        moments_t sums = {0}, errors = {0};                                                        \
        for (int64_t i = 0; i < length; i += CHUNK) {                                              \
            int64_t count = length - i < CHUNK ? length - i : CHUNK;                               \
            moments_t chunk = chunk_sums_##T(x + i, count, centre, centres);                       \
            add_compensated(&sums.first, &errors.first, chunk.first);                              \
            add_compensated(&sums.second, &errors.second, chunk.second);                           \
        }                                                                                          \
        return (moments_t){centres ? compensated(sums.first, errors.first) / length : 0,           \
                           compensated(sums.second, errors.second) / length};                      \
    }                                                                                              \
    /* False, with nothing written, if it `checks` and the row's spread is near an end of the      \
     * range. */                                                                                   \
    INLINE bool normalize_row_##T(const norm_rows_t *r, const T *x, T *y, f64 eps, bool centres,   \
                                  bool checks, f64 *variance) {                                    \
        const T *weight = r->weight, *bias = r->bias;                                              \
        const v##T zero = {0};                                                                     \
        /* Any element is near enough for float32, whose sums have 29 bits to spare. */            \
        f64 centre = centres ? x[0] : 0;                                                           \
        if (centres && sizeof(T) == sizeof(f64))                                                   \
            centre += moments_##T(x, r->length, centre, true).first;                               \
        moments_t moments = moments_##T(x, r->length, centre, centres);                            \
        f64 difference = moments.second - moments.first * moments.first;                           \
        f64 square = (*variance = difference < 0 ? 0 : difference) + eps;                          \
        if (checks && !(square >= 1 / SAFE_SQUARE(T) && moments.second <= SAFE_SQUARE(T)))         \
            return false;                                                                          \
        T factor = (T)(1 / sqrt(square));                                                          \
        T mean = (T)(centre + moments.first), rest = (T)(centre - mean + moments.first);           \
        EACH_VECTOR(T, 0, r->length, {                                                             \
            v##T z = get_##T(x + i, count, zero);                                                  \
            z = (centres ? z - mean - rest : z) * factor;                                          \
            if (weight) z *= get_##T(weight + i, count, zero);                                     \
            if (bias) z += get_##T(bias + i, count, zero);                                         \
            put_##T(y + i, count, z);                                                              \
        });                                                                                        \
        return true;                                                                               \
    }                                                                                              \
    /* The row is first scaled by a power of two, so that its greatest element is near 1. It       \
     * gives the deviation. */                                                                     \
    __attribute__((noinline)) static f64 normalize_scaled_##T(const norm_rows_t *r, const T *x,    \
                                                              T *y) {                              \
        f64 peak = sqrt(fabs(r->eps));                                                             \
        for (int64_t i = 0; i < r->length; i++) peak = fabs(x[i]) > peak ? fabs(x[i]) : peak;      \
        const f64 scale = two_to_the(-in_range(peak > 0 && peak < INFINITY ? ilogb(peak) : 0));    \
        f64 variance, eps = r->eps * scale * scale;                                                \
        if (r->eps > 0) eps = fmax(eps, 1 / SAFE_SQUARE(T)); /* so that a constant row gives 0 */  \
        EACH(i, r->length) y[i] = (T)(x[i] * scale);                                               \
        normalize_row_##T(r, y, y, eps, r->centres, false, &variance);                             \
        if (r->eps < 0) return sqrt(variance + eps) / scale;                                       \
        return hypot(sqrt(variance) / scale, sqrt(r->eps));                                        \
    }                                                                                              \
    INLINE void normalize_rows_##T(const norm_rows_t *rows, bool centres) {                        \
        const norm_rows_t r = *rows;                                                               \
        for (int64_t row = 0; row < r.rows; row++) {                                               \
            const T *x = ROW(T, r.in, row);                                                        \
            T *y = ROW(T, r.out, row);                                                             \
            f64 variance;                                                                          \
            f64 deviation = normalize_row_##T(&r, x, y, r.eps, centres, true, &variance)           \
                                ? sqrt(variance + r.eps)                                           \
                                : normalize_scaled_##T(rows, x, y);                                \
            if (r.deviations) *(T *)(r.deviations + row * r.deviation_stride) = (T)deviation;      \
        }                                                                                          \
    }                                                                                              \
    void KERNEL(normalize_##T)(const norm_rows_t *rows) {                                          \
        if (rows->centres) normalize_rows_##T(rows, true);                                         \
        else normalize_rows_##T(rows, false);                                                      \
    }

FOR_FLOATS(NORMALIZE)
