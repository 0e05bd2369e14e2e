/* logsumexp and vector norms: sums whose terms would overflow or underflow as they stand.
 *
 * Each total has a reference, an element that gave one of its largest terms, and holds the sum of
 * the terms relative to that one's. A piece of the input is tried against the present reference.
 * Only if its terms come out large does the reference move, and the total shrink to match. So the
 * input is mostly read once, and a total fades before the errors of many rescalings can add up. */
#include "_cpu/simd/math/functions.h"
#include "totals.h"

enum { SUM, SUM_ERROR, REFERENCE, PLANES };
enum { LARGE_TERM = 4 }; /* a piece whose average term is above this moves the reference */

typedef enum {
    EXPONENTIALS, /* exp(x - reference) */
    SQUARES,      /* (x / reference)^2, where the reference is a power of two, to keep that exact */
    POWERS        /* (x / reference)^order, for x >= 0 */
} terms_t;

#define TYPED(name) PASTE(name, real)
#define real BY_PRECISION(f32, f64)
#define vreal BY_PRECISION(vf32, vf64)
#define vmask BY_PRECISION(vi32, vi64)

#define BY_PRECISION(for_f32, for_f64) for_f32
#include "relative_sum.h"
#undef BY_PRECISION
#define BY_PRECISION(for_f32, for_f64) for_f64
#include "relative_sum.h"

static void take_logarithms(f64 *x, int64_t count) {
    for (int64_t done = 0; done < count; done += LANES(f64)) {
        int64_t fresh = lesser(count - done, LANES(f64));
        store_ending_f64(x + done, fresh, log_f64(load_ending_f64(x + done, fresh)));
    }
}

static f64 scaled_root(f64 reference, f64 sum, f64 order) {
    f64 root = pow(sum, 1 / order);
    return isnormal(root) ? reference * root : exp(log(reference) + log(sum) / order);
}

/* A step for the terms that the order calls for, compiled apart for each. */
#define BY_ORDER(step, ...)                                                                        \
    (totals.parameter == 2 ? step(SQUARES, __VA_ARGS__) : step(POWERS, __VA_ARGS__))
#define OF_EXPONENTIALS(step, ...) step(EXPONENTIALS, __VA_ARGS__)

#define RELATIVE_SUM(name, T, WITH_TERMS)                                                          \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        clear_planes(totals, PLANES, outputs);                                                     \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        WITH_TERMS(add_rows_##T, totals, *batch);                                                  \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        WITH_TERMS(add_columns_##T, totals, *batch);                                               \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        WITH_TERMS(merge_##T, totals, later, outputs);                                             \
    }                                                                                              \
    REDUCER(name, name, LMMC_FLOAT64, PLANES, sizeof(f64), name##_finish)

#define RELATIVE_SUMS(T)                                                                           \
    static void logsumexp_##T##_finish(totals_t totals, int64_t outputs) {                         \
        f64 *value = PLANE(f64, totals, SUM);                                                      \
        finish_f64(totals, outputs);                                                               \
        take_logarithms(value, outputs);                                                           \
        EACH(i, outputs) value[i] += PLANE(T, totals, REFERENCE)[i];                               \
    }                                                                                              \
    static void vector_norm_##T##_finish(totals_t totals, int64_t outputs) {                       \
        f64 *value = PLANE(f64, totals, SUM), order = totals.parameter;                            \
        const T *reference = PLANE(T, totals, REFERENCE);                                          \
        finish_f64(totals, outputs);                                                               \
        if (order == 2) {                                                                          \
            EACH(i, outputs) value[i] = reference[i] * sqrt(value[i]);                             \
            return;                                                                                \
        }                                                                                          \
        for (int64_t i = 0; i < outputs; i++)                                                      \
            value[i] = scaled_root(reference[i], value[i], order);                                 \
    }                                                                                              \
    RELATIVE_SUM(logsumexp_##T, T, OF_EXPONENTIALS)                                                \
    RELATIVE_SUM(vector_norm_##T, T, BY_ORDER)

FOR_FLOATS(RELATIVE_SUMS)
