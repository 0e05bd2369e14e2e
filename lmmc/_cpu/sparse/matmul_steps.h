/* The sparse kernels for one type T, whose widest kin is WIDE. matmul_kernels.c includes this.
 *
 * The steps take `is_wide` as a constant, and a copy of the product, which no store can alias. */

/* The products of some elements with a dense vector. No row's end interrupts this loop. */
INLINE bool OWN(take_products)(const sparse_product_t *p, bool is_wide, int64_t at, int64_t count,
                               T *products) {
    const T *values = (const T *)p->values + at, *dense = p->dense;
    size_t index_size = is_wide ? sizeof(int64_t) : sizeof(int32_t);
    int64_t i = 0;
    for (; i + RUN <= count; i += RUN) {
        __builtin_prefetch((const void *)((uintptr_t)p->indices + (at + i + BLOCK) * index_size));
        __builtin_prefetch((const void *)((uintptr_t)values + (i + BLOCK) * sizeof(T)));
        UNROLLED for (int j = 0; j < RUN; j++) {
            READ_COLUMN(column, at + i + j);
            products[i + j] = OWN(product)(values[i + j], dense[column]);
        }
    }
    for (; i < count; i++) {
        READ_COLUMN(column, at + i);
        products[i] = OWN(product)(values[i], dense[column]);
    }
    return true;
}

/* It takes two vectors at a time, so that short rows of any length cost one step each. */
INLINE T OWN(add_up)(const T *terms, int64_t count) {
    V total = {0};
    for (; count > 2 * STEP; count -= 2 * STEP, terms += 2 * STEP)
        total += LOAD(terms, STEP) + LOAD(terms + STEP, STEP);
    total += FIRST(LOAD(terms, STEP), count) + FIRST(LOAD(terms + STEP, STEP), count - STEP);
    return TOTAL(total);
}

INLINE bool OWN(by_vector)(const sparse_product_t *p, bool is_wide, sparse_cursor_t begin,
                           sparse_cursor_t end, T *carry) {
    T products[BLOCK + 2 * STEP] = {0};
    int64_t at = begin.element, first = at, last = at; /* `products` is of those between */
    for (int64_t row = begin.row; row <= end.row; row++) {
        READ_PIECE_STOP(stop, row, at, end);
        T total = 0;
        while (UNLIKELY(stop > last)) {
            total += OWN(add_up)(products + (at - first), last - at);
            first = at = last, last = end.element - at < BLOCK ? end.element : at + BLOCK;
            if (!OWN(take_products)(p, is_wide, first, last - first, products)) return false;
        }
        total += OWN(add_up)(products + (at - first), stop - at);
        *(row < end.row ? (T *)p->out + row : carry) = total;
        at = stop;
    }
    return true;
}

/* The elements from `at` to `stop`, times `vectors` of `lanes` columns each, from `first` on. */
INLINE bool OWN(row_by_panel)(const sparse_product_t *p, bool is_wide, int64_t at, int64_t stop,
                              T *out, int64_t first, int vectors, int64_t lanes) {
    const T *values = p->values, *dense = (const T *)p->dense + first;
    V totals[PANEL];
    UNROLLED for (int j = 0; j < vectors; j++) totals[j] = (V){0};
    for (; at < stop; at++) {
        READ_COLUMN(column, at);
        if (vectors * sizeof(V) >= CACHE_LINE && at + LOOKAHEAD < p->count) {
            uintptr_t later = read_position(p->indices, at + LOOKAHEAD, is_wide);
            later = (uintptr_t)dense + later * p->width * sizeof(T);
            UNROLLED for (size_t byte = 0; byte < vectors * sizeof(V); byte += CACHE_LINE)
                __builtin_prefetch((const void *)(later + byte));
        }
        const T *row = dense + column * p->width;
        V value = SPLAT(values[at]);
        UNROLLED for (int j = 0; j < vectors; j++)
            totals[j] = MULTIPLY_ADD(value, LOAD(row + j * STEP, lanes), totals[j]);
    }
    UNROLLED for (int j = 0; j < vectors; j++) STORE(out + first + j * STEP, lanes, totals[j]);
    return true;
}

INLINE bool OWN(row_by_matrix)(const sparse_product_t *p, bool is_wide, int64_t at, int64_t stop,
                               T *out) {
    int64_t first = 0;
#define PANELS(vectors)                                                                            \
    for (; p->width - first >= (vectors) * STEP; first += (vectors) * STEP)                        \
        if (!OWN(row_by_panel)(p, is_wide, at, stop, out, first, vectors, STEP)) return false
    PANELS(PANEL);
    PANELS(4);
    PANELS(2);
    PANELS(1);
#undef PANELS
    return STEP == 1 || first == p->width ||
           OWN(row_by_panel)(p, is_wide, at, stop, out, first, 1, p->width - first);
}

static bool OWN(multiply)(const sparse_product_t *product, const sparse_cursor_t *piece,
                          void *carry) {
    const sparse_product_t copy = *product, *p = &copy;
    sparse_cursor_t begin = piece[0], end = piece[1];
    bool is_wide = p->is_wide;
    if (p->width == 1)
        return is_wide ? OWN(by_vector)(p, true, begin, end, carry)
                       : OWN(by_vector)(p, false, begin, end, carry);
    for (int64_t row = begin.row, at = begin.element; row <= end.row; row++) {
        READ_PIECE_STOP(stop, row, at, end);
        T *out = row < end.row ? (T *)p->out + row * p->width : carry;
        if (!OWN(row_by_matrix)(p, is_wide, at, stop, out)) return false;
        at = stop;
    }
    return true;
}

INLINE T OWN(dot)(const T *a, const T *b, int64_t width) {
    if (width == 1) return OWN(product)(*a, *b);
    V total = {0};
    int64_t j = 0;
    for (; j + STEP <= width; j += STEP)
        total = MULTIPLY_ADD(LOAD(a + j, STEP), LOAD(b + j, STEP), total);
    if (j < width) total = MULTIPLY_ADD(LOAD(a + j, width - j), LOAD(b + j, width - j), total);
    return TOTAL(total);
}

static bool OWN(sample)(const sparse_product_t *product, const sparse_cursor_t *piece,
                        void *carry __attribute__((unused))) {
    const sparse_product_t copy = *product, *p = &copy;
    const T *left = p->values, *right = p->dense;
    bool is_wide = p->is_wide;
    int64_t at = piece[0].element;
    for (int64_t row = piece[0].row; row <= piece[1].row && row < p->rows; row++) {
        READ_PIECE_STOP(stop, row, at, piece[1]);
        for (; at < stop; at++) {
            READ_COLUMN(column, at);
            ((T *)p->out)[at] =
                OWN(dot)(left + row * p->width, right + column * p->width, p->width);
        }
    }
    return at == piece[1].element;
}

static bool OWN(scatter)(const sparse_product_t *product) {
    const sparse_product_t copy = *product, *p = &copy;
    const T *values = p->values, *dense = p->dense;
    bool is_wide = p->is_wide;
    for (int64_t row = 0, at = 0; row < p->rows; row++) {
        READ_STOP(stop, row, at, p->count);
        for (WIDE factor = dense[row]; at < stop; at++) {
            READ_COLUMN(column, at);
            ((WIDE *)p->out)[column] += PASTE(product, WIDE)((WIDE)values[at], factor);
        }
    }
    return true;
}

/* A counting sort. Entry c + 1 of `offsets` moves from column c's start to its end. */
static bool OWN(transpose)(const sparse_product_t *product, int64_t *offsets, int64_t *indices,
                           void *values) {
    const sparse_product_t copy = *product, *p = &copy;
    bool is_wide = p->is_wide;
    for (int64_t at = 0; at < p->count; at++) {
        READ_COLUMN(column, at);
        offsets[column + 2]++;
    }
    for (int64_t column = 0; column < p->columns; column++)
        offsets[column + 2] += offsets[column + 1];
    int64_t at = 0;
    for (int64_t row = 0; row < p->rows; row++) {
        READ_STOP(stop, row, at, p->count);
        for (; at < stop; at++) {
            READ_COLUMN(column, at);
            int64_t place = offsets[column + 1]++;
            if (UNLIKELY(place >= p->count)) return false;
            indices[place] = row, ((T *)values)[place] = ((const T *)p->values)[at];
        }
    }
    return at == p->count;
}

const sparse_kernels_t KERNEL(OWN(sparse_kernels)) = {OWN(multiply), OWN(sample), OWN(scatter),
                                                      OWN(transpose)};

#undef T
#undef WIDE
