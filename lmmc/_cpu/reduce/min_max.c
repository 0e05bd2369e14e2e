/* The least or greatest element, and its index. NaN beats every number, and among equals the
 * first wins. */
#include <math.h>

#include "_cpu/elementwise/light_ops.h"
#include "totals.h"

/* An index is looked for only in the block that held the extreme. */
#define SEARCH_BLOCK(T) (64 * LANES(T))

/* For scalars and vectors alike. */
#define INTEGER_BEATS(x, is, best) ((x) is (best))
#define FLOAT_BEATS(x, is, best) (((x) is (best)) | (((x) != (x)) & ((best) == (best))))
/* Cheaper, where it does not matter which of two NaNs wins. */
#define INTEGER_REPLACES INTEGER_BEATS
#define FLOAT_REPLACES(x, is, best) (((x) is (best)) | ((x) != (x)))

/* For vectors, where a NaN in x is looked for apart. */
#define INTEGER_WINNER(T, x, is, best) select_##T((x) is (best), x, best)
#define FLOAT_WINNER(T, x, is, best) (0 is 1 ? if_less_##T(x, best) : if_greater_##T(x, best))

/* Only if a row's sum is NaN can it hold one, and a sum is cheaper than a test of each vector. */
#define INTEGER_PROBE(sum, x)
#define FLOAT_PROBE(sum, x) ((sum) += (x))
#define INTEGER_NAN 0
#define FLOAT_NAN NAN

#define EXTREME(name, T, KIND, dtype, is, worst)                                                   \
    INLINE T name##_of(const T *x, int64_t length, T best) {                                       \
        if (length < LANES(T)) {                                                                   \
            _Pragma("GCC unroll 1") for (int64_t i = 0; i < length; i++)                           \
                best = KIND##_REPLACES(x[i], is, best) ? x[i] : best;                              \
            return best;                                                                           \
        }                                                                                          \
        /* Starting from the last vector covers the tail. */                                       \
        v##T top = load_##T(x + length - LANES(T)), probe = top;                                   \
        v##T chains[CHAINS] = {top, top, top, top}, probes[CHAINS] = {{0}};                        \
        int64_t i = 0;                                                                             \
        for (; i + CHAINS * LANES(T) <= length; i += CHAINS * LANES(T)) {                          \
            prefetch_ahead(x + i, CHAINS * VECTOR_BYTES);                                          \
            UNROLLED for (int j = 0; j < CHAINS; j++) {                                            \
                v##T next = load_##T(x + i + j * LANES(T));                                        \
                chains[j] = KIND##_WINNER(T, next, is, chains[j]);                                 \
                KIND##_PROBE(probes[j], next);                                                     \
            }                                                                                      \
        }                                                                                          \
        for (; i + LANES(T) < length; i += LANES(T)) {                                             \
            v##T next = load_##T(x + i);                                                           \
            top = KIND##_WINNER(T, next, is, top);                                                 \
            KIND##_PROBE(probe, next);                                                             \
        }                                                                                          \
        UNROLLED for (int j = 0; j < CHAINS; j++) top = KIND##_WINNER(T, chains[j], is, top);      \
        probe += (probes[0] + probes[1]) + (probes[2] + probes[3]);                                \
        EACH_DISTANCE(distance, T, 1)                                                              \
            top = KIND##_WINNER(T, swap_lanes_##T(top, distance), is, top);                        \
        if (any_lane(probe != probe)) {                                                            \
            T suspect = x[find_##T(x, 0, length, KIND##_NAN)];                                     \
            if (suspect != suspect) return suspect;                                                \
        }                                                                                          \
        return top[0] is best ? top[0] : best;                                                     \
    }                                                                                              \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        for (int64_t i = 0; i < outputs; i++) ((T *)totals.value)[i] = worst;                      \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        T *best = (T *)totals.value;                                                               \
        for (int64_t r = 0; r < batch->outputs; r++)                                               \
            best[r] = name##_of(LINE(T, batch, r), batch->length, best[r]);                        \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        T *best = (T *)totals.value;                                                               \
        const T *x = (const T *)later.value;                                                       \
        EACH(i, outputs) best[i] = KIND##_REPLACES(x[i], is, best[i]) ? x[i] : best[i];            \
    }                                                                                              \
    /* The last vector overlaps the one before, which does no harm. */                             \
    INLINE void name##_group(T *best, batch_t batch, int64_t first, int rows) {                    \
        for (int64_t i = 0; i < batch.outputs; i += LANES(T)) {                                    \
            int64_t at = lesser(i, batch.outputs - LANES(T));                                      \
            v##T top = load_##T(best + at);                                                        \
            __typeof__(top == top) nans = top != top;                                              \
            UNROLLED for (int r = 0; r < rows; r++) {                                              \
                v##T x = load_##T(LINE(T, &batch, first + r) + at);                                \
                top = KIND##_WINNER(T, x, is, top), nans |= x != x;                                \
            }                                                                                      \
            store_##T(best + at, (v##T)((__typeof__(nans))top | nans)); /* all ones is a NaN */    \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        if (batch->outputs >= LANES(T)) {                                                          \
            int64_t first = 0;                                                                     \
            for (; first + ROW_GROUP <= batch->length; first += ROW_GROUP)                         \
                name##_group((T *)totals.value, *batch, first, ROW_GROUP);                         \
            UNROLLED for (int rows = 1; rows < ROW_GROUP; rows++)                                  \
                if (rows == batch->length - first)                                                 \
                    name##_group((T *)totals.value, *batch, first, rows);                          \
            return;                                                                                \
        }                                                                                          \
        for (int64_t r = 0; r < batch->length; r++)                                                \
            name##_merge(totals, (totals_t){.value = (char *)LINE(T, batch, r)}, batch->outputs);  \
    }                                                                                              \
    REDUCER(name, name, dtype, 1, sizeof(T), finish_nothing)

/* `value` holds the indices. An element equal to `worst` never wins, which leaves index 0. */
#define POSITION(name, extreme, T, Row, KIND, is)                                                  \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        memset(totals.value, 0, (size_t)outputs * sizeof(i64));                                    \
        extreme##_start((totals_t){.value = PLANE(char, totals, 1)}, outputs);                     \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        T *best = PLANE(T, totals, 1);                                                             \
        for (int64_t r = 0; r < batch->outputs; r++) {                                             \
            const T *x = LINE(T, batch, r);                                                        \
            int64_t winning_block = -1;                                                            \
            T top = best[r];                                                                       \
            for (int64_t i = 0; i < batch->length; i += SEARCH_BLOCK(T)) {                         \
                T found = extreme##_of(x + i, lesser(batch->length - i, SEARCH_BLOCK(T)), top);    \
                winning_block += (i - winning_block) * KIND##_BEATS(found, is, top), top = found;  \
            }                                                                                      \
            best[r] = top;                                                                         \
            if (winning_block >= 0)                                                                \
                ((i64 *)totals.value)[r] =                                                         \
                    batch->first_index + find_##T(x, winning_block, batch->length, top);           \
        }                                                                                          \
    }                                                                                              \
    /* Within a few rows, a winner's row fits in a lane as narrow as the elements. */              \
    INLINE void name##_strip(totals_t totals, const batch_t *batch, int64_t first, int64_t at) {   \
        v##T top = load_##T(PLANE(T, totals, 1) + at);                                             \
        v##Row winners = splat_##Row(-1), row = {0};                                               \
        for (int64_t r = first; r < lesser(first + CHAIN_LENGTH, batch->length); r++, row += 1) {  \
            v##T x = load_##T(LINE(T, batch, r) + at);                                             \
            v##Row wins = (v##Row)KIND##_BEATS(x, is, top);                                        \
            winners = select_##Row(wins, row, winners), top = select_##T(wins, x, top);            \
        }                                                                                          \
        if (!any_lane(winners >= 0)) return;                                                       \
        Row rows[LANES(T)];                                                                        \
        i64 *index = PLANE(i64, totals, 0) + at, base = batch->first_index + first;                \
        store_##T(PLANE(T, totals, 1) + at, top);                                                  \
        store_##Row(rows, winners);                                                                \
        EACH(i, LANES(T)) {                                                                        \
            i64 kept = rows[i] < 0 ? -1 : 0;                                                       \
            index[i] = (index[i] & kept) | ((base + rows[i]) & ~kept);                             \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        T *best = PLANE(T, totals, 1);                                                             \
        int64_t outputs = batch->outputs;                                                          \
        if (outputs < LANES(T)) {                                                                  \
            for (int64_t r = 0; r < batch->length; r++)                                            \
                for (int64_t i = 0; i < outputs; i++) {                                            \
                    T x = LINE(T, batch, r)[i];                                                    \
                    if (KIND##_BEATS(x, is, best[i]))                                              \
                        best[i] = x, PLANE(i64, totals, 0)[i] = batch->first_index + r;            \
                }                                                                                  \
            return;                                                                                \
        }                                                                                          \
        /* The last strip may overlap the one before: nothing wins twice. */                       \
        for (int64_t first = 0; first < batch->length; first += CHAIN_LENGTH)                      \
            for (int64_t at = 0; at < outputs; at += LANES(T))                                     \
                name##_strip(totals, batch, first, lesser(at, outputs - LANES(T)));                \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        T *best = PLANE(T, totals, 1), *x = PLANE(T, later, 1);                                    \
        for (int64_t i = 0; i < outputs; i++)                                                      \
            if (KIND##_BEATS(x[i], is, best[i]))                                                   \
                best[i] = x[i], ((i64 *)totals.value)[i] = ((i64 *)later.value)[i];                \
    }                                                                                              \
    REDUCER(name, name, LMMC_INT64, 2, sizeof(i64), finish_nothing)

/* The position of a mask's first set byte, or one past the end of any row. */
INLINE u64 first_byte(vi8 mask) {
#if defined(__aarch64__)
    enum { BITS = 4 };
    u64 bits = vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)mask, 4), 0);
#elif VECTOR_BYTES == 64
    enum { BITS = 1 };
    u64 bits = _mm512_movepi8_mask((x86_bits_t)mask);
#else
    enum { BITS = 1 };
    u64 bits = (u32)X86(movemask_epi8)((x86_bits_t)mask);
#endif
    return (u64)__builtin_ctzll(bits | 1ull << 63) / BITS + ((u64)(bits == 0) << 60);
}

#define INTEGER_MATCHES(x, wanted) ((x) == (wanted))
#define FLOAT_MATCHES(x, wanted) (((x) == (wanted)) | ((x) != (x)))

#define EXTREMES(T, Row, KIND, dtype, lowest, highest)                                             \
    /* The first match from `i` on. The last index stands in if a racing writer removed it. */     \
    INLINE int64_t find_##T(const T *x, int64_t i, int64_t length, T wanted) {                     \
        int64_t first = length - 1;                                                                \
        if (length < LANES(T)) {                                                                   \
            for (int64_t k = length - 2; k >= i; k--)                                              \
                first = KIND##_MATCHES(x[k], wanted) ? k : first;                                  \
            return first;                                                                          \
        }                                                                                          \
        /* Where the match lies is not predictable, so several vectors share one branch. */        \
        for (; i + CHAINS * LANES(T) < length; i += CHAINS * LANES(T)) {                           \
            vi8 matches = {0};                                                                     \
            UNROLLED for (int j = 0; j < CHAINS; j++)                                              \
                matches |= (vi8)KIND##_MATCHES(load_##T(x + i + j * LANES(T)), wanted);            \
            if (any_lane(matches)) break;                                                          \
        }                                                                                          \
        UNROLLED for (int j = 0; j < CHAINS; j++) {                                                \
            int64_t at = lesser(i + j * LANES(T), length - LANES(T));                              \
            vi8 matches = (vi8)KIND##_MATCHES(load_##T(x + at), wanted);                           \
            first = lesser(first, at + (int64_t)(first_byte(matches) / sizeof(T)));                \
        }                                                                                          \
        return first;                                                                              \
    }                                                                                              \
    EXTREME(amin_##T, T, KIND, dtype, <, highest)                                                  \
    EXTREME(amax_##T, T, KIND, dtype, >, lowest)                                                   \
    POSITION(argmin_##T, amin_##T, T, Row, KIND, <)                                                \
    POSITION(argmax_##T, amax_##T, T, Row, KIND, >)

EXTREMES(i8, i8, INTEGER, LMMC_INT8, INT8_MIN, INT8_MAX)
EXTREMES(i16, i16, INTEGER, LMMC_INT16, INT16_MIN, INT16_MAX)
EXTREMES(i32, i32, INTEGER, LMMC_INT32, INT32_MIN, INT32_MAX)
EXTREMES(i64, i64, INTEGER, LMMC_INT64, INT64_MIN, INT64_MAX)
EXTREMES(u8, i8, INTEGER, LMMC_UINT8, 0, UINT8_MAX)
EXTREMES(u16, i16, INTEGER, LMMC_UINT16, 0, UINT16_MAX)
EXTREMES(u32, i32, INTEGER, LMMC_UINT32, 0, UINT32_MAX)
EXTREMES(u64, i64, INTEGER, LMMC_UINT64, 0, UINT64_MAX)
EXTREMES(f32, i32, FLOAT, LMMC_FLOAT32, -INFINITY, INFINITY)
EXTREMES(f64, i64, FLOAT, LMMC_FLOAT64, -INFINITY, INFINITY)
