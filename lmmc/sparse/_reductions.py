"""Reductions and softmax. A result is sparse while it has a sparse axis."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import lmmc
from lmmc._errors import missing_axis
from lmmc._ops._framework.checks import as_axes, as_axis, as_real, check_floating, check_inexact
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import checked
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._conversion import like, to_dense, without_repeats
from lmmc.sparse._coordinates import as_coo, coalesced, distinct, for_values, ravel, totals, unravel
from lmmc.sparse._methods import is_inexact
from lmmc.sparse._tensor import SparseTensor, coo, implements, no_sparse_form, sparse_operand


class Reduction:
    """Which of a COO tensor's values go to each element of the result."""

    def __init__(self, x: SparseTensor, dim: Any) -> None:
        self.shape, self.sparse_dim = x.shape, len(x._positions)
        named = () if dim is None else as_axes("sparse", dim, x.ndim)
        self.axes = [axis for axis in range(x.ndim) if axis in named or not named]
        self.dense_axes = [a - self.sparse_dim + 1 for a in self.axes if a >= self.sparse_dim]
        self.kept = [axis for axis in range(self.sparse_dim) if axis not in self.axes]
        self.sizes = [x.shape[axis] for axis in self.kept]
        keys = ravel([x._positions[axis] for axis in self.kept], self.sizes, x._stored)
        self.keys, self.groups = distinct(keys) if self.kept else (keys.new_zeros(1), keys)

    def length(self, axes: Sequence[int]) -> int:
        return prod(self.shape[axis] for axis in axes)

    def totals(self, values: Tensor) -> Tensor:
        if self.dense_axes:
            values = values.sum(self.dense_axes, keepdim=True, dtype=values.dtype)
        if not self.kept:
            return values.sum(0, keepdim=True, dtype=values.dtype)
        return totals(values, self.groups, len(self.keys))

    def extremes(self, values: Tensor, op: str) -> Tensor:
        """Of the stored values alone. A group with none has zero."""
        if self.dense_axes:
            values = getattr(values, op)(self.dense_axes, keepdim=True)
        start = values.new_zeros(len(self.keys), *values.shape[1:])
        index = for_values(self.groups, values).expand(values.shape)
        return start.scatter_reduce(0, index, values, op, include_self=False)

    def result(self, values: Tensor, keepdim: bool, model: SparseTensor) -> Tensor:
        """From one value for each group, whose reduced dense axes have size 1."""
        axes = [axis for axis in range(len(self.shape)) if keepdim or axis not in self.axes]
        shape = [1 if axis in self.axes else self.shape[axis] for axis in axes]
        found = dict(zip(self.kept, unravel(self.keys, self.sizes), strict=True))
        zeros = lmmc.zeros_like(self.keys)
        positions = [found.get(axis, zeros) for axis in axes if axis < self.sparse_dim]
        result = coo(shape, positions, values.view(len(values), *shape[len(positions) :]), True)
        if not positions:
            return result._stored[0]
        return like(result, model) if model._batch_dim == 0 else result


def total(x: SparseTensor, dim: Any, keepdim: bool, dtype: Any, averages: bool) -> Tensor:
    dtype = x._stored.new_empty(0).sum(dtype=dtype).dtype
    terms = as_coo(sparse_operand("sum", x.to(dtype)))
    reduction = Reduction(terms, dim)
    values = in_working_precision(terms._stored) if is_inexact(terms) else terms._stored
    if averages:
        check_inexact("mean", terms._stored)
        if not reduction.length(reduction.axes):
            raise no_sparse_form("mean", "an empty axis of a sparse tensor")
        values = values.to(lmmc.promote_types(dtype, lmmc.float64))  # for the range of the total
    values = reduction.totals(values)
    if averages:
        values = values / reduction.length(reduction.axes)
    return reduction.result(values.to(dtype), keepdim, x)


@implements("sum")
def sum_of(
    input: SparseTensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    return total(input, dim, keepdim, dtype, False)


@implements("mean")
def mean(
    input: SparseTensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    return total(input, dim, keepdim, dtype, True)


@implements("count_nonzero")
def count_nonzero(input: Tensor, dim: Any = None) -> Tensor:
    return input.bool().sum(dim)


@implements("any")
def any_of(input: Tensor, dim: Any = None, keepdim: bool = False) -> Tensor:
    found = input.bool().sum(dim, keepdim).bool()
    return found.byte() if input.dtype is lmmc.uint8 else found  # as for a dense tensor


def extreme(op: str) -> None:
    @implements(op)
    def along(input: SparseTensor, dim: Any = None, keepdim: bool = False) -> Tensor:
        x = coalesced(input)
        reduction = Reduction(x, dim)
        if not reduction.length(reduction.axes):
            raise missing_axis("an empty axis has no extreme")
        values = reduction.extremes(x._stored, op)
        counts = reduction.groups.bincount(minlength=len(values))
        is_full = counts == reduction.length([a for a in reduction.axes if a < len(x._positions)])
        beside_zero = (lmmc.maximum if op == "amax" else lmmc.minimum)(values, values.new_zeros(()))
        return reduction.result(
            values.where(for_values(is_full, values), beside_zero), keepdim, input
        )

    @implements(op.removeprefix("a"))
    def whole(input: SparseTensor, *others: Any, **options: Any) -> Tensor:
        if others or options:
            raise no_sparse_form(op[1:], f"a sparse tensor with other arguments, unlike {op}")
        return along(input)


extreme("amax")
extreme("amin")


@implements("norm")
def norm(
    input: SparseTensor, p: Any = "fro", dim: Any = None, keepdim: bool = False, dtype: Any = None
) -> Tensor:
    order = 2 if p is None or isinstance(p, str) and p == "fro" else as_real("norm", p)
    if dim is not None or not order >= 0:
        raise no_sparse_form("norm", "a sparse tensor with a dim or a negative order")
    values = without_repeats(input)._stored.flatten()
    result = lmmc.cat([values, values.new_zeros(1)]).norm(order, dtype=dtype)
    return result.view([1] * input.ndim * keepdim)


def only_element(name: str) -> None:
    @implements(name)
    def read(input: SparseTensor) -> Any:
        if input.numel() != 1:
            raise no_sparse_form(name, f"a sparse tensor of {input.numel()} elements")
        return getattr(to_dense(input), name)()


for _name in "item __bool__ __float__ __int__ __complex__".split():
    only_element(_name)


@checked
def sum(input: Tensor, dim: int | Sequence[int] | None = None, dtype: Any = None) -> Tensor:
    """The sum over some axes, or all. It is dense if no sparse axis is left."""
    return sum_of(sparse_operand("sum", input), dim, dtype=dtype)


def normalized(op: str, input: Tensor, dim: int, dtype: Any) -> Tensor:
    given = sparse_operand(op, input.to(dtype=dtype))
    check_floating(op, given._stored)
    given = without_repeats(given)
    x, axis = as_coo(given), as_axis(op, dim, given.ndim)
    values = in_working_precision(x._stored)
    if axis >= len(x._positions):
        values = getattr(values.unsqueeze(-1), op)(axis - len(x._positions) + 1)
    else:
        reduction = Reduction(x, axis)
        peaks = reduction.extremes(values.detach(), "amax")[reduction.groups]
        shifted = (values - peaks).where(values != lmmc.inf, 0)  # which gives the limit
        powers = shifted.exp()
        sums = reduction.totals(powers)[reduction.groups]
        values = powers / sums if op == "softmax" else shifted - sums.log()
    return given._with_values(values.to(x.dtype).reshape(given._stored.shape))


@checked
def softmax(input: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    """Softmax over the stored elements of an axis, as if the others were minus infinity."""
    return normalized("softmax", input, dim, dtype)


@checked
def log_softmax(input: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    """The logarithm of `softmax`, at the stored elements."""
    return normalized("log_softmax", input, dim, dtype)
