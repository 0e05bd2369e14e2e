/* The sparse kernels, for each dtype. Complex numbers and integers go one lane at a time. */
#include "_cpu/simd/complex_product.h"
#include "_cpu/simd/lanes.h"
#include "kernels.h"

enum {
    PANEL = 8,     /* vectors of a row of the result that stay in registers */
    BLOCK = 256,   /* elements, whose products with a vector are taken in one go */
    RUN = 8,       /* of those, between two requests for the next block's memory */
    LOOKAHEAD = 8, /* elements, for whose dense rows the cache is asked early */
    CACHE_LINE = 64
};

#define OWN(name) PASTE(name, T)
#define UNLIKELY(condition) __builtin_expect(condition, 0)

/* Each declares a variable, or ends the function. */
#define READ_COLUMN(column, at)                                                                    \
    int64_t column = read_position(p->indices, at, is_wide);                                       \
    if (UNLIKELY((uint64_t)column >= (uint64_t)p->columns)) return false
#define READ_STOP(stop, row, least, most)                                                          \
    int64_t stop = read_position(p->offsets, (row) + 1, is_wide);                                  \
    if (UNLIKELY(stop < (least) || stop > (most))) return false
#define READ_PIECE_STOP(stop, this_row, least, end)                                                \
    int64_t stop = (end).element;                                                                  \
    if ((this_row) < (end).row) stop = read_position(p->offsets, (this_row) + 1, is_wide);         \
    if (UNLIKELY(stop < (least) || stop > (end).element)) return false

#define product_f32(a, b) ((a) * (b))
#define product_f64(a, b) ((a) * (b))
#define product_i64(a, b) ((a) * (b))

#define V PASTE(vector, T)
#define STEP ((int)(sizeof(V) / sizeof(T)))
typedef vf32 vector_f32;
typedef vf64 vector_f64;
typedef i64 vector_i64;
typedef c64 vector_c64;
typedef c128 vector_c128;

/* Of the first `count` lanes. */
#define LOAD(from, count)                                                                          \
    ((count) == STEP ? OWN(load)(from) : OWN(load_first)(from, count, (V){0}))
#define STORE(to, count, x) ((count) == STEP ? OWN(store)(to, x) : OWN(store_first)(to, count, x))
#define FIRST(x, count) OWN(select)(OWN(first_lanes)(count), x, (V){0})
#define SPLAT(x) OWN(splat)(x)
#define MULTIPLY_ADD(a, b, c) OWN(fma)(a, b, c)
#define TOTAL(x) OWN(fold)(x, 1)[0]

#define T f32
#define WIDE f64
#include "matmul_steps.h"

#define T f64
#define WIDE f64
#include "matmul_steps.h"

#undef LOAD
#undef STORE
#undef FIRST
#undef SPLAT
#undef MULTIPLY_ADD
#undef TOTAL
#define LOAD(from, count) ((void)(count), *(from))
#define STORE(to, count, x) (*(to) = (x))
#define FIRST(x, count) ((count) > 0 ? (x) : 0)
#define SPLAT(x) (x)
#define MULTIPLY_ADD(a, b, c) (OWN(product)(a, b) + (c))
#define TOTAL(x) (x)

#define T i64
#define WIDE i64
#include "matmul_steps.h"

#define T c64
#define WIDE c128
#include "matmul_steps.h"

#define T c128
#define WIDE c128
#include "matmul_steps.h"
