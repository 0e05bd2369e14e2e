"""Elementwise functions. Most are lmmc's own, some under another name."""

import lmmc
from lmmc import (
    Tensor,
    abs,
    acos,
    acosh,
    add,
    asin,
    asinh,
    atan,
    atan2,
    atanh,
    bitwise_and,
    bitwise_left_shift,
    bitwise_or,
    bitwise_right_shift,
    bitwise_xor,
    ceil,
    conj,
    copysign,
    cos,
    cosh,
    divide,
    exp,
    expm1,
    floor,
    floor_divide,
    greater,
    greater_equal,
    hypot,
    isfinite,
    isinf,
    isnan,
    less,
    less_equal,
    log,
    log1p,
    log2,
    log10,
    logaddexp,
    logical_and,
    logical_not,
    logical_or,
    logical_xor,
    maximum,
    minimum,
    multiply,
    negative,
    nextafter,
    not_equal,
    positive,
    pow,
    real,
    reciprocal,
    remainder,
    signbit,
    sin,
    sinh,
    sqrt,
    square,
    subtract,
    tan,
    tanh,
    trunc,
)
from lmmc import bitwise_not as bitwise_invert
from lmmc import eq as equal

__all__ = [
    "abs", "acos", "acosh", "add", "asin", "asinh", "atan", "atan2", "atanh", "bitwise_and",
    "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor",
    "ceil", "clip", "conj", "copysign", "cos", "cosh", "divide", "equal", "exp", "expm1", "floor",
    "floor_divide", "greater", "greater_equal", "hypot", "imag", "isfinite", "isinf", "isnan",
    "less", "less_equal", "log", "log1p", "log2", "log10", "logaddexp", "logical_and",
    "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "multiply", "negative",
    "nextafter", "not_equal", "positive", "pow", "real", "reciprocal", "remainder", "round", "sign",
    "signbit", "sin", "sinh", "sqrt", "square", "subtract", "tan", "tanh", "trunc",
]  # fmt: skip


def bound_for(x: Tensor, bound: Tensor | float | None) -> Tensor | float | None:
    """The bound in x's dtype. One past an integer dtype's range clips as its end would."""
    if bound is None or x.is_floating_point():
        return bound.to(x.dtype) if isinstance(bound, Tensor) else bound
    limits = lmmc.iinfo(x.dtype)
    if not isinstance(bound, Tensor):
        return int(min(max(bound, limits.min), limits.max))
    if bound.dtype is x.dtype:
        return bound
    converted = bound.to(x.dtype).masked_fill_(bound > limits.max, limits.max)
    return converted.masked_fill_(bound < limits.min, limits.min)


def clip(
    x: Tensor, /, min: Tensor | float | None = None, max: Tensor | float | None = None
) -> Tensor:
    if min is None and max is None:
        return x.clone()
    return x.clamp(bound_for(x, min), bound_for(x, max))


def imag(x: Tensor, /) -> Tensor:
    return x.imag if x.is_complex() else lmmc.zeros_like(x)


def round(x: Tensor, /) -> Tensor:
    return lmmc.complex(x.real.round(), x.imag.round()) if x.is_complex() else x.round()


def sign(x: Tensor, /) -> Tensor:
    return x.sgn()
