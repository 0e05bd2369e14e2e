/* A multiplier, included once for each type of number.
 *
 * The sizes of a tile are constants wherever it is inlined, so that its sums stay in registers. An
 * element's bits never depend on the tile that it falls in. */

#define LOAD TYPED(load)
#define STORE TYPED(store)
#define WIDTH (PANEL_VECTORS * LANES(number))

/* The first `count` lanes, and then zeros. */
INLINE vnumber TYPED(load_part)(const number *from, int64_t count) {
    const int64_t floats = count * (LANES(f32) / LANES(number));
    return (vnumber)load_first_f32((const f32 *)from, floats, (vf32){0});
}

/* Panels, whose vectors lie along the rows of C. Each element sums its products in order. */

/* Fewer lanes than a vector has, for each row. It stores by halves, quarters and so on, because
 * some CPUs take a dozen cycles over a masked store. */
__attribute__((noinline)) static void TYPED(store_edge)(tile_t c, vnumber *sums, int rows,
                                                        int count, bool accumulates) {
    for (int r = 0; accumulates && r < rows; r++)
        sums[r] += TYPED(load_part)(ROW(number, c, r), count);
    UNROLLED for (int lanes = LANES(number) / 2; lanes > 0; lanes /= 2) {
        const int done = count & -2 * lanes;
        for (int r = 0; count & lanes && r < rows; r++)
            memcpy(ROW(number, c, r) + done, (number *)&sums[r] + done, lanes * sizeof(number));
    }
}

/* Adds the products of column k of `a` and row k of a panel. */
INLINE void TYPED(step)(vnumber sums[][PANEL_VECTORS], tile_t a, int rows, number *panel,
                        int vectors, int64_t k, const tile_t *unpacked) {
    vnumber terms[PANEL_VECTORS];
    EACH_BELOW(v, vectors) {
        number *packed = panel + k * WIDTH + v * LANES(number);
        const number *from = unpacked ? ROW(number, *unpacked, k) + v * LANES(number) : packed;
        terms[v] = LOAD(from);
        if (unpacked) STORE(packed, terms[v]);
        if (unpacked && v * VECTOR_BYTES % LINE_BYTES == 0) __builtin_prefetch(from + 2 * WIDTH);
    }
    a.data += k * a.column_stride;
    EACH_SUM(r, rows, v, vectors)
        sums[r][v] = TYPED(fma)(TYPED(splat)(*ROW(number, a, r)), terms[v], sums[r][v]);
}

INLINE void TYPED(tile)(const panels_t *p, int64_t row, int rows, int64_t column, int vectors,
                        bool packs) {
    const tile_t c = {(char *)(ROW(number, p->c, row) + column), p->c.row_stride, sizeof(number)};
    const tile_t a = {ROW(char, p->a, row), p->a.row_stride, p->a.column_stride};
    const tile_t b = {p->unpacked.data + column * sizeof(number), p->unpacked.row_stride, 0};
    const int64_t depth = p->depth;
    number *panel = (number *)p->b + column * depth;
    vnumber sums[NARROW_ROWS][PANEL_VECTORS];
    EACH_SUM(r, rows, v, vectors) {
        sums[r][v] = (vnumber){0};
        __builtin_prefetch(ROW(number, c, r) + (v + 1) * LANES(number) - 1, 1);
    }
    if (rows == tallest_tile(vectors)) /* the others are too rare to repay the code */
        _Pragma("GCC unroll 4") for (int64_t k = 0; k < depth; k++)
            TYPED(step)(sums, a, rows, panel, vectors, k, packs ? &b : NULL);
    else
        for (int64_t k = 0; k < depth; k++)
            TYPED(step)(sums, a, rows, panel, vectors, k, packs ? &b : NULL);
    const bool accumulates = p->accumulates;
    const bool is_ragged = !packs && column + vectors * LANES(number) > p->columns;
    vnumber edge[NARROW_ROWS];
    EACH_SUM(r, rows, v, vectors) {
        number *out = ROW(number, c, r) + v * LANES(number);
        if (v == vectors - 1 && is_ragged) edge[r] = sums[r][v];
        else STORE(out, accumulates ? LOAD(out) + sums[r][v] : sums[r][v]);
    }
    if (is_ragged)
        TYPED(store_edge)((tile_t){c.data + (vectors - 1) * VECTOR_BYTES, c.row_stride, 0}, edge,
                          rows, (int)(p->columns % LANES(number)), accumulates);
}

/* The tiles from `row` down, in the panels from `first` to `end`. */
__attribute__((noinline)) static void TYPED(sweep)(const panels_t *p, int64_t row, int64_t first,
                                                   int64_t end, int64_t vector_count) {
    AS_CONSTANT(vectors, vector_count, PANEL_VECTORS) {
        for (int share; row < p->rows; row += share) {
            share = next_share(p->rows - row, tallest_tile(vectors));
            AS_CONSTANT(rows, share, tallest_tile(vectors))
                for (int64_t column = first; column < end; column += WIDTH)
                    TYPED(tile)(p, row, rows, column, vectors, false);
        }
    }
}

/* Packs the panels up to `end`, and gives how many rows it multiplied meanwhile. */
static int TYPED(pack_whole_panels)(const panels_t *p, int64_t end) {
    const int share = next_share(p->rows, PANEL_ROWS);
    AS_CONSTANT(rows, share, PANEL_ROWS)
        for (int64_t column = 0; column < end; column += WIDTH)
            TYPED(tile)(p, 0, rows, column, PANEL_VECTORS, true);
    return share;
}

static void TYPED(pack_last_panel)(const panels_t *p, int64_t first) {
    const tile_t source = p->unpacked;
    const int64_t depth = p->depth, columns = p->columns;
    for (int64_t column = first; column < columns; column += LANES(number)) {
        const int64_t count = columns - column < LANES(number) ? columns - column : LANES(number);
        number *b = (number *)p->b + first * depth + (column - first);
        for (int64_t k = 0; k < depth; k++)
            STORE(b + k * WIDTH, TYPED(load_part)(ROW(number, source, k) + column, count));
    }
}

static void TYPED(multiply_panels)(const panels_t *p) {
    const int64_t whole = p->columns & -WIDTH;
    if (whole > 0) {
        const int64_t done = p->unpacked.data ? TYPED(pack_whole_panels)(p, whole) : 0;
        TYPED(sweep)(p, done, 0, whole, PANEL_VECTORS);
    }
    if (whole < p->columns) {
        if (p->unpacked.data) TYPED(pack_last_panel)(p, whole);
        TYPED(sweep)(p, 0, whole, p->columns, (p->columns - whole - 1) / LANES(number) + 1);
    }
}

/* Dots, whose vectors lie along the depth. */

INLINE void TYPED(dots)(const panels_t *p, int64_t row, int64_t column, int columns) {
    const int64_t depth = p->depth, whole = depth & -LANES(number);
    const tile_t b = {p->unpacked.data + column * p->unpacked.column_stride,
                      p->unpacked.column_stride, sizeof(number)};
    const number *a[DOT_ROWS]; /* those past the last row repeat the first */
    vnumber sums[DOT_ROWS][DOT_COLUMNS];
    UNROLLED for (int r = 0; r < DOT_ROWS; r++)
        a[r] = ROW(number, p->a, row + r < p->rows ? row + r : row);
    EACH_SUM(r, DOT_ROWS, j, columns) sums[r][j] = (vnumber){0};
    if (whole < depth)
        EACH_SUM(r, DOT_ROWS, j, columns)
            sums[r][j] = TYPED(load_part)(a[r] + whole, depth - whole) *
                         TYPED(load_part)(ROW(number, b, j) + whole, depth - whole);
    for (int64_t k = 0; k < whole; k += LANES(number))
        EACH_SUM(r, DOT_ROWS, j, columns)
            sums[r][j] = TYPED(fma)(LOAD(a[r] + k), LOAD(ROW(number, b, j) + k), sums[r][j]);
    EACH_SUM(r, DOT_ROWS, j, columns) {
        if (row + r >= p->rows) continue;
        number *out = ROW(number, p->c, row + r) + column + j;
        *out = (p->accumulates ? *out : 0) + TYPED(fold)(sums[r][j], 1)[0];
    }
}

static void TYPED(multiply_dots)(const panels_t *p) {
    for (int64_t row = 0; row < p->rows; row += DOT_ROWS) {
        for (int64_t column = 0, share; column < p->columns; column += share) {
            share = next_share(p->columns - column, DOT_COLUMNS);
            AS_CONSTANT(columns, share, DOT_COLUMNS) TYPED(dots)(p, row, column, columns);
        }
    }
}

/* Tiny matrices, a row at a time. Each element sums its products in order. */

INLINE void TYPED(small)(tile_t c, tile_t a, tile_t b, int64_t rows, int columns, int64_t depth) {
    for (int64_t r = 0; r < rows; r++) {
        number sums[TINY_MATRIX] = {0};
        for (int64_t k = 0; k < depth; k++) {
            number factor = *(const number *)(ROW(char, a, r) + k * a.column_stride);
            EACH_BELOW(j, columns)
                sums[j] = MULTIPLY_ADD(factor, ROW(number, b, k)[j], sums[j]);
        }
        EACH_BELOW(j, columns) ROW(number, c, r)[j] = sums[j];
    }
}

static void TYPED(multiply_tiny)(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,
                                 int64_t depth, int64_t count, const int64_t *steps) {
    AS_CONSTANT(width, columns, TINY_MATRIX)
        for (; count > 0; count--, c.data += steps[0], a.data += steps[1], b.data += steps[2])
            TYPED(small)(c, a, b, rows, width, depth);
}

const multiplier_t KERNEL(TYPED(multiplier)) = {
    WIDTH, TYPED(multiply_panels), TYPED(multiply_tiny), TYPED(multiply_dots), LANES(number)};

#undef LOAD
#undef STORE
#undef WIDTH
