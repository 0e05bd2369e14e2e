/* The variance and the standard deviation, in double precision and one pass over memory.
 *
 * A small piece of the input is summed about a centre among its own values, so a huge mean cancels
 * before anything is squared. Pieces are then joined by the formula of Chan, Golub and LeVeque. The
 * running mean is a centre plus an offset, twice as precise as a double. A complex number is two
 * reals side by side, whose variances add. */
#include <math.h>

#include "totals.h"

enum { SQUARES, SQUARES_ERROR, CENTRE, OFFSET, PLANES };
enum { STEP = CHAINS * LANES(f64) };

typedef struct {
    f64 centre, offset; /* whose sum is the mean */
    f64 squares;        /* of the distances from the mean */
} moments_t;

/* From the sums of `count` distances from a centre, and of their squares. */
INLINE moments_t moments(f64 centre, f64 sum, f64 squares, f64 count) {
    f64 offset = sum / count;
    return (moments_t){centre, offset, squares < INFINITY ? squares - sum * offset : squares};
}

/* Takes `count` more elements into one total. */
INLINE void absorb(totals_t totals, int64_t i, moments_t more, f64 count) {
    f64 seen = (f64)totals.count, share = count / (seen + count);
    f64 centre = PLANE(f64, totals, CENTRE)[i], offset = PLANE(f64, totals, OFFSET)[i];
    centre = seen == 0 ? more.centre : centre;
    f64 gap = (more.centre - centre) + (more.offset - offset);
    accumulate_f64(totals, i, more.squares + gap * (gap * (seen * share)));
    offset += gap * share;
    PLANE(f64, totals, CENTRE)[i] = centre + offset;
    PLANE(f64, totals, OFFSET)[i] = ADDITION_ERROR(centre, offset, centre + offset);
}

INLINE void merge(totals_t totals, totals_t later, int64_t count) {
    finish_f64(later, count);
    EACH(i, count) {
        absorb(totals, i,
               (moments_t){PLANE(f64, later, CENTRE)[i], PLANE(f64, later, OFFSET)[i],
                           PLANE(f64, later, SQUARES)[i]},
               (f64)later.count);
    }
}

INLINE void finish(totals_t totals, int64_t outputs, int parts, bool takes_root) {
    f64 *value = PLANE(f64, totals, SQUARES), *offset = PLANE(f64, totals, OFFSET);
    f64 freedom = totals.count == 0 ? NAN : (f64)totals.count - totals.parameter;
    freedom = freedom < 0 ? 0 : freedom;
    finish_f64(totals, outputs * parts);
    /* An infinite element shows as a NaN offset. Squares that merely overflowed do not. */
    EACH(i, outputs * parts) value[i] = (offset[i] == offset[i] ? value[i] : NAN) / freedom;
    if (parts == 2)
        for (int64_t i = 0; i < outputs; i++) value[i] = value[2 * i] + value[2 * i + 1];
    if (takes_root) EACH(i, outputs) value[i] = sqrt(value[i]);
}

#define widen_f32 load_widened
#define widen_f64 load_f64

/* Kernels over reals, where an element is `parts` of them. */
#define MOMENT_KERNELS(T)                                                                          \
    INLINE void measure_##T(moments_t *found, const T *x, int64_t length, int parts) {             \
        vf64 centres, sums[CHAINS] = {{0}}, squares[CHAINS] = {{0}};                               \
        UNROLLED for (int j = 0; j < LANES(f64); j++) centres[j] = found[j % parts].centre;        \
        int64_t i = 0;                                                                             \
        for (; i + STEP <= length; i += STEP)                                                      \
            UNROLLED for (int j = 0; j < CHAINS; j++) {                                            \
                vf64 distance = widen_##T(x + i + j * LANES(f64)) - centres;                       \
                sums[j] += distance, squares[j] = fma_f64(distance, distance, squares[j]);         \
            }                                                                                      \
        for (; i + LANES(f64) <= length; i += LANES(f64)) {                                        \
            vf64 distance = widen_##T(x + i) - centres;                                            \
            sums[0] += distance, squares[0] = fma_f64(distance, distance, squares[0]);             \
        }                                                                                          \
        vf64 sum = fold_f64((sums[0] + sums[1]) + (sums[2] + sums[3]), parts);                     \
        vf64 square = fold_f64((squares[0] + squares[1]) + (squares[2] + squares[3]), parts);      \
        UNROLLED for (int j = 0; j < parts; j++) {                                                 \
            f64 centre = found[j].centre, first = sum[j], second = square[j];                      \
            for (int64_t k = i + j; k < length; k += parts)                                        \
                first += x[k] - centre, second += (x[k] - centre) * (x[k] - centre);               \
            found[j] = moments(centre, first, second, (f64)(length / parts));                      \
        }                                                                                          \
    }                                                                                              \
    INLINE void add_row_##T(totals_t totals, int64_t at, const T *x, int64_t length, int parts) {  \
        /* For f32 a double has digits to spare, for a long piece with an outlier as centre. */    \
        const bool is_double = sizeof(T) == sizeof(f64);                                           \
        const int64_t piece = (is_double ? 1 : CHAIN_LENGTH) * CHAIN_LENGTH * STEP / parts;        \
        for (int64_t count; length > 0; length -= count, x += count * parts) {                     \
            moments_t found[2];                                                                    \
            count = lesser(length, piece);                                                         \
            for (int j = 0; j < parts; j++) found[j].centre = x[j];                                \
            if (is_double) {                                                                       \
                measure_##T(found, x, count * parts, parts);                                       \
                for (int j = 0; j < parts; j++) found[j].centre += found[j].offset;                \
            }                                                                                      \
            measure_##T(found, x, count * parts, parts);                                           \
            for (int j = 0; j < parts; j++) absorb(totals, at + j, found[j], (f64)count);          \
            totals.count += count;                                                                 \
        }                                                                                          \
    }                                                                                              \
    /* The compiler would widen floats by halves of a vector, and run out of registers. */         \
    INLINE void add_strip_##T(totals_t totals, batch_t batch, int64_t first, int rows,             \
                              int64_t at) {                                                        \
        f64 centres[STEP], sums[STEP], squares[STEP];                                              \
        UNROLLED for (int j = 0; j < STEP; j += LANES(f64)) {                                      \
            vf64 centre = widen_##T(LINE(T, &batch, first) + at + j), sum = {0}, square = {0};     \
            UNROLLED for (int r = 1; r < rows; r++) {                                              \
                vf64 distance = widen_##T(LINE(T, &batch, first + r) + at + j) - centre;           \
                sum += distance, square += distance * distance;                                    \
            }                                                                                      \
            store_f64(centres + j, centre);                                                        \
            store_f64(sums + j, sum), store_f64(squares + j, square);                              \
        }                                                                                          \
        EACH(i, STEP) absorb(totals, at + i, moments(centres[i], sums[i], squares[i], rows), rows);\
    }                                                                                              \
    INLINE void add_group_##T(totals_t totals, batch_t batch, int64_t first, int rows) {           \
        const int64_t whole = rows > 1 ? batch.outputs & -STEP : 0;                                \
        totals.count += first;                                                                     \
        for (int64_t at = 0; at < whole; at += STEP) add_strip_##T(totals, batch, first, rows, at);\
        EACH(i, batch.outputs - whole) {                                                           \
            f64 centre = LINE(T, &batch, first)[whole + i], sum = 0, squares = 0;                  \
            UNROLLED for (int r = 1; r < rows; r++) {                                              \
                f64 distance = LINE(T, &batch, first + r)[whole + i] - centre;                     \
                sum += distance, squares += distance * distance;                                   \
            }                                                                                      \
            absorb(totals, whole + i, moments(centre, sum, squares, rows), rows);                  \
        }                                                                                          \
    }                                                                                              \
    static void add_columns_##T(totals_t totals, batch_t batch, int parts) {                       \
        int64_t first = 0;                                                                         \
        batch.outputs *= parts;                                                                    \
        for (; sizeof(T) < sizeof(f64) && first + 2 * ROW_GROUP <= batch.length;                   \
             first += 2 * ROW_GROUP)                                                               \
            add_group_##T(totals, batch, first, 2 * ROW_GROUP);                                    \
        for (; first + ROW_GROUP <= batch.length; first += ROW_GROUP)                              \
            add_group_##T(totals, batch, first, ROW_GROUP);                                        \
        for (; first < batch.length; first++) add_group_##T(totals, batch, first, 1);              \
    }

MOMENT_KERNELS(f32)
MOMENT_KERNELS(f64)

#define VARIANCE(name, T, parts)                                                                   \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        clear_planes(totals, PLANES, outputs * parts);                                             \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        for (int64_t r = 0; r < batch->outputs; r++)                                               \
            add_row_##T(totals, r * parts, LINE(T, batch, r), batch->length, parts);               \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        add_columns_##T(totals, *batch, parts);                                                    \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        merge(totals, later, outputs * parts);                                                     \
    }                                                                                              \
    static void name##_var(totals_t totals, int64_t n) { finish(totals, n, parts, false); }        \
    static void name##_std(totals_t totals, int64_t n) { finish(totals, n, parts, true); }         \
    REDUCER(var_##name, name, LMMC_FLOAT64, PLANES, parts * sizeof(f64), name##_var)               \
    REDUCER(std_##name, name, LMMC_FLOAT64, PLANES, parts * sizeof(f64), name##_std)

VARIANCE(f32, f32, 1)
VARIANCE(f64, f64, 1)
VARIANCE(c64, f32, 2)
VARIANCE(c128, f64, 2)
