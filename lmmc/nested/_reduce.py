"""Reductions, and ops such as softmax that work along axes and keep the shape."""

from __future__ import annotations

from typing import Any

import lmmc
from lmmc._ops._framework.checks import as_axes
from lmmc._tensor.tensor import Tensor
from lmmc.nested._grouping import by_length, each_result
from lmmc.nested._rules import bound, method_rule, only_nested, plain_rule
from lmmc.nested._tensor import NestedTensor, no_rule


def like(dim: Any, axes: tuple[int, ...], shift: int = 0) -> Any:
    """The axes in the form that `dim` has, since some ops take only an int."""
    shifted = tuple(axis + shift for axis in axes)
    return shifted if isinstance(dim, list | tuple) else shifted[0]


@method_rule(
    """all amax amin aminmax any argmax argmin count_nonzero logsumexp mean median nanmean nanmedian
    nansum norm prod std std_mean sum var var_mean""",
    lmmc.linalg.vector_norm,
)
def reduction(op: Any, input: NestedTensor, dim: Any, **options: Any) -> Any:
    name, keepdim = op.__name__, options.get("keepdim")
    if isinstance(dim, bool) and "unbiased" in options:  # as in `var(False)`
        dim, options["unbiased"] = None, dim
    axes = () if dim is None else as_axes(name, dim, input.ndim)
    if name in ("all", "any") and dim is not None and not axes:  # which reduce nothing then
        return input._with(op(input._values, dim=dim, **options))
    if not axes or {0, input._axis} <= {*axes}:
        inner = tuple(axis - 1 for axis in axes if axis) if axes else dim
        result = op(input._values, dim=inner, **options)
        return each_result(lambda x: x[None] if keepdim and x.ndim else x, result)
    if 0 in axes:
        raise no_rule(name, "along the batch axis without the ragged one")
    if input._axis in axes:
        return by_length(name, lambda x: op(x, dim=like(dim, axes), **options), [input])
    axis = input._axis - (0 if keepdim else sum(axis < input._axis for axis in axes))
    result = op(input._values, dim=like(dim, axes, -1), **options)
    return each_result(lambda x: input._with(x, axis), result)


@plain_rule("max min")
def extreme(op: Any, /, *args: Any, **kwargs: Any) -> Any:
    input, options = bound(op, args, kwargs)
    other = options.pop("other")
    if len(args) == 2 and isinstance(args[1], Tensor):
        other = args[1]
    if other is not None:
        return (lmmc.maximum if op is lmmc.max else lmmc.minimum)(input, other)
    return reduction(op, only_nested(op, input, options), **options)


@method_rule(
    """argsort cummax cummin cumprod cumsum log_softmax logcumsumexp normalize softmax softmin
    sort"""
)
def along(op: Any, input: NestedTensor, dim: Any, **options: Any) -> Any:
    name = op.__name__
    axes = () if dim is None else as_axes(name, dim, input.ndim)
    if not axes or 0 in axes:
        raise no_rule(name, "along the batch axis" if axes else "without dim")
    if input._axis not in axes:
        return each_result(input._with, op(input._values, dim=like(dim, axes, -1), **options))
    ragged = input._ragged, input._axis
    return by_length(name, lambda x: op(x, dim=like(dim, axes), **options), [input], *ragged)


@method_rule("glu")
def glu(op: Any, input: NestedTensor, dim: Any) -> Tensor:
    return input._with(op(input._values, input._inner_axis("glu", dim) - 1))
