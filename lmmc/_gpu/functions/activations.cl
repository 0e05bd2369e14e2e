/* The activations of neural networks. Each has its limits at the infinities. */
T relu_T(T x) { return x < 0 ? 0 : x; }
T hardtanh_T(T x, T low, T high) { return clamp_T(x, low, high); }
T threshold_T(T x, T limit, T value) { return x <= limit ? value : x; }
F hardshrink_F(F x, F lambd) { return fabs(x) <= lambd ? 0 : x; }
F softshrink_F(F x, F lambd) { return x > lambd ? x - lambd : x < -lambd ? x + lambd : x * 0; }
F prelu_F(F x, F weight) { return x > 0 ? x : weight == 0 && x == x ? 0 : x * weight; }
F hardsigmoid_F(F x) { return clamp_F(x + 3, 0, 6) / 6; }
F hardswish_F(F x) { return maximum_F(x, -3) * hardsigmoid_F(x); }
F elu_F(F x, F alpha, F scale, F rate) { return (x > 0 ? x : alpha * expm1(x * rate)) * scale; }

F softsign_F(F x) {
    x = clamp_F(x, -0x1p60f, 0x1p60f);
    return x / (1 + fabs(x));
}

/* x sigmoid(t). The exponential comes as two factors, since it underflows before the result. */
F gate_F(F x, F t) {
    if (t > -80) return x / (1 + exp(-t));
    return maximum_F(x, -1000) * exp(t / 2) * exp(t / 2);
}

F sigmoid_F(F x) { return gate_F(1, x); }
F silu_F(F x) { return gate_F(x, x); }
F glu_F(F x, F t) { return x * sigmoid_F(t); }

F gelu_tanh_F(F x) {
    const f64 slope = 1.5957691216057308; /* 2 sqrt(2 / pi) */
    return gate_F(x, x * fma(x * x, (F)(slope * 0.044715), (F)slope));
}

/* The tail of erfc magnifies the rounding of its argument z by 2 z, so that is made good. */
F gelu_F(F x) {
    const F root = 0.7071067811865476, rest = sizeof(F) == 4 ? 1.21016175e-8 : -4.8336466567e-17;
    x = maximum_F(x, -40);
    F z = -x * root, lost = fma(-x, root, -z) - x * rest;
    return x / 2 * erfc(z) * (z > 1 ? 1 - 2 * z * lost : 1);
}

F softplus_F(F x, F beta, F limit) {
    F t = x * beta;
    return t > limit ? x : (maximum_F(t, 0) + log1p(exp(-fabs(t)))) / beta;
}

/* tanh(log(1 + e)) = n / (n + 2), with n = e (e + 2). */
F mish_F(F x) {
    F e = exp(minimum_F(x, 20)), n = e * (e + 2);
    return maximum_F(x, -1000) * (n / (n + 2));
}

/* Near zero the difference cancels. There tanh(x) = x / (1 + p / q), by Lambert's fraction. */
F tanhshrink_F(F x) {
    if (!(fabs(x) < 1)) return x - tanh(x);
    F p = 0, q = 1;
    for (int odd = sizeof(F) == 4 ? 11 : 19; odd > 1; odd -= 2) {
        F below = q * odd + p;
        p = x * x * q, q = below;
    }
    return x * (p / (p + q));
}
