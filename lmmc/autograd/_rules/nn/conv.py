"""Convolution, pooling and resampling.

A convolution and its two adjoints are the three ways to read one trilinear form, so the partials of
each are the other two. Resampling is linear, and it and its adjoint are each other's.
"""

from __future__ import annotations

from math import prod

from lmmc._op_ids import PrivateOp as Op
from lmmc._ops.nn.conv_calls import slide_again
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import flat_in
from lmmc.autograd._rules.table import constant, gradient

CONV, TRANSPOSE, WEIGHT = Op.CONV, Op.CONV_TRANSPOSE, Op.CONV_WEIGHT
DILATIONS = slice(4, 6)  # among a call's options

gradient(
    "conv",
    lambda grad, b, a_shape, axis, count, options: slide_again(
        TRANSPOSE, grad, b, axis, count, options, a_shape
    ),
    lambda grad, a, b_shape, axis, count, options: slide_again(
        WEIGHT, a, grad, axis, count, options, b_shape
    ),
    lambda grad, axis: grad.sum([other for other in range(grad.ndim) if other != axis]),
)
gradient(
    "conv_transpose",
    lambda grad, b, a_shape, axis, count, options: slide_again(
        CONV, grad, b, axis, count, options, a_shape
    ),
    lambda grad, a, b_shape, axis, count, options: slide_again(
        WEIGHT, grad, a, axis, count, options, b_shape
    ),
)
gradient(
    "conv_weight",
    lambda grad, b, a_shape, axis, count, options: slide_again(
        TRANSPOSE, b, grad, axis, count, options, a_shape
    ),
    lambda grad, a, b_shape, axis, count, options: slide_again(
        CONV, a, grad, axis, count, options, b_shape
    ),
)

for name, adjoint in (("resample", Op.RESAMPLE_TRANSPOSE), ("resample_transpose", Op.RESAMPLE)):
    gradient(
        name,
        lambda grad, a_shape, axis, count, options, parameter, adjoint=adjoint: slide_again(
            adjoint, grad, None, axis, count, options, a_shape, parameter
        ),
    )


def to_greatest(grad: Tensor, a: Tensor, axis: int, count: int, options: tuple[int, ...]) -> Tensor:
    places = slide_again(Op.ARGMAX_POOL, a, None, axis, count, options).flatten(axis + 1)
    grad = grad.flatten(axis + 1)
    if may_hold_only_padding(a, options):
        grad, places = grad.where(places >= 0, 0), places.clamp(min=0)
    planes = grad.new_zeros((*a.shape[: axis + 1], prod(a.shape[axis + 1 :])))
    return flat_in(a, planes.scatter_add_(-1, places, grad).view(a.shape))


def may_hold_only_padding(a: Tensor, options: tuple[int, ...]) -> bool:
    """A window whose taps are further apart than the input is long can step over all of it."""
    return max(options[DILATIONS]) > min(a.shape[-2:])


gradient("max_pool", to_greatest)
constant("argmax_pool")
