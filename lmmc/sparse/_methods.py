"""What describes a sparse tensor, gives its parts, copies it or changes its size."""

from __future__ import annotations

from typing import Any

import lmmc
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_axis, as_int, as_ints
from lmmc._tensor.attributes import layout as Layout
from lmmc._tensor.attributes import sparse_bsc, sparse_coo, sparse_csc
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._construction import empty_coo
from lmmc.sparse._conversion import convert, like, without_repeats
from lmmc.sparse._tensor import (
    BY_ROWS,
    SparseTensor,
    assemble,
    coo,
    implements,
    no_sparse_form,
    op_named,
    sparse_operand,
)

ASKED_OF_VALUES = """element_size get_device is_complex is_conj is_floating_point is_inference
    is_neg is_signed new_empty new_full new_ones new_tensor new_zeros retain_grad"""
CASTS = "bfloat16 bool byte cdouble cfloat char cpu cuda double float half int long short to"
# Their dense definitions serve as they are.
SHARED = """to_sparse to_sparse_coo to_sparse_csr to_sparse_csc to_sparse_bsr to_sparse_bsc smm
    sspaddmm __array_ufunc__"""


def ask_values(name: str) -> None:
    @implements(name)
    def ask(input: Tensor, *arguments: Any, **options: Any) -> Any:
        return op_named(name)(sparse_operand(name, input)._stored, *arguments, **options)


def as_model(argument: Any) -> Any:
    return argument._stored if isinstance(argument, SparseTensor) else argument


def cast(name: str) -> None:
    @implements(name)
    def converted(input: Tensor, *arguments: Any, **options: Any) -> Tensor:
        def apply(x: Tensor) -> Tensor:
            named = {key: as_model(each) for key, each in options.items()}
            return op_named(name)(x, *map(as_model, arguments), **named)  # type: ignore[no-any-return]

        if not isinstance(input, SparseTensor):
            return apply(input)
        x, values = input, apply(input._stored)
        if values is x._stored:
            return x
        if not x._is_coalesced and values.dtype is not x.dtype:
            if not (is_inexact(x) and is_inexact(values)):  # the parts of a sum would be truncated
                x = without_repeats(x)
                values = apply(x._stored)
        if values.device == x.device:
            return x._with_values(values)
        positions = [each.to(values.device) for each in x._positions]
        return assemble(x._layout, x.shape, positions, values, x._is_coalesced)


def is_inexact(x: Tensor) -> bool:
    return x.dtype.is_floating_point or x.dtype.is_complex


def give_positions(name: str, which: int, *layouts: Layout) -> None:
    @implements(name)
    def positions(input: SparseTensor) -> Tensor:
        input._check_layout(name, *layouts)
        return input._positions[which][...]


for _name in ASKED_OF_VALUES.split():
    ask_values(_name)
for _name in CASTS.split():
    cast(_name)
for _name in SHARED.split():
    implements(_name)(op_named(_name).__wrapped__)
give_positions("crow_indices", 0, *BY_ROWS)
give_positions("col_indices", 1, *BY_ROWS)
give_positions("ccol_indices", 0, sparse_csc, sparse_bsc)
give_positions("row_indices", 1, sparse_csc, sparse_bsc)
implements("dim", "ndimension")(lambda input: input.ndim)
implements("numel", "nelement")(lambda input: input.shape.numel())
implements("dense_dim")(lambda input: input._dense_dim)
implements("sparse_dim")(lambda input: input.ndim - input._batch_dim - input._dense_dim)
implements("is_coalesced")(lambda input: input._is_coalesced)
implements("is_contiguous")(lambda input, memory_format=None: False)
implements("is_same_size")(lambda input, other: input.shape == other.shape)
implements("type_as")(lambda input, other: input.to(other))
implements("__sizeof__")(lambda input: object.__sizeof__(input) + input.nbytes)


@implements("size")
def size(input: SparseTensor, dim: int | None = None) -> Any:
    return input.shape if dim is None else input.shape[axis_of(input, dim)]


def axis_of(x: Tensor, dim: Any) -> int:
    if x.ndim == 0:
        raise no_sparse_form("sparse", "an axis of a 0-d sparse tensor")
    return as_axis("sparse", dim, x.ndim)


def check_coalesced(x: SparseTensor) -> None:
    if x.is_sparse and not x._is_coalesced:
        raise invalid("the tensor is not coalesced; call coalesce() first")


@implements("indices")
def indices(input: SparseTensor) -> Tensor:
    check_coalesced(input)
    return input._indices()


@implements("values")
def values(input: SparseTensor) -> Tensor:
    check_coalesced(input)
    return input._stored[...]


@implements("clone")
def clone(input: SparseTensor, *, memory_format: Any = None) -> SparseTensor:
    positions = [each.clone() for each in input._positions]
    values = input._stored.clone(memory_format=memory_format)
    return assemble(input._layout, input.shape, positions, values, input._is_coalesced)


@implements("zeros_like", "empty_like")
def zeros_like(
    input: SparseTensor, *, layout: Any = None, memory_format: Any = None, **options: Any
) -> Tensor:
    model = lmmc.empty_like(input._stored.new_empty(0), memory_format=memory_format, **options)
    requires_grad = model.requires_grad
    if layout is lmmc.strided:
        return model.new_zeros(input.shape, requires_grad=requires_grad)
    result = empty_coo(input.shape, input.ndim - input._dense_dim, model)
    is_same = layout is None or layout is input._layout
    arranged = like(result, input) if is_same else convert(result, layout, None, None, None)
    return arranged.requires_grad_(requires_grad)


@implements("zero_")
def zero_(input: SparseTensor) -> SparseTensor:
    input._stored.zero_()  # for the tensors that share them
    return input._written() if input.requires_grad else input._become(zeros_like(input))


@implements("copy_")
def copy_(input: Tensor, src: Tensor, non_blocking: bool = False) -> Tensor:
    if not (isinstance(input, SparseTensor) and isinstance(src, SparseTensor)):
        raise no_sparse_form("copy_", "a sparse and a dense tensor")
    if (input._layout, input.shape) != (src._layout, src.shape):
        raise mismatch(f"needs {input._layout.name} of shape {tuple(input.shape)}")
    if input._has_positions_of(src):
        input._stored.copy_(src._stored)
        return input._written()
    return input._become(src.to(input).clone())


def resized(x: SparseTensor, size: Any, sparse_dim: Any, dense_dim: Any) -> SparseTensor:
    """An empty tensor of the size that is asked for."""
    x._check_layout("sparse_resize_", sparse_coo)
    shape, counts = as_ints("sparse", size), [as_int("sparse", n) for n in (sparse_dim, dense_dim)]
    if min(counts) < 0 or sum(counts) != len(shape):
        raise mismatch(f"shape {shape} has not {sparse_dim} sparse and {dense_dim} dense axes")
    return empty_coo(shape, counts[0], x._stored)


@implements("sparse_resize_and_clear_")
def resize_and_clear_(input: SparseTensor, size: Any, sparse_dim: int, dense_dim: int) -> Tensor:
    return input._become(resized(input, size, sparse_dim, dense_dim))


@implements("sparse_resize_")
def resize_(input: SparseTensor, size: Any, sparse_dim: int, dense_dim: int) -> Tensor:
    result = resized(input, size, sparse_dim, dense_dim)
    if not input._nnz():
        return input._become(result)
    is_alike = (result.ndim, result._dense_dim) == (input.ndim, input._dense_dim)
    if not is_alike or any(new < old for new, old in zip(result.shape, input.shape, strict=True)):
        raise invalid("a tensor that stores elements can only grow; use sparse_resize_and_clear_")
    values = input._stored.new_zeros(input._nnz(), *result._stored.shape[1:])
    values[tuple(map(slice, input._stored.shape))] = input._stored
    return input._become(coo(result.shape, input._positions, values, input._is_coalesced))


@implements("resize_as_sparse_")
def resize_as_(input: Tensor, the_template: Tensor) -> Tensor:
    x, model = (sparse_operand("resize_as_sparse_", each) for each in (input, the_template))
    model._check_layout("resize_as_sparse_", x._layout)
    if x.is_sparse:
        return resize_(x, model.shape, len(model._positions), model._dense_dim)
    if (x.shape, x._stored.shape) == (model.shape, model._stored.shape):
        return x
    return x._become(model._with_values(lmmc.zeros_like(model._stored)).to(x))
