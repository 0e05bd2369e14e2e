/* A transformer, included once for each `real`, with `root_t` as its complex type. */

typedef struct {
    vreal re, im;
} point_t;

INLINE point_t TYPED(plus)(point_t a, point_t b) { return (point_t){a.re + b.re, a.im + b.im}; }
INLINE point_t TYPED(minus)(point_t a, point_t b) { return (point_t){a.re - b.re, a.im - b.im}; }

INLINE point_t TYPED(turned)(point_t a, root_t root) {
    const vreal c = TYPED(splat)(__real__ root), s = TYPED(splat)(__imag__ root);
    return (point_t){TYPED(fma)(a.re, c, -(a.im * s)), TYPED(fma)(a.re, s, a.im * c)};
}

/* sum + factor * a. */
INLINE point_t TYPED(add_multiple)(point_t sum, real factor, point_t a) {
    const vreal f = TYPED(splat)(factor);
    return (point_t){TYPED(fma)(f, a.re, sum.re), TYPED(fma)(f, a.im, sum.im)};
}

/* a + i b and a - i b. */
INLINE void TYPED(mix)(point_t *sum, point_t *difference, point_t a, point_t b) {
    *sum = (point_t){a.re - b.im, a.im + b.re};
    *difference = (point_t){a.re + b.im, a.im - b.re};
}

/* The transform of `radix` points, whose roots lie `step` apart. */
INLINE void TYPED(butterfly)(point_t *y, const point_t *x, int radix, const root_t *roots,
                             int64_t step) {
    if (radix == 2) {
        y[0] = TYPED(plus)(x[0], x[1]), y[1] = TYPED(minus)(x[0], x[1]);
    } else if (radix == 4) {
        const point_t even = TYPED(plus)(x[0], x[2]), odd = TYPED(plus)(x[1], x[3]);
        y[0] = TYPED(plus)(even, odd), y[2] = TYPED(minus)(even, odd);
        TYPED(mix)(&y[3], &y[1], TYPED(minus)(x[0], x[2]), TYPED(minus)(x[1], x[3]));
    } else { /* opposite points have conjugate roots */
        y[0] = x[0];
        UNROLLED for (int j = 1; j <= GREATEST_RADIX / 2; j++) {
            if (2 * j > radix) break;
            point_t cosines = x[0], sines = {{0}, {0}};
            UNROLLED for (int k = 1; k <= GREATEST_RADIX / 2; k++) {
                if (2 * k > radix) break;
                const root_t root = roots[j * k % radix * step];
                const point_t a = x[k], b = x[radix - k];
                cosines = TYPED(add_multiple)(cosines, __real__ root, TYPED(plus)(a, b));
                sines = TYPED(add_multiple)(sines, __imag__ root, TYPED(minus)(a, b));
            }
            y[0] = TYPED(plus)(y[0], TYPED(plus)(x[j], x[radix - j]));
            TYPED(mix)(&y[j], &y[radix - j], cosines, sines);
        }
    }
}

#define EACH_POINT(k) UNROLLED for (int k = 0; k < GREATEST_RADIX; k++) if (k < radix)

/* Splits each of `count` interleaved transforms of `size` points into `radix` shorter ones. This is
 * Stockham's arrangement, which leaves the frequencies in order. */
INLINE void TYPED(split)(point_t *restrict to, const point_t *restrict from, int64_t size,
                         int64_t count, int radix, const transforms_t *t) {
    const root_t *roots = t->roots;
    const int64_t shorter = size / radix, step = count << t->is_real;
    for (int64_t p = 0; p < shorter; p++)
        for (int64_t q = 0; q < count; q++) {
            point_t x[GREATEST_RADIX], y[GREATEST_RADIX];
            EACH_POINT(k) x[k] = from[q + count * (p + k * shorter)];
            TYPED(butterfly)(y, x, radix, roots, shorter * step);
            if (p > 0) EACH_POINT(k) y[k] = k ? TYPED(turned)(y[k], roots[k * p * step]) : y[k];
            EACH_POINT(k) to[q + count * (radix * p + k)] = y[k];
        }
}

/* Gives whichever of its two buffers ends up with the result. */
static point_t *TYPED(forward)(point_t *x, point_t *spare, int64_t size, const transforms_t *t) {
    for (int64_t count = 1; size > 1;) {
        point_t *y = spare;
        if (size % 4 == 0) TYPED(split)(y, x, size, count, 4, t), size /= 4, count *= 4;
        else if (size % 2 == 0) TYPED(split)(y, x, size, count, 2, t), size /= 2, count *= 2;
        else if (size % 3 == 0) TYPED(split)(y, x, size, count, 3, t), size /= 3, count *= 3;
        else TYPED(split)(y, x, size, count, 5, t), size /= 5, count *= 5;
        spare = x, x = y;
    }
    return x;
}

/* Pairs of real samples pass for `half` as many complex ones. This turns their spectrum into twice
 * the real signal's, and the conjugate of the real signal's into the conjugate of theirs. */
static void TYPED(untangle)(point_t *x, int64_t half, const root_t *roots) {
    for (int64_t k = 0; 2 * k <= half; k++) {
        const point_t a = x[k], b = x[half - k], even = {a.re + b.re, a.im - b.im};
        const point_t odd = TYPED(turned)((point_t){a.im + b.im, b.re - a.re}, roots[k]);
        x[half - k] = (point_t){even.re - odd.re, odd.im - even.im};
        x[k] = TYPED(plus)(even, odd);
    }
}

/* Adding zero keeps a conjugate from making a negative one. */
static void TYPED(rescale)(point_t *x, int64_t size, real scale, bool conjugates) {
    const real imaginary_scale = conjugates ? -scale : scale;
    for (int64_t k = 0; k < size; k++)
        x[k] = (point_t){x[k].re * scale, x[k].im * imaginary_scale + 0};
}

/* Between rows of `size` elements, each of one or two `parts`, and points. */
INLINE void TYPED(stage)(point_t *points, tile_t rows, int64_t count, int64_t size, int parts,
                         bool stores) {
    const bool is_one_run = parts == 1 || rows.column_stride == sizeof(root_t);
    const int runs = is_one_run ? 1 : parts;
    for (int run = 0; run < runs; run++) {
        const tile_t staged = {(char *)((vreal *)points + run), runs * VECTOR_BYTES, sizeof(real)};
        const tile_t stored = {rows.data + run * sizeof(real), rows.column_stride * runs / parts,
                               rows.row_stride};
        KERNEL(copy_tile)(stores ? stored : staged, stores ? staged : stored, size * parts / runs,
                          count, sizeof(real));
    }
}

/* The inverse is the conjugate of the transform of the conjugate. */
static void TYPED(transform)(const transforms_t *t) {
    const bool from_real = t->is_real && !t->is_inverse, to_real = t->is_real && t->is_inverse;
    const int64_t size = t->length >> t->is_real, bins = size + t->is_real;
    const int64_t wanted = from_real ? t->length : bins;
    const real scale = (real)(from_real ? t->scale / 2 : t->scale);
    point_t *const buffer = t->scratch, *const spare = buffer + bins;
    tile_t from = t->from, to = t->to;
    for (int64_t left = t->count; left > 0; left -= LANES(real)) {
        const int64_t count = left < LANES(real) ? left : LANES(real);
        if (count < LANES(real) || t->given < wanted)
            memset(buffer, 0, (size_t)bins * sizeof *buffer);
        TYPED(stage)(buffer, from, count, t->given < wanted ? t->given : wanted, 2 - from_real,
                     false);
        if (t->is_inverse) TYPED(rescale)(buffer, bins, 1, true);
        if (to_real) {
            buffer[0].im = buffer[size].im = (vreal){0};
            TYPED(untangle)(buffer, size, t->roots);
        }
        point_t *result = TYPED(forward)(buffer, spare, size, t);
        if (from_real) {
            result[size] = result[0];
            TYPED(untangle)(result, size, t->roots);
        }
        if (scale != 1 || t->is_inverse)
            TYPED(rescale)(result, size + from_real, scale, t->is_inverse);
        TYPED(stage)(result, to, count, to_real ? t->length : bins, 2 - to_real, true);
        from.data += count * from.row_stride, to.data += count * to.row_stride;
    }
}

static void TYPED(list_roots)(void *list, int64_t length) {
    root_t *roots = list;
    for (int64_t k = 0; k < length; k++)
        roots[k] = 2 * k <= length ? (root_t)root_of_unity(k, length)
                                   : (root_t)__builtin_conj(roots[length - k]);
}

const transformer_t KERNEL(TYPED(transformer)) = {LANES(real), sizeof(point_t), TYPED(list_roots),
                                                  TYPED(transform)};

#undef EACH_POINT
#undef real
#undef root_t
