/* The sums and the linear map of the channel norms. They work float32 in float64, where no step can
 * leave the range and a large mean costs no digits.
 *
 * A vector lies along a channel's run, or if the runs are single elements, across the channels. */
#include "_cpu/kernels.h"
#include "_cpu/simd/lanes.h"

enum { WIDTH = LANES(f64), CHAINS = 4, ROWS = 4 };

#define EACH_CHAIN(k) UNROLLED for (int k = 0; k < CHAINS; k++)
#define EACH_ROW(row) for (int64_t row = 0; row < b->rows; row++)

/* The element at `i` of a row. */
INLINE void sum_one(const channel_block_t *b, bool has_grad, int64_t row, int64_t i, f64 centre,
                    f64 *sum, f64 *product) {
    f64 offset = ROW(f32, b->x, row)[i] - centre;
    f64 term = has_grad ? ROW(f32, b->grad, row)[i] : offset;
    *sum += term, *product += term * offset;
}

INLINE void sum_vector(const channel_block_t *b, bool has_grad, int64_t row, int64_t i, vf64 centre,
                       vf64 *sum, vf64 *product) {
    vf64 offset = load_widened(ROW(f32, b->x, row) + i) - centre;
    vf64 term = has_grad ? load_widened(ROW(f32, b->grad, row) + i) : offset;
    *sum += term, *product = fma_f64(term, offset, *product);
}

/* A few rows at a time: going down whole columns would defeat the prefetcher. */
INLINE void sum_across(const channel_block_t *b, bool has_grad, int64_t row, int rows,
                       int64_t end) {
    for (int64_t c = 0; c < end; c += WIDTH) {
        vf64 sum = load_f64(b->sums + c), product = load_f64(b->products + c);
        UNROLLED for (int k = 0; k < rows; k++)
            sum_vector(b, has_grad, row + k, c, load_f64(b->centres + c), &sum, &product);
        store_f64(b->sums + c, sum), store_f64(b->products + c, product);
    }
}

INLINE void sum_along(const channel_block_t *b, bool has_grad, int64_t c) {
    const vf64 centre = splat_f64(b->centres[c]);
    vf64 sums[CHAINS] = {0}, products[CHAINS] = {0};
    f64 sum = 0, product = 0;
    EACH_ROW(row) {
        int64_t i = c * b->length, end = i + b->length;
        for (; i + CHAINS * WIDTH <= end; i += CHAINS * WIDTH)
            EACH_CHAIN(k)
                sum_vector(b, has_grad, row, i + k * WIDTH, centre, sums + k, products + k);
        for (; i + WIDTH <= end; i += WIDTH)
            sum_vector(b, has_grad, row, i, centre, sums, products);
        for (; i < end; i++) sum_one(b, has_grad, row, i, centre[0], &sum, &product);
    }
    EACH_CHAIN(k) if (k) sums[0] += sums[k], products[0] += products[k];
    b->sums[c] += fold_f64(sums[0], 1)[0] + sum;
    b->products[c] += fold_f64(products[0], 1)[0] + product;
}

INLINE void sum_block(const channel_block_t *b, bool has_grad) {
    int64_t row = 0, c = b->length == 1 ? b->channels / WIDTH * WIDTH : 0;
    for (; row + ROWS <= b->rows; row += ROWS) sum_across(b, has_grad, row, ROWS, c);
    for (; row < b->rows; row++) sum_across(b, has_grad, row, 1, c);
    for (; c < b->channels; c++) sum_along(b, has_grad, c);
}

void KERNEL(sum_channels)(const channel_block_t *block) {
    const channel_block_t b = *block;
    if (b.grad.data) sum_block(&b, true);
    else sum_block(&b, false);
}

typedef struct {
    vf64 centre, slope, shift, gain;
} map_t;

INLINE map_t map_of(const channel_block_t *b, bool has_grad, int64_t c, bool across) {
#define TERM(array) (across ? load_f64(b->array + c) : splat_f64(b->array[c]))
    return (map_t){TERM(centres), TERM(slopes), TERM(shifts), has_grad ? TERM(gains) : (vf64){0}};
#undef TERM
}

INLINE vf64 mapped(map_t map, bool has_grad, vf64 x, vf64 grad) {
    return fma_f64(x - map.centre, map.slope,
                   has_grad ? fma_f64(grad, map.gain, map.shift) : map.shift);
}

INLINE void map_vector(const channel_block_t *b, bool has_grad, int64_t row, int64_t i, map_t map) {
    vf64 x = load_widened(ROW(f32, b->x, row) + i);
    vf64 grad = has_grad ? load_widened(ROW(f32, b->grad, row) + i) : x;
    store_narrowed(ROW(f32, b->out, row) + i, mapped(map, has_grad, x, grad));
}

INLINE void map_across(const channel_block_t *b, bool has_grad, int64_t row, int rows,
                       int64_t end) {
    for (int64_t c = 0; c < end; c += WIDTH) {
        const map_t map = map_of(b, has_grad, c, true);
        UNROLLED for (int k = 0; k < rows; k++) map_vector(b, has_grad, row + k, c, map);
    }
}

INLINE void map_along(const channel_block_t *b, bool has_grad, int64_t c) {
    const map_t map = map_of(b, has_grad, c, false);
    EACH_ROW(row) {
        int64_t i = c * b->length, end = i + b->length;
        for (; i + WIDTH <= end; i += WIDTH) map_vector(b, has_grad, row, i, map);
        for (; i < end; i++) {
            vf64 x = splat_f64(ROW(f32, b->x, row)[i]);
            vf64 grad = has_grad ? splat_f64(ROW(f32, b->grad, row)[i]) : x;
            ROW(f32, b->out, row)[i] = (f32)mapped(map, has_grad, x, grad)[0];
        }
    }
}

INLINE void map_block(const channel_block_t *b, bool has_grad) {
    int64_t row = 0, c = b->length == 1 ? b->channels / WIDTH * WIDTH : 0;
    for (; row + ROWS <= b->rows; row += ROWS) map_across(b, has_grad, row, ROWS, c);
    for (; row < b->rows; row++) map_across(b, has_grad, row, 1, c);
    for (; c < b->channels; c++) map_along(b, has_grad, c);
}

void KERNEL(map_channels)(const channel_block_t *block) {
    const channel_block_t b = *block;
    if (b.grad.data) map_block(&b, true);
    else map_block(&b, false);
}
