/* What the reducers' sources share. */
#ifndef LMMC_CPU_REDUCE_TOTALS_H
#define LMMC_CPU_REDUCE_TOTALS_H

#include "_cpu/simd/compensated.h"
#include "_cpu/simd/lanes.h"
#include "reducer.h"

/* Along a row, several short chains of vectors run side by side. Down columns, a group of rows is
 * combined before it touches the totals. */
enum { CHAINS = 4, CHAIN_LENGTH = 16, ROW_GROUP = 8 };

#define LINE(T, batch, r) ((const T *)((batch)->data + (r) * (batch)->stride))
#define PLANE(T, totals, index) ((T *)((totals).value + (index) * (totals).plane_bytes))

/* Defines the reducer `name` from the functions `steps`_start, _rows, _columns and _merge. */
#define REDUCER(name, steps, value_dtype, planes, entry_size, finish)                              \
    const reducer_t KERNEL(name) = {value_dtype,  planes,          entry_size,    steps##_start,   \
                                    steps##_rows, steps##_columns, steps##_merge, finish};

/* Calls step(..., first, rows) for each whole group of rows, and then for each row left over. */
#define IN_GROUPS(length, step, ...)                                                               \
    int64_t first = 0;                                                                             \
    for (; first + ROW_GROUP <= (length); first += ROW_GROUP) step(__VA_ARGS__, first, ROW_GROUP); \
    for (; first < (length); first++) step(__VA_ARGS__, first, 1);

INLINE int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

INLINE void clear_planes(totals_t totals, int planes, int64_t count) {
    for (int plane = 0; plane < planes; plane++)
        memset(PLANE(f64, totals, plane), 0, (size_t)count * sizeof(f64));
}

/* Each adds to a total that is wider than its terms. For f64 the second plane has the error. */
INLINE void accumulate_f32(totals_t totals, int64_t i, f64 x) { PLANE(f64, totals, 0)[i] += x; }
INLINE void accumulate_u64(totals_t totals, int64_t i, u64 x) { PLANE(u64, totals, 0)[i] += x; }
INLINE void accumulate_f64(totals_t totals, int64_t i, f64 x) {
    add_compensated(&PLANE(f64, totals, 0)[i], &PLANE(f64, totals, 1)[i], x);
}

static inline void finish_nothing(totals_t totals, int64_t count) { (void)totals, (void)count; }

static inline void finish_f64(totals_t totals, int64_t count) {
    f64 *value = PLANE(f64, totals, 0), *error = PLANE(f64, totals, 1);
    EACH(i, count) value[i] = compensated(value[i], error[i]);
}

#endif
