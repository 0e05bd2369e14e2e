"""Elementwise ops. Whatever is not stored stays zero, even beside an infinity or a NaN."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, mismatch
from lmmc._ops._framework.checks import broadcasts
from lmmc._ops._framework.registry import FUNCTIONS, METHODS
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._conversion import like, to_dense, without_repeats
from lmmc.sparse._coordinates import as_coo, coalesced, kept, look_up, once_each, values_at
from lmmc.sparse._methods import is_inexact
from lmmc.sparse._shape import alike, broadcast_to, picked, replaced, together, with_ndim
from lmmc.sparse._tensor import SparseTensor, coo, implements, no_sparse_form, op_named

# These go value by value even where a position repeats.
LINEAR = "conj conj_physical deg2rad imag neg positive rad2deg real resolve_conj".split()
# Some keep zero only for some numbers, such as `clamp` and `gt`.
OTHERS = """abs angle asin asinh atan atanh ceil clamp clamp_max clamp_min eq erf erfinv expm1 floor
    frac ge gt isinf isnan isneginf isposinf le log1p lt nan_to_num ne pow relu round sgn sign
    signbit sin sinh sqrt square tan tanh trunc""".split()


def in_place(name: str, compute: Callable[..., Any]) -> None:
    @implements(f"{name}_")
    def update(input: Tensor, *arguments: Any, **options: Any) -> Tensor:
        if not isinstance(input, SparseTensor):
            return into_dense(name, input, *arguments, **options)
        result = compute(*map(unaffected, (input, *arguments)), **options)
        if not isinstance(result, SparseTensor):
            raise no_sparse_form(f"{name}_", "a sparse target and a dense result")
        if result.shape != input.shape:
            raise mismatch(f"shape {tuple(result.shape)} does not fit {tuple(input.shape)}")
        check_can_store(result.dtype, input)
        if result._has_positions_of(input):
            input._stored.copy_(result._stored)
        elif name in ("add", "sub"):  # no other op stores at a new position
            return input._become(result.to(input.dtype))
        else:
            input._stored.copy_(once_each(input, values_at(result, input)))
        return input._written()


def unaffected(x: Any) -> Any:
    """An operand that `backward` can still use after the write."""
    is_recorded = isinstance(x, SparseTensor) and lmmc.is_grad_enabled()
    return x._with_values(x._stored.clone()) if is_recorded else x


def check_can_store(dtype: lmmc.dtype, target: Tensor) -> None:
    if not lmmc.can_cast(dtype, target.dtype):
        raise error(
            Status.UNSUPPORTED_DTYPE, f"a {dtype} result cannot be stored in {target.dtype}"
        )


def into_dense(name: str, input: Tensor, other: Any = None, **options: Any) -> Tensor:
    """`dense += sparse` touches only the stored positions."""
    if name not in ("add", "sub") or not isinstance(other, SparseTensor):
        raise no_sparse_form(f"{name}_", "a dense target")
    x = summable(summable(other, input), options.get("alpha", True))
    x = as_coo(broadcast_to(x, input.shape))
    terms = op_named(name)(input.new_zeros(()), x._stored, **options)
    check_can_store(terms.dtype, input)
    if not x._positions:
        return input.add_(terms.sum(0, dtype=terms.dtype))
    return input.index_put_(x._positions, terms.to(input.dtype), accumulate=True)


def value_by_value(name: str) -> None:
    op = op_named(name)

    @implements(name)
    def mapped(input: Any, *arguments: Any, **options: Any) -> SparseTensor:
        if any(isinstance(each, Tensor) for each in (*arguments, *options.values())):
            raise no_sparse_form(name, "a sparse tensor with another tensor")
        if name not in LINEAR and (arguments or options):
            if op(lmmc.zeros((), dtype=input.dtype, device="cpu"), *arguments, **options):
                raise no_sparse_form(name, "a sparse tensor where zero does not stay zero")
        x = input if name in LINEAR and is_inexact(input) else without_repeats(input)
        return x._with_values(op(x._stored, *arguments, **options))

    if f"{name}_" in METHODS:
        in_place(name, mapped)


def summable(x: SparseTensor, other: Any) -> SparseTensor:
    """Values at one position may be added after an op, unless they wrap, or saturate as bools."""
    return (
        x if is_inexact(x) or lmmc.result_type(x._stored, other) is x.dtype else without_repeats(x)
    )


def as_operand(value: Any) -> Any:
    """An ndarray is a dense tensor. Numbers are left for the op to check."""
    is_array = not isinstance(value, Tensor) and hasattr(value, "__dlpack__")
    return lmmc.as_tensor(value) if is_array else value


def widened(x: SparseTensor, other: Any) -> SparseTensor:
    """In the shape of the result, and ready for an op with the other operand."""
    x = summable(x, other._stored if isinstance(other, SparseTensor) else other)
    if not isinstance(other, Tensor) or broadcasts(other.shape, x.shape):
        return x
    return broadcast_to(x, lmmc.broadcast_shapes(x.shape, other.shape))


def additive(name: str) -> None:
    op = op_named(name)

    @implements(name)
    def combined(input: Any, other: Any, *, alpha: Any = 1) -> Tensor:
        a, b = as_operand(input), as_operand(other)
        if isinstance(alpha, float | complex):  # which can widen the dtype
            a, b = (summable(x, alpha) if isinstance(x, SparseTensor) else x for x in (a, b))
        if isinstance(a, SparseTensor) and isinstance(b, SparseTensor):
            x, y = widened(a, b), widened(b, a)
            if x._has_positions_of(y):
                return x._with_values(op(x._stored, y._stored, alpha=alpha))
            y = y._with_values(op(x._stored.new_zeros(()), y._stored, alpha=alpha))
            return like(coalesced(together(x.shape, alike([x, y]))), a)
        if isinstance(a, Tensor) and isinstance(b, Tensor):  # the sum is dense anyway
            a, b = (to_dense(x) if isinstance(x, SparseTensor) else x for x in (a, b))
            return op(a, b, alpha=alpha)  # type: ignore[no-any-return]
        x, number = (a, b) if isinstance(a, SparseTensor) else (b, a)
        x = summable(x, number)
        if number != 0:
            raise no_sparse_form(name, "a sparse tensor and a number other than 0")
        operands = (x._stored, b) if isinstance(a, SparseTensor) else (a, x._stored)
        return x._with_values(op(*operands, alpha=alpha))

    in_place(name, combined)


def factors(other: Any, x: SparseTensor) -> Any:
    return values_at(other, x) if isinstance(other, Tensor) and other.ndim else other


def overlap(a: SparseTensor, b: SparseTensor) -> SparseTensor:
    """The product in COO. Neither is broadcast to where the other stores nothing."""
    shape = lmmc.broadcast_shapes(a.shape, b.shape)
    x, y = map(coalesced, alike([with_ndim(each, len(shape)) for each in (a, b)]))
    if x.shape != shape and (y.shape == shape or x._nnz() > y._nnz()):
        x, y = y, x
    for axis, wanted in enumerate(y._positions):
        if x.shape[axis] != shape[axis]:
            used = wanted.unique()
            x = picked(x, axis, lmmc.zeros_like(used))
            positions = replaced(x._positions, axis, used[x._positions[axis]])
            x = coalesced(coo(replaced(x.shape, axis, shape[axis]), positions, x._stored))
    pairs = zip(x._positions, y.shape, strict=False)
    at = [each if size != 1 else lmmc.zeros_like(each) for each, size in pairs]
    found, is_stored = look_up(y, coo(y.shape, at, x._stored))
    x = kept(x, is_stored)
    return coo(shape, x._positions, x._stored * found[is_stored], True)


@implements("mul")
def mul(input: Any, other: Any) -> SparseTensor:
    a, b = as_operand(input), as_operand(other)
    if not isinstance(a, SparseTensor):
        a, b = b, a
    if not isinstance(b, SparseTensor):
        x = widened(a, b)
        return x._with_values(x._stored * factors(b, x))
    if b._has_positions_of(a) and b._is_coalesced:
        return b._with_values(a._stored * b._stored)
    return like(overlap(a, b), a)


@implements("div")
def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> SparseTensor:
    if isinstance(other, SparseTensor) or not isinstance(input, SparseTensor):
        raise no_sparse_form("div", "a sparse divisor")
    other = as_operand(other)
    x = widened(input, other)
    if rounding_mode is not None or not is_inexact(x):
        x = without_repeats(x)
    return x._with_values(lmmc.div(x._stored, factors(other, x), rounding_mode=rounding_mode))


@implements("true_divide")
def true_divide(input: Any, other: Any) -> SparseTensor:
    return div(input, other)


@implements("floor_divide")
def floor_divide(input: Any, other: Any) -> SparseTensor:
    return div(input, other, rounding_mode="floor")


for _name in (*LINEAR, *OTHERS):
    value_by_value(_name)
for _name in "add", "sub":
    additive(_name)
for _op in mul, div, floor_divide:
    in_place(_op.__name__, _op)


@implements(FUNCTIONS["lmmc.nn.functional"]["relu"])
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return input.relu_() if inplace else input.relu()
