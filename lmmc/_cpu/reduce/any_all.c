/* all, any and count_nonzero. Each counts the non-zero elements, in counters as narrow as they. */
#include "totals.h"

#define COUNTER(T, Count)                                                                          \
    static int64_t count_##T(const T *x, int64_t length) {                                         \
        int64_t total = 0, i = 0;                                                                  \
        while (i + LANES(Count) <= length) {                                                       \
            Count lanes[LANES(Count)] = {0};                                                       \
            int64_t end = lesser(length, i + UINT8_MAX * LANES(Count));                            \
            for (; i + LANES(Count) <= end; i += LANES(Count))                                     \
                EACH(j, LANES(Count)) lanes[j] += x[i + j] != 0;                                   \
            u16 found = 0;                                                                         \
            _Pragma("GCC unroll 1") for (int j = 0; j < LANES(Count); j++) found += lanes[j];      \
            total += found;                                                                        \
        }                                                                                          \
        u8 rest = 0;                                                                               \
        for (; i < length; i++) rest += x[i] != 0;                                                 \
        return total + rest;                                                                       \
    }

/* How a total changes when `found` of `among` more elements are non-zero, and when it is final. */
#define ALL(total, found, among) ((total) & ((found) == (among)))
#define ANY(total, found, among) ((total) | ((found) != 0))
#define COUNT(total, found, among) ((total) + (found))
#define ALL_IS_SETTLED(total) (!(total))
#define ANY_IS_SETTLED(total) (total)
#define COUNT_IS_SETTLED(total) false

#define TRUTH(name, T, Count, Total, dtype, RULE, initial)                                         \
    static void name##_start(totals_t totals, int64_t outputs) {                                   \
        memset(totals.value, initial, (size_t)outputs * sizeof(Total));                            \
    }                                                                                              \
    static void name##_rows(totals_t totals, const batch_t *batch) {                               \
        Total *total = PLANE(Total, totals, 0);                                                    \
        int64_t length = batch->length;                                                            \
        for (int64_t r = 0; r < batch->outputs; r++)                                               \
            if (!RULE##_IS_SETTLED(total[r]))                                                      \
                total[r] = RULE(total[r], count_##T(LINE(T, batch, r), length), length);           \
    }                                                                                              \
    INLINE void name##_group(Total *total, batch_t batch, int64_t first, int rows) {               \
        EACH(i, batch.outputs) {                                                                   \
            Count found = 0;                                                                       \
            UNROLLED for (int r = 0; r < rows; r++) found += LINE(T, &batch, first + r)[i] != 0;   \
            total[i] = RULE(total[i], found, (Count)rows);                                         \
        }                                                                                          \
    }                                                                                              \
    static void name##_columns(totals_t totals, const batch_t *batch) {                            \
        IN_GROUPS(batch->length, name##_group, PLANE(Total, totals, 0), *batch)                    \
    }                                                                                              \
    static void name##_merge(totals_t totals, totals_t later, int64_t outputs) {                   \
        Total *total = PLANE(Total, totals, 0);                                                    \
        EACH(i, outputs) total[i] = RULE(total[i], PLANE(Total, later, 0)[i], 1);                  \
    }                                                                                              \
    REDUCER(name, name, dtype, 1, sizeof(Total), finish_nothing)

#define TRUTHS(T, Count)                                                                           \
    COUNTER(T, Count)                                                                              \
    TRUTH(all_##T, T, Count, b8, LMMC_BOOL, ALL, 1)                                                \
    TRUTH(any_##T, T, Count, b8, LMMC_BOOL, ANY, 0)                                                \
    TRUTH(count_nonzero_##T, T, Count, i64, LMMC_INT64, COUNT, 0)

TRUTHS(u8, u8)
TRUTHS(u16, u16)
TRUTHS(u32, u32)
TRUTHS(u64, u64)
TRUTHS(f32, u32)
TRUTHS(f64, u64)
TRUTHS(c64, u32)
TRUTHS(c128, u64)
