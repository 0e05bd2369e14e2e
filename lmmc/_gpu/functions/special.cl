/* The inverse error function, and the gamma and Bessel functions. All work in f64. The numbers
 * of formulas are those of the DLMF. */
F lgamma_F(F x) { return (F)lgamma((f64)x); }

/* Halley's steps, from a guess that is right to three digits. */
F erfinv_F(F x) {
    f64 a = fabs(x);
    if (!(a > 0 && a < 1)) return a == 0 ? x : a == 1 ? x * INFINITY : NAN;
    f64 w = log((1 - a) * (1 + a)), middle = 2 / (PI * 0.147) + w / 2;
    f64 y = a < 0.01 ? a * 0.886226925452758 : sqrt(sqrt(middle * middle - w / 0.147) - middle);
    for (int turn = 0; turn < 3; turn++) {
        f64 excess = a < 0.5 ? erf(y) - a : (1 - a) - erfc(y);
        y -= excess / (1.1283791670955126 * exp(-y * y) + y * excess);
    }
    return (F)copysign(y, (f64)x);
}

#define STIRLING_FROM 16

/* By 5.5.4, 5.5.2 and 5.11.2. */
F digamma_F(F given) {
    f64 x = given, sum = 0, offset = x - rint(x);
    if (x < 0) sum = offset == 0 ? NAN : -PI / tan(PI * offset), x = 1 - x;
    for (; x < STIRLING_FROM; x++) sum -= 1 / x;
    f64 v = 1 / (x * x), tail = 1.0 / 240 - v * (1.0 / 132 - v * (691.0 / 32760));
    f64 series = v * (1.0 / 12 - v * (1.0 / 120 - v * (1.0 / 252 - v * tail)));
    return (F)(sum + (log(x) - 0.5 / x - series));
}

/* By 5.15.6, 5.15.5 and 5.15.8. */
F trigamma_F(F given) {
    f64 x = given < 0 ? 1 - (f64)given : given, sum = 0;
    for (; x < STIRLING_FROM; x++) sum += 1 / x / x;
    f64 v = 1 / (x * x), tail = 1.0 / 30 - v * (5.0 / 66 - v * (691.0 / 2730));
    sum += (1 + 0.5 / x + v * (1.0 / 6 - v * (1.0 / 30 - v * (1.0 / 42 - v * tail)))) / x;
    return (F)(given < 0 ? square_f64(PI / sine_of_turn(given)) - sum : sum);
}

/* By 10.25.2, or for large arguments 10.40.1. */
F i0_F(F x) {
    f64 a = minimum_f64(fabs(x), 720), term = 1, sum = 1;
    for (int k = 1; term > 0x1p-55 * sum; k++) {
        term *= a < 20 ? square_f64(a / (2 * k)) : (2 * k - 1) * (2 * k - 1) / (8 * k * a);
        sum += term;
    }
    return (F)(a < 20 ? sum : exp(a / 2) * sum / sqrt(2 * PI * a) * exp(a / 2));
}

/* lambda - 1 - log(lambda), with lambda = x / a. Near 1 a series avoids the cancellation. */
f64 half_eta_squared(f64 a, f64 x) {
    f64 offset = (x - a) / a, s = offset / (2 + offset), sum = 0;
    if (fabs(offset) > 0.5) return offset - log(x / a);
    for (int odd = 37; odd > 1; odd -= 2) sum = (sum + 1.0 / odd) * (s * s);
    return s * (offset - 2 * sum);
}

/* lgamma(1 + a), by 5.7.3 where the rounding of 1 + a would show. */
f64 log_factorial(f64 a) {
    if (a > 0x1p-11) return lgamma(1 + a);
    f64 tail = 0.40068563438653143 - a * (0.27058080842778454 - a * 0.20738555102867398);
    return -a * (0.5772156649015329 - a * (0.8224670334241132 - a * tail));
}

/* x^a e^-x / gamma(a + 1). */
f64 gamma_factor(f64 a, f64 x) {
    if (a < STIRLING_FROM) return exp(a * log(x) - log_factorial(a) - x);
    f64 v = 1 / (a * a), tail = 1.0 / 1260 - v * (1.0 / 1680 - v * (1.0 / 1188));
    f64 stirling = (1.0 / 12 - v * (1.0 / 360 - v * tail)) / a;
    return exp(-a * half_eta_squared(a, x) - stirling) / (sqrt(2 * PI) * sqrt(a));
}

/* The lesser of P and Q for a great a, by 8.12.4. Unless it underflows, eta is small. */
f64 uniform_gamma_tail(f64 a, f64 x) {
    f64 half_square = minimum_f64(half_eta_squared(a, x), 1), side = x > a ? 1 : -1;
    f64 eta = side * sqrt(2 * half_square), far = -139.0 / 777600 + eta * (1.0 / 25515);
    f64 c0 = 1.0 / 12 + eta * (-2.0 / 135 + eta * (1.0 / 864 + eta * (1.0 / 2835 + eta * far)));
    f64 c1 = -1.0 / 540 + eta * (-1.0 / 288 + eta * (1.0 / 378));
    f64 rest = exp(-a * half_square) / (sqrt(2 * PI) * sqrt(a)) * (eta * c0 - 1.0 / 3 + c1 / a);
    return erfc(sqrt(a * half_square)) / 2 + side * rest;
}

/* Q(a, x) or P(a, x). Whichever is small is found directly, and the other by subtraction. */
f64 incomplete_gamma(f64 a, f64 x, b8 is_upper) {
    if (!(a > 0 && a < INFINITY && x > 0 && x < INFINITY))
        return a >= 0 && x >= 0 && a != x ? (f64)(is_upper ? x < a : x > a) : NAN;
    b8 finds_upper = x > a && x > 1.5;
    f64 found, term = 1, sum = 1;
    if (a >= 1e5) {
        found = uniform_gamma_tail(a, x);
    } else if (finds_upper) { /* the even part of 8.9.2, as a sum of its convergents' steps */
        f64 ratio = term = sum = 1 / (x - a + 1);
        for (int n = 1; fabs(term) > 0x1p-55 * sum; n++) {
            f64 numerator = n * (n - a) * ratio;
            ratio = 1 / (x - a + (2 * n + 1) - numerator);
            term *= numerator * ratio, sum += term;
        }
        found = gamma_factor(a, x) * a * sum;
    } else if (is_upper && a < 1) { /* 8.7.3, whose first term nearly cancels the 1 */
        sum = 0;
        for (int n = 1; fabs(term) > 0x1p-55; n++) term *= -x / n, sum += term / (a + n);
        f64 excess = expm1(a * log(x) - log_factorial(a));
        return -(a * sum * (1 + excess) + excess);
    } else { /* 8.7.1 */
        for (int n = 1; term > 0x1p-55; n++) term *= x / (a + n), sum += term;
        found = gamma_factor(a, x) * sum;
    }
    return clamp_f64(finds_upper == is_upper ? found : 1 - found, 0, 1);
}

F igamma_F(F a, F x) { return (F)incomplete_gamma(a, x, 0); }
F igammac_F(F a, F x) { return (F)incomplete_gamma(a, x, 1); }
