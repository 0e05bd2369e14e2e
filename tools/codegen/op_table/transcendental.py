"""Elementwise ops that approximate a function."""

from .row import Op, X

ROWS: list[Op] = [
    Op(5, "exp", X, "fc", "The exponential.", "float", cost=4),
    Op(6, "log", X, "fc", "The natural logarithm.", "float", cost=4),
    Op(7, "sin", X, "fc", "The sine, of radians.", "float", cost=6),
    Op(8, "cos", X, "fc", "The cosine, of radians.", "float", cost=6),
    Op(9, "tanh", X, "fc", "The hyperbolic tangent.", "float", cost=6),
    Op(10, "erf", X, "f", "The error function.", "float", cost=6),
    Op(12, "sigmoid", X, "fc", "The logistic function, 1 / (1 + exp(-input)).", "float", cost=6),
    Op(13, "gelu", X, "f", "The input times its normal CDF.", "float", cost=8, regular=False),
    Op(14, "gelu_tanh", X, "f", "GELU's tanh approximation.", "float", cost=8, regular=False),
    Op(15, "silu", X, "fc", "The input times its sigmoid.", "float", cost=6),
    Op(25, "pow", "input exponent", "ifc", "The input raised to a power.", cost=16, regular=False),
]
