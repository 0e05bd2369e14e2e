"""Products of vectors, matrices and tensors."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_axis, as_int, as_tensors, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function, function_and_method, linalg_function
from lmmc._ops.products.contraction import contract_groups, contract_pairs, cross_product
from lmmc._ops.products.operand_checks import (
    cannot_multiply,
    check_factors,
    check_not_bool,
    check_ranks,
    common_dtype,
    computing_dtype,
)
from lmmc._ops.products.product_order import chain_order
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._typing import Operand

MAX_RANK = 16


def dot_last_axes(a: Tensor, b: Tensor, count: int) -> Tensor:
    """The sums of products over the last axes of two tensors of one shape."""
    if a.ndim == count or a.stride(-1) == b.stride(-1) == 1:
        return contract_groups(a, b, a.ndim - count, count)
    # A sum can run across the vectors, where a batch of products would gather each in turn.
    dtype = common_dtype(a, b)
    wide = computing_dtype(dtype)
    return (a.to(wide) * b).sum(tuple(range(-count, 0)), dtype=wide).to(dtype)


def lined_up(a: Tensor, b: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """Views of one rank, which are broadcast along just the one axis."""
    shape = _ops.broadcast_shapes(a.shape, b.shape)
    sizes = [size if each == axis else -1 for each, size in enumerate(shape)]
    a, b = (x[(None,) * (len(shape) - x.ndim)].expand(sizes) for x in (a, b))
    return a, b


def broadcast_dot(a: Tensor, b: Tensor, axis: int) -> Tensor:
    """Of `lined_up` tensors. As a matrix product, neither it nor its gradient holds every term."""
    sums: Tensor = _ops.einsum("...i,...i", a.movedim(axis, -1), b.movedim(axis, -1))
    return sums.contiguous()


@function_and_method
def mm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of two matrices."""
    check_factors("mm", input, mat2, 2, 2)
    return input.matmul(mat2, out=out)


@function_and_method
def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The products of two equally long batches of matrices."""
    check_factors("bmm", input, mat2, 3, 3)
    return input.matmul(mat2, out=out)


@function_and_method
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
    check_factors("mv", input, vec, 2, 1)
    return input.matmul(vec, out=out)


@function_and_method
def vdot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sum of products of two vectors, with the first conjugated."""
    check_factors("vdot", input, other, 1, 1)
    return input.conj().dot(other, out=out)


@function_and_method
def inner(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sum of products over the last axis of each. A 0-d tensor just multiplies."""
    if input.ndim == 0 or other.ndim == 0:
        return input.mul(other, out=out)
    if input.size(-1) != other.size(-1):
        raise cannot_multiply("inner", input, other, "their last sizes differ")
    check_not_bool("inner", input, other)
    return contract_pairs("inner", input, other, -1, -1, out)


@function_and_method.also("ger")
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of products of each element of one vector with each of another."""
    check_ranks("outer", input, vec2, 1, 1)
    return input.unsqueeze(1).mul(vec2, out=out)


@function
def tensordot(a: Tensor, b: Tensor, dims: Any = 2, out: Tensor | None = None) -> Tensor:
    """The sum of products over a's last `dims` axes and b's first, or over two lists of axes."""
    check_not_bool("tensordot", a, b)
    if isinstance(dims, Tensor):
        dims = dims.item() if dims.numel() == 1 else dims.tolist()
    if isinstance(dims, (list, tuple)):
        if len(dims) != 2:
            raise invalid(f"tensordot: dims must be an int or two lists of axes, not {dims}")
        return contract_pairs("tensordot", a, b, dims[0], dims[1], out)
    count = as_int("tensordot", dims)
    if not 0 <= count <= min(a.ndim, b.ndim):
        raise cannot_multiply("tensordot", a, b, f"they do not have {count} axes to pair")
    return contract_pairs("tensordot", a, b, tuple(range(-count, 0)), tuple(range(count)), out)


@function_and_method
def kron(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The Kronecker product: a block of `other` for each element of the input, scaled by it."""
    extra = input.ndim - other.ndim
    blocks, block = (1,) * -extra + tuple(input.shape), (1,) * extra + tuple(other.shape)
    if 2 * len(block) > MAX_RANK:  # too many axes to interleave
        input = input.reshape(blocks)
        for axis, size in enumerate(block):
            input = input.repeat_interleave(size, axis)
        return input.mul(other.repeat(blocks), out=out)
    outside, inside = [1, 1] * len(block), [1, 1] * len(block)
    outside[::2], inside[1::2] = blocks, block
    shape = [count * size for count, size in zip(blocks, block, strict=True)]
    # Contiguous factors give a contiguous product, whose reshaping copies nothing.
    product = input.contiguous().view(tuple(outside)) * other.contiguous().view(tuple(inside))
    return deliver("kron", product.view(tuple(shape)), out)


@linalg_function.named("cross")
def cross_along(
    input: Tensor, other: Tensor, *, dim: int = -1, out: Tensor | None = None
) -> Tensor:
    """The cross products of the 3-vectors along an axis. The other axes broadcast."""
    return deliver("cross", cross_product(input, other, dim), out)


@function_and_method
def cross(
    input: Tensor, other: Tensor, dim: int | None = None, *, out: Tensor | None = None
) -> Tensor:
    """`linalg.cross`, by default along the input's first axis of size 3."""
    if dim is None:
        if 3 not in input.shape:
            raise cannot_multiply("cross", input, other, "the first has no axis of size 3")
        dim = input.shape.index(3)
    return deliver("cross", cross_product(input, other, dim), out)


@linalg_function
def matmul(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The same as `lmmc.matmul`."""
    return _ops.matmul(input, other, out=out)


@linalg_function
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1, out: Tensor | None = None) -> Tensor:
    """The sums of products along an axis, after broadcasting, with the first conjugated."""
    check_inexact("vecdot", x)
    axis = as_axis("vecdot", dim, max(x.ndim, y.ndim))
    if x.ndim == y.ndim == 1:
        return vdot(x, y, out=out)
    x = x.conj()
    if x.shape == y.shape:
        sums = dot_last_axes(x.movedim(axis, -1), y.movedim(axis, -1), min(x.ndim, 1))
    else:
        sums = broadcast_dot(*lined_up(x, y, axis), axis)
    return deliver("vecdot", sums, out)


@linalg_function
def multi_dot(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The product of a chain of matrices, in the cheapest order. Either end may be a vector."""
    chain = list(as_tensors("multi_dot", tensors))
    order = chain_order(*[tensor.shape for tensor in chain])
    check_not_bool("multi_dot", chain[0], chain[1])
    dtype = common_dtype(*chain)
    wide = computing_dtype(dtype)
    for left in order:
        chain[left] = contract_groups(chain[left], chain.pop(left + 1), 0, 1, wide)
    return deliver("multi_dot", chain[0].to(dtype), out)
