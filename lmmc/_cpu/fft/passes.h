/* An fft_table, included once for each `real`, with `root_t` as its complex type. */

typedef struct {
    vreal re, im;
} point_t;

/* An element of each signal is a row of `width` vectors of real parts, and then a row of imaginary
 * ones. So pairs of real samples lie as complex ones do. */
INLINE point_t TYPED(get)(const vreal *x, int64_t k, int64_t v, int64_t width) {
    return (point_t){x[2 * k * width + v], x[(2 * k + 1) * width + v]};
}

INLINE void TYPED(put)(vreal *x, int64_t k, int64_t v, int64_t width, point_t point) {
    x[2 * k * width + v] = point.re, x[(2 * k + 1) * width + v] = point.im;
}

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
INLINE void TYPED(split)(vreal *restrict to, const vreal *restrict from, int64_t width,
                         int64_t size, int64_t count, int radix, const transforms_t *t) {
    const root_t *roots = t->roots;
    const int64_t shorter = size / radix, step = count << t->is_real;
    for (int64_t v = 0; v < width; v++)
        for (int64_t p = 0; p < shorter; p++)
            for (int64_t q = 0; q < count; q++) {
                point_t x[GREATEST_RADIX], y[GREATEST_RADIX];
                EACH_POINT(k) x[k] = TYPED(get)(from, q + count * (p + k * shorter), v, width);
                TYPED(butterfly)(y, x, radix, roots, shorter * step);
                if (p > 0) EACH_POINT(k) y[k] = k ? TYPED(turned)(y[k], roots[k * p * step]) : y[k];
                EACH_POINT(k) TYPED(put)(to, q + count * (radix * p + k), v, width, y[k]);
            }
}

/* The same for a greater prime, whose points are paired off once and then read from memory. */
static void TYPED(split_by_prime)(vreal *restrict to, const vreal *restrict from, int64_t width,
                                  int64_t size, int64_t count, int radix, const transforms_t *t) {
    const root_t *roots = t->roots;
    const int64_t shorter = size / radix, step = count << t->is_real, apart = count * shorter;
    point_t sums[GREATEST_PRIME / 2 + 1], differences[GREATEST_PRIME / 2 + 1], y[2];
    for (int64_t v = 0; v < width; v++)
        for (int64_t p = 0; p < shorter; p++)
            for (int64_t q = 0; q < count; q++) {
                const int64_t in = q + count * p, out = q + count * radix * p;
                const point_t first = TYPED(get)(from, in, v, width);
                point_t total = first;
                for (int k = 1; 2 * k < radix; k++) {
                    const point_t a = TYPED(get)(from, in + apart * k, v, width);
                    const point_t b = TYPED(get)(from, in + apart * (radix - k), v, width);
                    sums[k] = TYPED(plus)(a, b), differences[k] = TYPED(minus)(a, b);
                    total = TYPED(plus)(total, sums[k]);
                }
                TYPED(put)(to, out, v, width, total);
                for (int j = 1; 2 * j < radix; j++) {
                    point_t cosines = first, sines = {{0}, {0}};
                    for (int k = 1, m = j; 2 * k < radix; k++, m += m + j < radix ? j : j - radix) {
                        const root_t root = roots[m * shorter * step];
                        cosines = TYPED(add_multiple)(cosines, __real__ root, sums[k]);
                        sines = TYPED(add_multiple)(sines, __imag__ root, differences[k]);
                    }
                    TYPED(mix)(&y[0], &y[1], cosines, sines);
                    UNROLLED for (int side = 0; side < 2; side++) {
                        const int k = side ? radix - j : j;
                        if (p > 0) y[side] = TYPED(turned)(y[side], roots[k * p * step]);
                        TYPED(put)(to, out + count * k, v, width, y[side]);
                    }
                }
            }
}

/* Gives whichever of its two buffers ends up with the result. */
static vreal *TYPED(forward)(vreal *x, vreal *spare, int64_t width, int64_t size,
                             const transforms_t *t) {
    for (int64_t count = 1; size > 1;) {
        vreal *y = spare;
        int radix = size % 4 ? 2 : 4;
        while (size % radix) radix++;
        if (radix == 4) TYPED(split)(y, x, width, size, count, 4, t);
        else if (radix == 2) TYPED(split)(y, x, width, size, count, 2, t);
        else if (radix == 3) TYPED(split)(y, x, width, size, count, 3, t);
        else if (radix == 5) TYPED(split)(y, x, width, size, count, 5, t);
        else TYPED(split_by_prime)(y, x, width, size, count, radix, t);
        spare = x, x = y, size /= radix, count *= radix;
    }
    return x;
}

/* Pairs of real samples pass for `half` as many complex ones. This turns their spectrum into twice
 * the real signal's, and the conjugate of the real signal's into the conjugate of theirs. */
static void TYPED(untangle)(vreal *x, int64_t width, int64_t half, const root_t *roots) {
    for (int64_t k = 0; 2 * k <= half; k++)
        for (int64_t v = 0; v < width; v++) {
            const point_t a = TYPED(get)(x, k, v, width), b = TYPED(get)(x, half - k, v, width);
            const point_t even = {a.re + b.re, a.im - b.im};
            const point_t odd = TYPED(turned)((point_t){a.im + b.im, b.re - a.re}, roots[k]);
            const point_t mirrored = {even.re - odd.re, odd.im - even.im + 0}; /* never -0 */
            TYPED(put)(x, half - k, v, width, mirrored);
            TYPED(put)(x, k, v, width, TYPED(plus)(even, odd));
        }
}

/* Adding zero keeps a conjugate from making a negative one. */
static void TYPED(rescale)(vreal *x, int64_t width, int64_t size, real scale, bool conjugates) {
    const real imaginary_scale = conjugates ? -scale : scale;
    for (int64_t k = 0; k < size; k++)
        for (int64_t v = 0; v < width; v++) {
            const point_t a = TYPED(get)(x, k, v, width);
            TYPED(put)(x, k, v, width, (point_t){a.re * scale, a.im * imaginary_scale + 0});
        }
}

/* Moves `count` signals of `size` elements, each of one or two `parts`, to or from a buffer. */
static void TYPED(stage)(vreal *x, int64_t width, tile_t signals, int64_t count, int64_t size,
                         int parts, bool stores) {
    if (parts == 2 && signals.row_stride == sizeof(root_t)) { /* the lanes lie side by side */
        for (int64_t k = 0; k < size; k++) {
            real *restrict stored = (real *)(signals.data + k * signals.column_stride);
            real *restrict re = (real *)(x + 2 * k * width);
            real *restrict im = re + width * LANES(real);
            if (stores) EACH(i, count) stored[2 * i] = re[i], stored[2 * i + 1] = im[i];
            else EACH(i, count) re[i] = stored[2 * i], im[i] = stored[2 * i + 1];
        }
        return;
    }
    if (parts == 2 && signals.column_stride == sizeof(root_t))
        signals.column_stride = sizeof(real), size *= 2, parts = 1;
    for (int part = 0; part < parts; part++) {
        const tile_t staged = {(char *)(x + part * width), parts * width * VECTOR_BYTES,
                               sizeof(real)};
        const tile_t stored = {signals.data + part * sizeof(real), signals.column_stride,
                               signals.row_stride};
        if (stores) KERNEL(copy_tile)(stored, staged, size, count, sizeof(real));
        else KERNEL(copy_tile)(staged, stored, size, count, sizeof(real));
    }
}

/* Zero times an element is NaN unless that is finite. Unused lanes hold zeros. */
static bool TYPED(are_finite)(const vreal *x, int64_t count) {
    vi8 found = {0};
    for (int64_t i = 0; i < count; i++) found |= (vi8)(x[i] * 0 != 0);
    return !any_byte(found);
}

/* The inverse is the conjugate of the transform of the conjugate. */
static void TYPED(transform)(const transforms_t *t) {
    const bool from_real = t->is_real && !t->is_inverse, to_real = t->is_real && t->is_inverse;
    const int64_t size = t->length >> t->is_real, bins = size + t->is_real;
    const int64_t wanted = from_real ? t->length : bins;
    const int64_t width = (t->count - 1) / LANES(real) + 1;
    const size_t row_bytes = (size_t)width * VECTOR_BYTES;
    const real scale = (real)(from_real ? t->scale / 2 : t->scale);
    vreal *x = t->scratch;
    if (t->count % LANES(real) || t->given < wanted) memset(x, 0, 2 * (size_t)bins * row_bytes);
    TYPED(stage)(x, width, t->from, t->count, t->given < wanted ? t->given : wanted, 2 - from_real,
                 false);
    if (t->is_inverse) TYPED(rescale)(x, width, bins, 1, true);
    if (to_real) { /* the first and last frequencies have no imaginary parts */
        memset(x + width, 0, row_bytes);
        memset(x + (2 * size + 1) * width, 0, row_bytes);
        TYPED(untangle)(x, width, size, t->roots);
    }
    x = TYPED(forward)(x, x + 2 * bins * width, width, size, t);
    if (scale != 1 || t->is_inverse) TYPED(rescale)(x, width, size, scale, t->is_inverse);
    if (from_real) { /* after the halving, lest twice the spectrum overflow */
        memcpy(x + 2 * size * width, x, 2 * row_bytes);
        TYPED(untangle)(x, width, size, t->roots);
    }
    if (!TYPED(are_finite)(x, 2 * (to_real ? size : bins) * width))
        __atomic_store_n(t->is_finite, 0, __ATOMIC_RELAXED);
    TYPED(stage)(x, width, t->to, t->count, to_real ? t->length : bins, 2 - to_real, true);
}

/* Past the first eighth or half, each is an earlier one reflected. */
static void TYPED(list_roots)(void *list, int64_t length) {
    root_t *roots = list;
    for (int64_t k = 0; k < length; k++)
        if (2 * k > length) {
            roots[k] = (root_t)__builtin_conj(roots[length - k]);
        } else if (length % 4 == 0 && 8 * k > length) {
            const root_t other = roots[4 * k > length ? k - length / 4 : length / 4 - k];
            roots[k] = __builtin_complex(4 * k > length ? __imag__ other : -__imag__ other,
                                         -__real__ other);
        } else {
            roots[k] = (root_t)root_of_unity(k, length);
        }
}

/* Each is the product of two from short lists, by the high and the low bits of its exponent. */
static void TYPED(list_powers)(const powers_t *powers) {
    const powers_t p = *powers;
    const int64_t mask = ((int64_t)1 << p.shift) - 1;
    c128 *low = p.scratch, *high = low + mask + 1;
    root_t *to = p.to;
    for (int64_t k = 0; k <= mask; k++) low[k] = root_of_unity(k, p.order);
    for (int64_t k = 0; k << p.shift < p.order; k++) high[k] = root_of_unity(k << p.shift, p.order);
    for (int64_t r = 0; r < p.rows; r++)
        for (int64_t c = 0, exponent = 0; c < p.columns; c++) {
            const c128 a = high[exponent >> p.shift], b = low[exponent & mask];
            const f64 re = __real__ a * __real__ b - __imag__ a * __imag__ b;
            const f64 im = __real__ a * __imag__ b + __imag__ a * __real__ b;
            *to++ = __builtin_complex((real)re, (real)(p.is_inverse ? -im : im));
            exponent += p.squares ? 2 * c + 1 : r + 1;
            exponent -= exponent >= p.order ? p.order : 0;
        }
}

/* `untangle`, along one row. */
static void TYPED(untangle_row)(void *row, int64_t half, const void *list, bool is_inverse) {
    real *x = row;
    const real *roots = list, sign = is_inverse ? -1 : 1;
    if (is_inverse) x[1] = x[2 * half + 1] = 0;
    else x[2 * half] = x[0], x[2 * half + 1] = x[1];
    for (int64_t k = 0; 2 * k <= half; k++) {
        real *a = x + 2 * k, *b = x + 2 * (half - k);
        const real even_re = a[0] + b[0], even_im = sign * (a[1] - b[1]);
        const real re = sign * (a[1] + b[1]), im = b[0] - a[0];
        const real odd_re = re * roots[2 * k] - im * roots[2 * k + 1];
        const real odd_im = re * roots[2 * k + 1] + im * roots[2 * k];
        b[0] = even_re - odd_re, b[1] = sign * (odd_im - even_im) + 0;
        a[0] = even_re + odd_re, a[1] = sign * (even_im + odd_im) + 0;
    }
}

const fft_table_t KERNEL(TYPED(fft_table)) = {LANES(real), TYPED(list_roots), TYPED(transform),
                                              TYPED(list_powers), TYPED(untangle_row)};

#undef EACH_POINT
#undef real
#undef root_t
