/* The steps of a relative sum. Included once per precision by relative_sum.c. */

#define GREATEST BY_PRECISION(FLT_MAX, DBL_MAX)
#define LEAST_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)
#define LEAST_POSITIVE BY_PRECISION(FLT_TRUE_MIN, DBL_TRUE_MIN)

/* The vector that ends with x[count - 1]. Any lanes from before x repeat x[0]. */
INLINE vreal TYPED(load_ending)(const real *x, int64_t count) {
    if (__builtin_expect(count >= LANES(real), 1)) return TYPED(load)(x + count - LANES(real));
    real lanes[LANES(real)];
    TYPED(store)(lanes, TYPED(splat)(x[0]));
    memcpy(lanes + LANES(real) - count, x, (size_t)count * sizeof(real));
    return TYPED(load)(lanes);
}

/* Stores a vector's last `count` lanes. */
INLINE void TYPED(store_ending)(real *to, int64_t count, vreal x) {
    memcpy(to, (const real *)&x + LANES(real) - count, (size_t)count * sizeof(real));
}

INLINE vreal TYPED(finite_above)(vreal x, real least) {
    return TYPED(at_most)(TYPED(at_least)(x, least), GREATEST);
}

static vreal TYPED(power_term)(vreal x, vreal reference, f64 order) {
    vreal ratio = x / reference, logarithm = TYPED(log)(ratio);
    /* A ratio that is out of range can still matter, when the order is near zero. */
    vmask lost = ((ratio < LEAST_NORMAL) | (ratio > GREATEST)) & (x > 0) & (x <= GREATEST);
    if (__builtin_expect(any_lane(lost), 0))
        logarithm = TYPED(select)(lost, TYPED(log)(x) - TYPED(log)(reference), logarithm);
    return TYPED(exp)(TYPED(finite_above)(TYPED(splat)((real)order), -GREATEST) * logarithm);
}

INLINE vreal TYPED(add_term)(terms_t terms, vreal sum, vreal x, vreal reference, f64 order) {
    if (terms == EXPONENTIALS) return sum + TYPED(exp)(x - reference);
    if (terms == POWERS) return sum + TYPED(power_term)(x, reference, order);
    vreal ratio = x * (1 / reference);
    return TYPED(fma)(ratio, ratio, sum);
}

/* A number that grows with an element's term. */
INLINE vreal TYPED(rank)(terms_t terms, vreal x, f64 order) {
    if (terms == EXPONENTIALS) return x;
    return terms == SQUARES ? TYPED(magnitude)(x) : x * (real)(order < 0 ? -1 : 1);
}

/* It is finite, and not a zero divisor, so that zeros and infinities get the right terms. */
INLINE vreal TYPED(reference_for)(terms_t terms, vreal rank, f64 order) {
    if (terms == EXPONENTIALS) return TYPED(finite_above)(rank, -GREATEST);
    if (terms == POWERS)
        return TYPED(finite_above)(TYPED(rank)(terms, rank, order), LEAST_POSITIVE);
    vmask exponent_bits = (vmask)TYPED(splat)(INFINITY);
    return (vreal)((vmask)TYPED(finite_above)(rank, LEAST_NORMAL) & exponent_bits);
}

/* Gives the `count` totals from `at` on new references, from the vectors' last lanes. */
INLINE void TYPED(rebase)(terms_t terms, totals_t totals, int64_t at, int64_t count, vreal old,
                          vreal reference) {
    TYPED(store_ending)(PLANE(real, totals, REFERENCE) + at, count, reference);
    if (totals.count == 0) return;
    real factors[LANES(real)];
    vreal factor = TYPED(add_term)(terms, (vreal){0}, old, reference, totals.parameter);
    TYPED(store_ending)(factors, count, factor);
    EACH(i, count) {
        PLANE(f64, totals, SUM)[at + i] *= factors[i];
        PLANE(f64, totals, SUM_ERROR)[at + i] *= factors[i];
    }
}

INLINE vreal TYPED(row_reference)(terms_t terms, const real *x, int64_t length, f64 order) {
    vreal last = TYPED(rank)(terms, TYPED(load_ending)(x, length), order);
    vreal ranks[CHAINS] = {last, last, last, last};
    int64_t i = 0;
    for (; i + CHAINS * LANES(real) <= length; i += CHAINS * LANES(real))
        UNROLLED for (int j = 0; j < CHAINS; j++) {
            vreal next = TYPED(load)(x + i + j * LANES(real));
            ranks[j] = TYPED(greater)(ranks[j], TYPED(rank)(terms, next, order));
        }
    last = TYPED(greater)(TYPED(greater)(ranks[0], ranks[1]), TYPED(greater)(ranks[2], ranks[3]));
    for (; i + LANES(real) <= length; i += LANES(real))
        last = TYPED(greater)(last, TYPED(rank)(terms, TYPED(load)(x + i), order));
    return TYPED(reference_for)(terms, TYPED(splat)(TYPED(greatest_lane)(last)), order);
}

INLINE real TYPED(row_sum)(terms_t terms, const real *x, int64_t length, vreal reference,
                           f64 order) {
    vreal sums[CHAINS] = {{0}}, rest = {0};
    int64_t i = 0;
    for (; i + CHAINS * LANES(real) <= length; i += CHAINS * LANES(real))
        UNROLLED for (int j = 0; j < CHAINS; j++) {
            vreal next = TYPED(load)(x + i + j * LANES(real));
            sums[j] = TYPED(add_term)(terms, sums[j], next, reference, order);
        }
    for (; i < length; i += LANES(real)) {
        vreal next = TYPED(load_ending)(x, lesser(i + LANES(real), length));
        vreal sum = TYPED(add_term)(terms, rest, next, reference, order);
        int64_t repeated = LANES(real) - lesser(length - i, LANES(real));
        rest = TYPED(select)(TYPED(first_lanes)(repeated), rest, sum);
    }
    return TYPED(fold)((sums[0] + sums[1]) + (sums[2] + sums[3]) + rest, 1)[0];
}

INLINE void TYPED(add_piece)(terms_t terms, totals_t totals, int64_t at, const real *x,
                             int64_t length) {
    vreal reference = TYPED(splat)(PLANE(real, totals, REFERENCE)[at]);
    real sum;
    for (bool moves = totals.count == 0;; moves = true) {
        if (moves) {
            vreal old = reference;
            reference = TYPED(row_reference)(terms, x, length, totals.parameter);
            TYPED(rebase)(terms, totals, at, 1, old, reference);
        }
        sum = TYPED(row_sum)(terms, x, length, reference, totals.parameter);
        if (moves || !(sum > (real)(LARGE_TERM * length))) break;
    }
    TYPED(accumulate)(totals, at, sum);
}

INLINE void TYPED(add_rows)(terms_t terms, totals_t totals, batch_t batch) {
    enum { PIECE = CHAIN_LENGTH * CHAINS * LANES(real) };
    int64_t seen = totals.count;
    for (int64_t r = 0; r < batch.outputs; r++)
        for (int64_t i = 0; i < batch.length; i += PIECE) {
            totals.count = seen + i;
            TYPED(add_piece)(terms, totals, r, LINE(real, &batch, r) + i,
                             lesser(batch.length - i, PIECE));
        }
}

/* Adds a few rows to the `count` totals from `at` on, which one vector covers. */
INLINE void TYPED(add_strip)(terms_t terms, totals_t totals, batch_t group, int64_t at,
                             int64_t count) {
    const int64_t end = at + count;
    const f64 order = totals.parameter;
    vreal reference = TYPED(load_ending)(PLANE(real, totals, REFERENCE), end), sum;
    vmask moving = ~(vmask){0};
    for (bool moves = totals.count == 0;; moves = true) {
        if (moves) {
            vreal old = reference, rank = TYPED(splat)(-INFINITY);
            for (int64_t r = 0; r < group.length; r++) {
                vreal next = TYPED(load_ending)(LINE(real, &group, r), end);
                rank = TYPED(greater)(rank, TYPED(rank)(terms, next, order));
            }
            reference = TYPED(select)(moving, TYPED(reference_for)(terms, rank, order), old);
            TYPED(rebase)(terms, totals, at, count, old, reference);
        }
        sum = (vreal){0};
        for (int64_t r = 0; r < group.length; r++) {
            vreal next = TYPED(load_ending)(LINE(real, &group, r), end);
            sum = TYPED(add_term)(terms, sum, next, reference, order);
        }
        moving = sum > (real)(LARGE_TERM * group.length);
        if (moves || !any_lane(moving)) break;
    }
    real sums[LANES(real)];
    TYPED(store_ending)(sums, count, sum);
    EACH(i, count) TYPED(accumulate)(totals, at + i, sums[i]);
}

INLINE void TYPED(add_columns)(terms_t terms, totals_t totals, batch_t batch) {
    batch_t group = batch;
    for (int64_t r = 0; r < batch.length; r += group.length, totals.count += group.length) {
        group.data = batch.data + r * batch.stride;
        group.length = lesser(batch.length - r, CHAIN_LENGTH);
        int64_t at = 0;
        for (; at + LANES(real) <= batch.outputs; at += LANES(real))
            TYPED(add_strip)(terms, totals, group, at, LANES(real));
        if (at < batch.outputs) TYPED(add_strip)(terms, totals, group, at, batch.outputs - at);
    }
}

INLINE void TYPED(merge)(terms_t terms, totals_t totals, totals_t later, int64_t outputs) {
    const f64 order = totals.parameter;
    for (int64_t at = 0; at < outputs; at += LANES(real)) {
        int64_t count = lesser(outputs - at, LANES(real));
        vreal ours = TYPED(load_ending)(PLANE(real, totals, REFERENCE), at + count);
        vreal theirs = TYPED(load_ending)(PLANE(real, later, REFERENCE), at + count);
        vreal rank =
            TYPED(greater)(TYPED(rank)(terms, ours, order), TYPED(rank)(terms, theirs, order));
        vreal reference = TYPED(reference_for)(terms, rank, order);
        TYPED(rebase)(terms, totals, at, count, ours, reference);
        TYPED(rebase)(terms, later, at, count, theirs, reference);
    }
    finish_f64(later, outputs);
    EACH(i, outputs) TYPED(accumulate)(totals, i, PLANE(f64, later, SUM)[i]);
}

#undef GREATEST
#undef LEAST_NORMAL
#undef LEAST_POSITIVE
