/* Arithmetic that keeps its rounding errors. Included once per precision by functions.h. */

/* The number high + low, with about twice the digits of either. */
typedef struct {
    vreal high, low;
} TYPED(pair);

/* a + b exactly, if a is a multiple of b's last place, as it is when |a| >= |b|. */
INLINE TYPED(pair) TYPED(ordered_sum)(vreal a, vreal b) {
    vreal sum = a + b;
    return (TYPED(pair)){sum, (a - sum) + b};
}

/* The leading half of x's digits. The product of two such halves is exact. */
INLINE vreal TYPED(leading_half)(vreal x) {
    const int dropped = FRACTION_BITS / 2 + 1;
    return (vreal)((vbits)x >> dropped << dropped);
}

/* What rounding took from a * b. */
INLINE vreal TYPED(product_error)(vreal a, vreal b) {
    if (HAS_FMA) return FMA(a, b, -(a * b));
    vreal a_head = TYPED(leading_half)(a), b_head = TYPED(leading_half)(b);
    vreal a_tail = a - a_head, b_tail = b - b_head;
    return (((a_head * b_head - a * b) + a_head * b_tail) + a_tail * b_head) + a_tail * b_tail;
}

/* target - a * b, for a product close to the target. */
INLINE vreal TYPED(residual)(vreal target, vreal a, vreal b) {
    return HAS_FMA ? FMA(-a, b, target) : (target - a * b) - TYPED(product_error)(a, b);
}

/* a * b + small, with only one rounding at full size even where there is no FMA. */
INLINE vreal TYPED(product_plus)(vreal a, vreal b, vreal small) {
    return HAS_FMA ? FMA(a, b, small) : a * b + (TYPED(product_error)(a, b) + small);
}
