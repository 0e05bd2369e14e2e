"""Giving tensors more axes, laying vectors out as grids and tables, and places in a grid."""

from __future__ import annotations

from math import comb

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, unsupported
from lmmc._ops._framework.checks import as_int, as_ints, as_tensors
from lmmc._ops._framework.registry import function
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from lmmc._typing import Device, Sizes


def listed(op: str, arguments: tuple[Any, ...]) -> Sequence[Tensor]:
    """The tensors of `f(a, b)` or `f([a, b])`."""
    is_one_list = len(arguments) == 1 and isinstance(arguments[0], list | tuple)
    tensors: Sequence[Tensor] = as_tensors(op, arguments[0] if is_one_list else arguments)
    return tensors


def each(op: str, widen: Callable[[Tensor], Tensor], arguments: tuple[Any, ...]) -> Any:
    if len(arguments) == 1 and isinstance(arguments[0], Tensor):
        return widen(arguments[0])
    return tuple(map(widen, listed(op, arguments)))


def with_1_axis(input: Tensor) -> Tensor:
    return input if input.ndim else input.unsqueeze(0)


def with_2_axes(input: Tensor) -> Tensor:
    return input if input.ndim >= 2 else with_1_axis(input).unsqueeze(0)


def with_3_axes(input: Tensor) -> Tensor:
    return input if input.ndim >= 3 else with_2_axes(input).unsqueeze(2)


@function
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A tensor, or a tuple of several, with a 0-d one viewed as a vector."""
    return each("atleast_1d", with_1_axis, tensors)


@function
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A tensor, or a tuple of several, with one of a lower rank viewed as a row."""
    return each("atleast_2d", with_2_axes, tensors)


@function
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """`atleast_2d`, and then a matrix gains a last axis."""
    return each("atleast_3d", with_3_axes, tensors)


def check_vector(op: str, input: Tensor) -> None:
    if input.ndim != 1:
        raise invalid(f"{op}: needs a vector, not shape {tuple(input.shape)}")


def grids(op: str, vectors: Sequence[Tensor]) -> list[Tensor]:
    if not vectors:
        raise invalid(f"{op}: needs at least one tensor")
    for vector in vectors:
        if vector.ndim:
            check_vector(op, vector)
        if vector.dtype is not vectors[0].dtype:
            message = f"{op}: needs one dtype, not {vectors[0].dtype} and {vector.dtype}"
            raise error(Status.UNSUPPORTED_DTYPE, message)
    shape = tuple([vector.numel() for vector in vectors])
    return [
        vector.view((shape[axis],) + (1,) * (len(shape) - 1 - axis)).expand(shape)
        for axis, vector in enumerate(vectors)
    ]


@function
def meshgrid(
    *tensors: Tensor | Sequence[Tensor], indexing: str | None = None
) -> tuple[Tensor, ...]:
    """Views of each vector along its own axis of a grid. "xy" swaps the first two axes."""
    if indexing not in (None, "ij", "xy"):
        raise invalid(f"meshgrid: indexing must be 'ij' or 'xy', not {indexing!r}")
    views = grids("meshgrid", listed("meshgrid", tensors))
    if indexing == "xy" and len(views) > 1:
        views = [view.transpose(0, 1) for view in views]
    return tuple(views)


@function
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to pick one element from each vector. One vector is its own product."""
    columns = grids("cartesian_prod", as_tensors("cartesian_prod", tensors))
    for vector in tensors:
        check_vector("cartesian_prod", vector)
    if len(tensors) == 1:
        return tensors[0]
    return _ops.stack(columns, -1).reshape(-1, len(columns))


def ascending_rows(limit: int, length: int, device: Device) -> Tensor:
    """Every row of ints below the limit that never descends, in a dictionary's order."""
    rows = _ops.arange(limit, device=device).unsqueeze(1)
    for width in range(2, length + 1):
        choices = limit - rows[:, -1]
        parents = _ops.repeat_interleave(choices, output_size=comb(limit + width - 1, width))
        following = _ops.arange(len(parents), device=device) - choices.cumsum(0)[parents] + limit
        rows = _ops.column_stack((rows[parents], following))
    return rows


@function
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    """A row for each way to pick `r` of a vector's elements, in the order of `itertools`."""
    check_vector("combinations", input)
    r = as_int("combinations", r)
    if r < 0:
        raise invalid(f"combinations: r cannot be negative, and is {r}")
    limit = len(input) if with_replacement else len(input) - r + 1
    if r == 0 or limit <= 0:
        return input.new_empty((0, r) if r else 0)
    # Allocating first refuses too many at once. Choosing 64 already gives more than 64 bits hold.
    result = input.new_empty(comb(limit + r - 1, min(r, limit - 1, 64)), r)
    places = ascending_rows(limit, r, input.device)
    if not with_replacement:
        places += _ops.arange(r, device=input.device)
    return _ops.take(input, places, out=result)


@function
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    """A row of the powers from N - 1 down to 0 of each element of a vector. Square by default."""
    check_vector("vander", x)
    count = len(x) if N is None else as_int("vander", N)
    if count < 0:
        raise invalid(f"vander: N cannot be negative, and is {count}")
    factors = x.new_ones(len(x), count)
    factors[:, 1:] = x.unsqueeze(1)
    powers = factors.cumprod(1)
    return powers if increasing else powers.flip(1)


@function
def unravel_index(indices: Tensor, shape: Sizes) -> tuple[Tensor, ...]:
    """The coordinates on each axis of row-major positions in a shape. Positions wrap round."""
    if indices.is_floating_point() or indices.is_complex() or indices.dtype is dtypes.bool:
        raise unsupported("unravel_index", indices.dtype)
    sizes = as_ints("unravel_index", shape)
    if min(sizes, default=0) < 0 or (0 in sizes and indices.numel()):
        raise invalid(f"unravel_index: shape {sizes} has no positions")
    coordinates, rest = [], indices.long()
    for size in reversed(sizes):
        coordinates.append(rest % (size or 1))
        rest = rest // (size or 1)
    return tuple(reversed(coordinates))
