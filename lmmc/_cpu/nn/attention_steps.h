/* One step of attention, with a running softmax. Included once per precision.
 *
 * Until a key is seen, the peak is the lowest finite number, not -infinity, so that hidden keys
 * weigh zero even then. A peak may miss a NaN, which then spoils the total. A value of weight
 * zero has no effect, even if it is NaN or infinite. */

#define SPLAT TYPED(splat)
#define LOAD TYPED(load)
#define STORE TYPED(store)

extern const multiplier_t KERNEL(TYPED(multiplier));

/* exp(x) for x <= 0. Subnormal weights add nothing to a total of 1, and would slow the products. */
INLINE vreal TYPED(weight_of)(vreal x) {
    return TYPED(select)(x < LEAST_EXPONENT, SPLAT(0), TYPED(exp_normal)(x));
}

INLINE vreal TYPED(masked)(vreal scores, vreal mask, bool selects) {
    if (selects) return TYPED(select)(mask == 0, SPLAT(-INFINITY), scores);
    return TYPED(select)(mask == -INFINITY, mask, scores + mask);
}

INLINE vreal TYPED(weighted)(vreal x, vreal weight) {
    return TYPED(select)(weight == 0, weight, x * weight);
}

/* One query. Its work is bound by memory, so it reads keys and values where they lie. */

INLINE void TYPED(score_keys)(const attention_step_t *s) {
    const real *query = s->queries;
    for (int64_t j = 0; j < s->count; j += KEYS_AT_ONCE) {
        const real *keys[KEYS_AT_ONCE];
        vreal sums[KEYS_AT_ONCE] = {0};
        UNROLLED for (int k = 0; k < KEYS_AT_ONCE; k++)
            keys[k] = ROW(real, s->keys, j + k < s->count ? j + k : j);
        EACH_VECTOR(real, 0, s->depth, {
            vreal factor = TYPED(get)(query + i, count, SPLAT(0));
            UNROLLED for (int k = 0; k < KEYS_AT_ONCE; k++)
                sums[k] = TYPED(fma)(factor, TYPED(get)(keys[k] + i, count, SPLAT(0)), sums[k]);
        });
        UNROLLED for (int k = 0; k < KEYS_AT_ONCE; k++)
            ((real *)s->scores)[j + k] = TYPED(fold)(sums[k], 1)[0];
    }
}

/* Turns the scores into weights. Gives the factor by which the earlier ones shrink. */
INLINE real TYPED(weigh_row)(const attention_step_t *s) {
    real *scores = s->scores, *peak = s->peaks, *total = s->totals;
    const real before = *total == 0 ? LOWEST : *peak, *mask = s->mask;
    vreal peaks = SPLAT(before), totals = {0};
    EACH_VECTOR(real, 0, s->count, {
        vreal x = TYPED(get)(scores + i, count, SPLAT(0)) * (real)s->scale;
        if (mask) x = TYPED(masked)(x, TYPED(get)(mask + i, count, SPLAT(0)), s->mask_selects);
        x = TYPED(select)(TYPED(first_lanes)(count), x, SPLAT(-INFINITY));
        STORE(scores + i, x);
        peaks = TYPED(greater)(peaks, x);
    });
    const real after = TYPED(greatest_lane)(peaks);
    for (int64_t i = 0; i < s->count; i += LANES(real)) {
        vreal weights = TYPED(weight_of)(LOAD(scores + i) - after);
        STORE(scores + i, weights);
        totals += weights;
    }
    real shrink = TYPED(weight_of)(SPLAT(before - after))[0];
    *peak = after, *total = *total * shrink + TYPED(fold)(totals, 1)[0];
    return shrink;
}

/* `vectors` is a constant, so that the sums stay in registers. Each has `lanes` columns. */
INLINE void TYPED(add_values)(const attention_step_t *s, int64_t first, int vectors, int64_t lanes,
                              real shrink) {
    vreal sums[MOST_VECTORS] = {0};
    for (int64_t j = 0; j < s->count; j++) {
        const real *value = ROW(real, s->values, j) + first;
        vreal weight = SPLAT(((const real *)s->scores)[j]);
        if (weight[0] == 0) continue;
        UNROLLED for (int v = 0; v < vectors; v++)
            sums[v] = TYPED(fma)(weight, TYPED(get)(value + v * lanes, lanes, SPLAT(0)), sums[v]);
    }
    UNROLLED for (int v = 0; v < vectors; v++) {
        real *to = (real *)s->sums + first + v * lanes;
        vreal earlier = TYPED(weighted)(TYPED(get)(to, lanes, SPLAT(0)), SPLAT(shrink));
        TYPED(put)(to, lanes, earlier + sums[v]);
    }
}

static void TYPED(attend_one)(const attention_step_t *step) {
    const attention_step_t s = *step;
    TYPED(score_keys)(&s);
    real shrink = TYPED(weigh_row)(&s);
    int64_t first = 0;
    UNROLLED for (int halvings = 0; halvings < 4; halvings++) {
        const int vectors = MOST_VECTORS >> halvings;
        for (; first + vectors * LANES(real) <= s.width; first += vectors * LANES(real))
            TYPED(add_values)(&s, first, vectors, LANES(real), shrink);
    }
    if (first < s.width) TYPED(add_values)(&s, first, 1, (s.width - first) % LANES(real), shrink);
}

/* Several queries. Each is a lane, so the softmax never looks across a vector, and its weights are
 * already the packed panel that the second product needs. */

/* c = a @ b or c += a @ b, where b and c are dense panels. */
static void TYPED(multiply)(void *c, tile_t a, const void *b, int64_t rows, int64_t depth,
                            bool accumulates) {
    const multiplier_t *multiplier = &KERNEL(TYPED(multiplier));
    const int64_t columns = multiplier->panel_columns;
    panels_t panels = {.c = {c, columns * sizeof(real), sizeof(real)}, .a = a, .b = (void *)b,
                       .columns = columns, .depth = depth, .accumulates = accumulates};
    for (; rows > 0; rows -= PANEL_ROWS) {
        panels.rows = rows < PANEL_ROWS ? rows : PANEL_ROWS;
        multiplier->multiply_panels(&panels);
        panels.c.data += PANEL_ROWS * panels.c.row_stride;
        panels.a.data += PANEL_ROWS * a.row_stride;
    }
}

/* For one vector of the panel's queries, from `first` on. */
INLINE void TYPED(weigh_columns)(const attention_step_t *s, int64_t first, int64_t columns) {
    real *scores = (real *)s->scores + first, *sums = (real *)s->sums + first;
    real *peaks = (real *)s->peaks + first, *totals = (real *)s->totals + first;
    const real *mask = s->mask;
    const vreal before = TYPED(select)(LOAD(totals) == 0, SPLAT(LOWEST), LOAD(peaks));
    vreal peak = before, total = {0};
    for (int64_t j = 0; j < s->count; j++) {
        vreal x = LOAD(scores + j * columns) * (real)s->scale;
        if (mask) x = TYPED(masked)(x, LOAD(mask + first + j * columns), s->mask_selects);
        int64_t blind = j - s->horizon - first;
        if (blind > 0) x = TYPED(select)(TYPED(first_lanes)(blind), SPLAT(-INFINITY), x);
        STORE(scores + j * columns, x);
        peak = TYPED(greater)(peak, x);
    }
    _Pragma("GCC unroll 4") for (int64_t j = 0; j < s->count; j++) {
        vreal weights = TYPED(weight_of)(LOAD(scores + j * columns) - peak);
        STORE(scores + j * columns, weights);
        total += weights;
    }
    const vreal shrink = TYPED(weight_of)(before - peak);
    STORE(peaks, peak);
    STORE(totals, LOAD(totals) * shrink + total);
    for (int64_t i = 0; i < s->width; i++)
        STORE(sums + i * columns, TYPED(weighted)(LOAD(sums + i * columns), shrink));
}

static bool TYPED(values_are_finite)(const attention_step_t *s) {
    vi8 spoilt = {0};
    for (int64_t row = 0; row < s->width; row++)
        EACH_VECTOR(real, 0, s->count, {
            vreal x = TYPED(get)(ROW(real, s->values, row) + i, count, SPLAT(0));
            spoilt |= (vi8)(x - x); /* no bit is set for a finite x */
        });
    return !any_lane(spoilt != 0);
}

/* The second product, for values that a weight of zero would turn into NaN. */
static void TYPED(add_weighted_values)(const attention_step_t *s, int64_t columns) {
    for (int64_t row = 0; row < s->width; row++)
        for (int64_t first = 0; first < columns; first += LANES(real)) {
            real *to = (real *)s->sums + row * columns + first;
            vreal sum = {0};
            for (int64_t j = 0; j < s->count; j++)
                sum += TYPED(weighted)(SPLAT(ROW(real, s->values, row)[j]),
                                       LOAD((real *)s->scores + j * columns + first));
            STORE(to, LOAD(to) + sum);
        }
}

static void TYPED(attend_several)(const attention_step_t *step) {
    const attention_step_t s = *step;
    const int64_t columns = KERNEL(TYPED(multiplier)).panel_columns;
    TYPED(multiply)(s.scores, s.keys, s.queries, s.count, s.depth, false);
    for (int64_t first = 0; first < columns; first += LANES(real))
        TYPED(weigh_columns)(&s, first, columns);
    const bool may_hide = s.mask || s.horizon < s.count - 1;
    if (may_hide && !TYPED(values_are_finite)(&s)) TYPED(add_weighted_values)(&s, columns);
    else TYPED(multiply)(s.sums, s.values, s.scores, s.width, s.count, true);
}

static void TYPED(finish)(const attention_step_t *s, int64_t queries) {
    real *sums = s->sums, *totals = s->totals;
    const int64_t width = s->width;
    if (queries == 1) {
        int unsound = 0;
        const real divisor = totals[0] == 0 ? 1 : totals[0];
        _Pragma("omp simd reduction(| : unsound)") for (int64_t i = 0; i < width; i++)
            sums[i] /= divisor, unsound |= sums[i] - sums[i] != 0;
        totals[0] = unsound ? 0 : totals[0];
        return;
    }
    for (int64_t first = 0; first < queries; first += LANES(real)) {
        const vreal total = LOAD(totals + first);
        vreal spoilt = {0};
        const vreal divisor = TYPED(select)(total == 0, SPLAT(1), total);
        for (real *sum = sums + first; sum < sums + width * queries; sum += queries) {
            const vreal mean = LOAD(sum) / divisor;
            STORE(sum, mean);
            spoilt += mean - mean;
        }
        STORE(totals + first, total + spoilt);
    }
}

const attender_t KERNEL(TYPED(attender)) = {TYPED(attend_one), TYPED(attend_several),
                                            TYPED(finish)};

#undef SPLAT
#undef LOAD
#undef STORE
