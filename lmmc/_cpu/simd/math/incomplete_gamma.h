/* The regularised incomplete gamma functions P(a, x) and Q(a, x). Included by functions.h.
 *
 * Each lane takes the one expansion of DLMF chapter 8 that converges quickly at its (a, x). That
 * gives P or Q directly wherever it is small, and the other by subtraction from 1. A sum stops
 * lane by lane, once its terms fall below `tolerance`. */

enum {
    UNIFORM_FROM = 12, /* the least a at which the uniform expansion reaches full precision */
    MOST_TERMS = 100,  /* the slowest sum, the fraction at x = 3 / 2, needs about 60 */
};

/* P(a, x) / (x^a e^-x / gamma(a + 1)), by 8.7.1. */
INLINE vf64 lower_gamma_series(vf64 a, vf64 x, vmask active, f64 tolerance) {
    vf64 term = SPLAT(1), sum = term;
    for (int n = 1; n < MOST_TERMS && any_lane(active); n++) {
        term *= SELECT(active, x / (a + (f64)n), SPLAT(0));
        sum += term;
        active &= term > tolerance;
    }
    return sum;
}

/* Q(a, x) / (x^a e^-x / gamma(a)), by the even part of the continued fraction 8.9.2. Adding up
 * the differences between its convergents keeps their rounding errors from compounding. */
INLINE vf64 upper_gamma_fraction(vf64 a, vf64 x, vmask active, f64 tolerance) {
    vf64 gap = x - a, ratio = 1 / (gap + 1), term = ratio, sum = term, least = tolerance * term;
    for (int n = 1; n < MOST_TERMS && any_lane(active); n++) {
        vf64 numerator = (f64)n * ((f64)n - a) * ratio;
        ratio = 1 / (gap + (2.0 * n + 1) - numerator);
        term = SELECT(active, term * (numerator * ratio), SPLAT(0));
        sum += term;
        active &= magnitude_f64(term) > least;
    }
    return sum;
}

/* Q(a, x) for small a and x, by 8.7.3, given the logarithm of x^a / gamma(a + 1). The first term
 * is apart, as it nearly cancels the 1. */
INLINE vf64 upper_gamma_near_origin(vf64 a, vf64 x, vf64 log_first, vmask active, f64 tolerance) {
    vf64 power = SPLAT(1), sum = SPLAT(0);
    for (int n = 1; n < MOST_TERMS && any_lane(active); n++) {
        power *= SELECT(active, x * (-1.0 / n), SPLAT(0));
        sum += power / (a + (f64)n);
        active &= magnitude_f64(power) > tolerance;
    }
    vf64 excess = expm1_f64(log_first);
    return -FMA(a * sum, 1 + excess, excess);
}

/* eta^2 / 2 = lambda - 1 - log(lambda), with lambda = x / a. */
INLINE vf64 half_eta_squared(vf64 a, vf64 x) {
    vf64 lambda = x / a, offset = (x - a) / a;
    vmask near_one = (lambda > M_SQRT1_2) & (lambda < M_SQRT2);
    return SELECT(near_one, -log_excess_f64(offset, SPLAT(0)), (lambda - 1) - log_f64(lambda));
}

/* The uniform expansion, 8.12: Q = erfc(eta sqrt(a / 2)) / 2 + B(eta) x^a e^-x / gamma(a + 1).
 * Q is an integral of exp(-a eta^2 / 2) f(eta), where f = eta / (lambda - 1). By parts, B's
 * coefficients are b[n - 1] = f[n] + (n + 1) b[n + 1] / a, and n = 0 gives the ratio of gamma(a)
 * to Stirling's formula. */
typedef struct {
    vf64 sum, stirling_ratio;
} uniform_expansion_t;

INLINE uniform_expansion_t expand_uniformly(vf64 a, vf64 eta) {
    vf64 inverse = 1 / a, sum = SPLAT(0), b = sum, b_above = sum;
    for (int n = TERMS(ETA_RATIO) - 1; n > 0; n--) {
        vf64 b_below = FMA((n + 1.0) * inverse, b_above, SPLAT(ETA_RATIO_f64[n]));
        b_above = b, b = b_below;
        sum = FMA(sum, eta, b);
    }
    return (uniform_expansion_t){sum, FMA(inverse, b_above, SPLAT(1))};
}

/* lgamma(1 + a), without the rounding of 1 + a where that would show. */
INLINE vf64 log_factorial(vf64 a) {
    vmask small = a < 0.5;
    return SELECT(small, a * POLYNOMIAL(LGAMMA_NEAR_1, a), unreflected_lgamma(1 + a));
}

/* Q if `upper`, else P, for positive and finite a and x. */
INLINE vf64 interior_incomplete_gamma(vf64 a, vf64 x, bool upper, f64 tolerance) {
    vmask large = a >= (f64)UNIFORM_FROM, uniform = {0}, holds_upper = (x > a) & (x > 1.5);
    vmask near_origin = upper ? (a < 1) & ~holds_upper : (vmask){0};
    vf64 y = SPLAT(0), log_first = y, factor = y; /* x^a e^-x / gamma(a + 1) */
    if (any_lane(~large)) {
        log_first = FMA(a, log_f64(x), -log_factorial(a));
        factor = exp_f64(log_first - x);
    }
    if (any_lane(large)) {
        const f64 root_of_two_pi = 2.5066282746310007;
        vf64 half_square = half_eta_squared(a, x), exponent = a * half_square;
        vbits side = (vbits)~holds_upper & (vbits)SPLAT(-0.0);
        vf64 eta = flip_sign_f64(square_root_f64(2 * half_square), side);
        uniform_expansion_t expansion = expand_uniformly(a, eta);
        vf64 divisor = root_of_two_pi * square_root_f64(a) * expansion.stirling_ratio;
        factor = SELECT(large, exp_f64(-exponent) / divisor, factor);
        uniform = large & (half_square < 0.5);
        vf64 normal_tail = erfc_f64(square_root_f64(exponent)) / 2;
        y = FMA(flip_sign_f64(factor, side), expansion.sum, normal_tail);
    }
    y = SELECT(uniform, y, SPLAT(0));

    vmask summed = ~uniform & ~near_origin & (factor > 0);
    vmask series = summed & ~holds_upper, fraction = summed & holds_upper;
    y = SELECT(series, factor * lower_gamma_series(a, x, series, tolerance), y);
    y = SELECT(fraction, factor * (a * upper_gamma_fraction(a, x, fraction, tolerance)), y);
    y = SELECT(upper ? holds_upper : ~holds_upper, y, 1 - y);
    if (any_lane(near_origin)) {
        vf64 direct = upper_gamma_near_origin(a, x, log_first, near_origin, tolerance);
        y = SELECT(near_origin, direct, y);
    }
    return at_most_f64(at_least_f64(y, 0), 1);
}

/* On the edges P is 0 or 1, but has no limit where a and x are both zero or both infinite. */
static __attribute__((noinline, unused)) vf64 incomplete_gamma(vf64 a, vf64 x, bool upper,
                                                               f64 tolerance) {
    vmask inside = (a > 0) & (a < INFINITY) & (x > 0) & (x < INFINITY);
    vf64 y = interior_incomplete_gamma(SELECT(inside, a, SPLAT(1)), SELECT(inside, x, SPLAT(1)),
                                       upper, tolerance);
    vf64 edge = SELECT(upper ? x < a : x > a, SPLAT(1), SPLAT(0));
    return SELECT(inside, y, SELECT((a >= 0) & (x >= 0) & (a != x), edge, SPLAT(NAN)));
}

#define INCOMPLETE_GAMMA(name, upper)                                                              \
    INLINE vf64 name##_f64(vf64 a, vf64 x) { return incomplete_gamma(a, x, upper, 0x1p-55); }      \
    INLINE vf32 name##_f32(vf32 a, vf32 x) {                                                       \
        widened_t as = WIDENED(a), xs = WIDENED(x);                                                \
        return NARROWED(incomplete_gamma(as.half[0], xs.half[0], upper, 0x1p-32),                  \
                        incomplete_gamma(as.half[1], xs.half[1], upper, 0x1p-32));                 \
    }
INCOMPLETE_GAMMA(igamma, false)
INCOMPLETE_GAMMA(igammac, true)
