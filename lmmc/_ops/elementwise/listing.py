"""The names of the elementwise ops, for kinds of tensor that treat them all alike."""

ELEMENTWISE = """abs acos acosh add addcdiv addcmul angle asin asinh atan atan2 atanh bitwise_and
    bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor ceil celu clamp
    clamp_max clamp_min complex conj conj_physical copy copysign cos cosh deg2rad digamma div elu eq
    erf erfc erfinv exp exp2 expm1 float_power floor floor_divide fmax fmin fmod frac frexp gcd ge
    gelu gt hardshrink hardsigmoid hardswish hardtanh heaviside hypot i0 igamma igammac imag isclose
    isfinite isinf isnan isneginf isposinf isreal lcm ldexp le leaky_relu lerp lgamma log log10
    log1p log2 logaddexp logaddexp2 logical_and logical_not logical_or logical_xor logit logsigmoid
    lt masked_fill maximum minimum mish mul mvlgamma nan_to_num ne neg nextafter normal polar
    polygamma positive pow rad2deg real reciprocal relu relu6 remainder resolve_conj round rsqrt
    rsub selu sgn sigmoid sign signbit silu sin sinc sinh softplus softshrink softsign sqrt square
    sub tan tanh tanhshrink threshold true_divide trunc xlogy"""
