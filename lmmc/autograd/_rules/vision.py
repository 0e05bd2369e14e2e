"""Convolution, pooling and resampling.

A convolution and its two adjoints are the three ways to read one trilinear form, so the partials of
each are the other two. Resampling is linear, and it and its adjoint are each other's.
"""

from __future__ import annotations

from math import prod

from lmmc._tensor.dispatch.attributes import primitive
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import flat_in
from lmmc.autograd._rules.table import constant, gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc.autograd._rules._operands import Ints


def again(op: str, attributes: dict[str, Any], shape: Ints, *operands: Tensor) -> Tensor:
    """Another op with a call's attributes, and a result of this shape."""
    is_signal = operands[0].ndim == attributes["channel_axis"] + 2
    size = (1, shape[-1]) if is_signal else shape[-2:]
    return primitive(op, *operands, None, **attributes | {"size": size})


gradient(
    "conv",
    lambda grad, b, a_shape, attributes: again("conv_transpose", attributes, a_shape, grad, b),
    lambda grad, a, b_shape, attributes: again("conv_weight", attributes, b_shape, a, grad),
    lambda grad, channel_axis: grad.sum([i for i in range(grad.ndim) if i != channel_axis]),
)
gradient(
    "conv_transpose",
    lambda grad, b, a_shape, attributes: again("conv", attributes, a_shape, grad, b),
    lambda grad, a, b_shape, attributes: again("conv_weight", attributes, b_shape, grad, a),
)
gradient(
    "conv_weight",
    lambda grad, b, a_shape, attributes: again("conv_transpose", attributes, a_shape, b, grad),
    lambda grad, a, b_shape, attributes: again("conv", attributes, b_shape, a, grad),
)
gradient(
    "resample",
    lambda grad, a_shape, attributes: again("resample_transpose", attributes, a_shape, grad),
)
gradient(
    "resample_transpose",
    lambda grad, a_shape, attributes: again("resample", attributes, a_shape, grad),
)


def to_greatest(grad: Tensor, a: Tensor, attributes: dict[str, Any]) -> Tensor:
    first = attributes["channel_axis"] + 1
    places, grad = primitive("argmax_pool", a, **attributes).flatten(first), grad.flatten(first)
    # A window whose taps are further apart than the input is long can step over all of it.
    if max(attributes["dilation"]) > min(a.shape[-2:]):
        grad, places = grad.where(places >= 0, 0), places.clamp(min=0)
    planes = grad.new_zeros((*a.shape[:first], prod(a.shape[first:])))
    return flat_in(a, planes.scatter_add_(-1, places, grad).view(a.shape))


gradient("max_pool", to_greatest)
constant("argmax_pool")
