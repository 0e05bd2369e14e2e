/* A factorer, included once for each `number`. Its parts are `real`, and `wide` is its double. */

INLINE void TYPED(subtract_multiple)(number *y, const number *x, number factor, int64_t length) {
    EACH(i, length) y[i] -= TIMES(factor, x[i]);
}

INLINE void TYPED(swap)(number *column, int64_t i, int64_t j) {
    const number first = column[i];
    column[i] = column[j], column[j] = first;
}

/* For a complex divisor so small that its inverse overflows. */
static void TYPED(divide)(number *x, number divisor, int64_t length) {
    for (int64_t i = 0; i < length; i++) x[i] /= divisor;
}

INLINE bool TYPED(has_overflowed)(wide inverse) {
    return IS_COMPLEX && (isinf(__real__ inverse) || isinf(__imag__ inverse));
}

/* Elimination. */

/* Complex numbers rank by the sum of their parts' magnitudes, so that the pivots are LAPACK's. */
INLINE int64_t TYPED(first_largest)(const number *x, int64_t begin, int64_t end) {
    f64 largest = -1;
    int64_t found = begin;
    for (int64_t i = begin; i < end; i++) {
        f64 size = fabs((f64)__real__ x[i]);
        if (IS_COMPLEX) size += fabs((f64)__imag__ x[i]);
        if (__builtin_expect(size > largest, 0)) largest = size, found = i;
    }
    return found;
}

/* Each column is brought up to date at once, while it is in the nearest cache. */
static void TYPED(eliminate)(const system_t *system) {
    const system_t s = *system;
    for (int64_t j = 0; j < s.end_column; j++) {
        number *x = COLUMN(s.target, j);
        for (int64_t k = 0; k < j && k < s.count; k++)
            TYPED(subtract_multiple)(x + k + 1, COLUMN(s.target, k) + k + 1, x[k], s.rows - k - 1);
        if (j >= s.count) continue;

        const int64_t row = TYPED(first_largest)(x, j, s.rows);
        *ROW(i32, s.list, j) = (i32)(row + 1);
        for (int64_t c = 0; row != j && c < s.end_column; c++)
            TYPED(swap)(COLUMN(s.target, c), j, row);
        const number pivot = x[j];
        if (pivot == 0) continue;
        const wide inverse = 1 / (wide)pivot;
        number *below = x + j + 1;
        if (TYPED(has_overflowed)(inverse)) {
            TYPED(divide)(below, pivot, s.rows - j - 1);
            continue;
        }
        EACH(i, s.rows - j - 1)
            below[i] = IS_COMPLEX ? (number)TIMES(inverse, below[i]) : below[i] / pivot;
    }
}

static void TYPED(swap_rows)(const system_t *system) {
    const system_t s = *system;
    for (int64_t j = s.first_column; j < s.end_column; j++)
        for (int64_t i = 0; i < s.count; i++) {
            const int64_t k = in_turn(&s, i, s.count), row = (int64_t)*ROW(i32, s.list, k) - 1;
            if ((uint64_t)row < (uint64_t)s.rows) TYPED(swap)(COLUMN(s.target, j), k, row);
        }
}

/* Substitution, in which each lane is a column of the target. */

/* sum + factor * x, for a vector of numbers. */
INLINE vreal TYPED(add_multiple)(vreal sum, number factor, vreal x) {
    sum = REAL(fma)(REAL(splat)(__real__ factor), x, sum);
    if (!IS_COMPLEX) return sum;
    vreal signs = {0};
    UNROLLED for (int lane = 0; lane < LANES(real); lane++) signs[lane] = lane % 2 ? 1 : -1;
    return REAL(fma)(signs * (real)__imag__ factor, REAL(swap_lanes)(x, 1), sum);
}

INLINE void TYPED(substitute_strip)(const system_t *s, vreal strip[][STRIP_VECTORS]) {
    for (int64_t i = 0; i < s->rows; i++) {
        const int64_t row = in_turn(s, i, s->rows);
        const tile_t factors = {ROW(char, s->factors, row), 0, s->factors.column_stride};
        vreal sums[STRIP_VECTORS];
        UNROLLED for (int v = 0; v < STRIP_VECTORS; v++) sums[v] = strip[row][v];
        for (int64_t k = in_turn(s, 0, s->rows); k != row; k += s->options & BACKWARD ? -1 : 1)
            UNROLLED for (int v = 0; v < STRIP_VECTORS; v++)
                sums[v] = TYPED(add_multiple)(sums[v], -*COLUMN(factors, k), strip[k][v]);
        if (!(s->options & UNIT_DIAGONAL)) {
            const number diagonal = *COLUMN(factors, row), inverse = 1 / diagonal;
            if (TYPED(has_overflowed)(inverse)) {
                UNROLLED for (int v = 0; v < STRIP_VECTORS; v++) strip[row][v] = sums[v];
                TYPED(divide)((number *)strip[row], diagonal, STRIP_VECTORS * LANES(number));
                continue;
            }
            UNROLLED for (int v = 0; v < STRIP_VECTORS; v++)
                sums[v] = IS_COMPLEX ? TYPED(add_multiple)((vreal){0}, inverse, sums[v])
                                     : sums[v] / (real)__real__ diagonal;
        }
        UNROLLED for (int v = 0; v < STRIP_VECTORS; v++) strip[row][v] = sums[v];
    }
}

static void TYPED(substitute)(const system_t *system) {
    enum { WIDTH = STRIP_VECTORS * LANES(number) };
    const system_t s = *system;
    vreal strip[LARGEST_TRIANGLE][STRIP_VECTORS];
    const tile_t staged = {(char *)strip, sizeof *strip, sizeof(number)};
    for (int64_t j = s.first_column; j < s.end_column; j += WIDTH) {
        const int64_t columns = s.end_column - j < WIDTH ? s.end_column - j : WIDTH;
        const tile_t stored = {(char *)COLUMN(s.target, j), sizeof(number), s.target.column_stride};
        if (columns < WIDTH) memset(strip, 0, (size_t)s.rows * sizeof *strip);
        KERNEL(copy_tile)(staged, stored, s.rows, columns, sizeof(number));
        TYPED(substitute_strip)(&s, strip);
        KERNEL(copy_tile)(stored, staged, s.rows, columns, sizeof(number));
    }
}

/* Reflectors. Each is I - scale * v v^H, where v starts with a 1 that is not stored. */

/* x^H y, in double, so that long columns lose nothing. */
INLINE wide TYPED(dot)(const number *x, const number *y, int64_t length) {
    enum { STEP = LANES(wide) };
    vf64 straight[DOT_CHAINS] = {{0}}, crossed[DOT_CHAINS] = {{0}};
    int64_t i = 0;
    for (; i + DOT_CHAINS * STEP <= length; i += DOT_CHAINS * STEP)
        UNROLLED for (int c = 0; c < DOT_CHAINS; c++) {
            const vf64 a = REAL(widened)((const real *)(x + i + c * STEP));
            const vf64 b = REAL(widened)((const real *)(y + i + c * STEP));
            straight[c] = fma_f64(a, b, straight[c]);
            crossed[c] = fma_f64(a, swap_lanes_f64(b, 1), crossed[c]);
        }
    wide sum = 0;
    if (i > 0) {
        const vf64 parts = fold_f64(crossed[0] + crossed[1], 2);
        const f64 real_part = fold_f64(straight[0] + straight[1], 1)[0];
        sum = (wide)__builtin_complex(real_part, parts[0] - parts[1]);
    }
    for (; i < length; i++) sum += TIMES((wide)CONJUGATE(x[i]), y[i]);
    return sum;
}

/* Turns x into the signed length that its reflector sends it to, and the rest of v. */
static number TYPED(make_reflector)(number *x, int64_t length) {
    f64 magnification = 1, rest = __real__ TYPED(dot)(x + 1, x + 1, length - 1);
    const f64 square = rest + squared_modulus(x[0]);
    /* Neither v nor the scale depends on the size of x. A head that is not finite has no size. */
    if (!is_moderate(square) && x[0] - x[0] == 0) {
        magnification = square < 1 ? 0x1p600 : 0x1p-600;
        for (int64_t i = 0; i < length; i++) x[i] = (number)(x[i] * magnification);
        rest = __real__ TYPED(dot)(x + 1, x + 1, length - 1);
    }
    const wide head = x[0];
    if (rest == 0 && __imag__ head == 0) {
        x[0] = (number)(head / magnification);
        return 0;
    }
    const f64 image = -copysign(sqrt(rest + squared_modulus(head)), __real__ head);
    const wide inverse = 1 / (head - image);
    EACH(i, length - 1) x[i + 1] = (number)TIMES(inverse, x[i + 1]);
    x[0] = (number)(image / magnification);
    return (number)((image - head) / image);
}

/* Applies reflector k, or unless the steps go backward its adjoint, from column `first` on. */
static void TYPED(apply_reflector)(const system_t *s, tile_t vectors, int64_t k, int64_t first) {
    const number *v = COLUMN(vectors, k) + k + 1, listed = *ROW(number, s->list, k);
    const wide scale = s->options & BACKWARD ? listed : CONJUGATE(listed);
    const int64_t length = s->rows - k - 1;
    for (int64_t j = first; scale != 0 && j < s->end_column; j++) {
        number *y = COLUMN(s->target, j) + k;
        const wide overlap = y[0] + TYPED(dot)(v, y + 1, length);
        const number factor = (number)TIMES(scale, overlap);
        y[0] -= factor;
        TYPED(subtract_multiple)(y + 1, v, factor, length);
    }
}

static void TYPED(find_reflectors)(const system_t *s) {
    for (int64_t k = 0; k < s->count; k++) {
        *ROW(number, s->list, k) = TYPED(make_reflector)(COLUMN(s->target, k) + k, s->rows - k);
        TYPED(apply_reflector)(s, s->target, k, k + 1);
    }
}

static void TYPED(reflect)(const system_t *s) {
    for (int64_t i = 0; i < s->count; i++) {
        const int64_t k = in_turn(s, i, s->count);
        const bool skips = s->options & FROM_IDENTITY && k > s->first_column;
        TYPED(apply_reflector)(s, s->factors, k, skips ? k : s->first_column);
    }
}

/* Cholesky's, by columns of U. */
static void TYPED(cholesky)(const system_t *s) {
    for (int64_t j = 0; j < s->rows; j++) {
        number *x = COLUMN(s->target, j);
        for (int64_t k = 0; k < j; k++) {
            const number *u = COLUMN(s->target, k);
            x[k] = (number)((x[k] - TYPED(dot)(u, x, k)) / (f64)__real__ u[k]);
        }
        const f64 rest = __real__ x[j] - __real__ TYPED(dot)(x, x, j);
        x[j] = (real)(rest > 0 ? sqrt(rest) : NAN);
        memset(x + j + 1, 0, (size_t)(s->rows - j - 1) * sizeof(number));
    }
}

const factorer_t KERNEL(TYPED(factorer)) = {{
    [ELIMINATE] = TYPED(eliminate),
    [FIND_REFLECTORS] = TYPED(find_reflectors),
    [CHOLESKY] = TYPED(cholesky),
    [SWAP_ROWS] = TYPED(swap_rows),
    [SUBSTITUTE] = TYPED(substitute),
    [REFLECT] = TYPED(reflect),
}};

#undef number
#undef real
#undef wide
