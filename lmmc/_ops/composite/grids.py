"""Giving tensors more axes, and laying vectors out as grids."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._ops.registry import function
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


def listed(op: str, arguments: tuple[Any, ...]) -> Sequence[Tensor]:
    """The tensors of `f(a, b)` or `f([a, b])`."""
    is_one_list = len(arguments) == 1 and isinstance(arguments[0], list | tuple)
    tensors: Sequence[Tensor] = arguments[0] if is_one_list else arguments
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise wrong_type(op, "a Tensor", tensor)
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


def grids(op: str, vectors: Sequence[Tensor]) -> list[Tensor]:
    if not vectors:
        raise invalid(f"{op}: needs at least one tensor")
    for vector in vectors:
        if vector.ndim > 1:
            raise invalid(f"{op}: needs vectors, not shape {tuple(vector.shape)}")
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
    columns = grids("cartesian_prod", listed("cartesian_prod", (tensors,)))
    if any(vector.ndim != 1 for vector in tensors):
        raise invalid("cartesian_prod: needs vectors, not shape ()")
    if len(tensors) == 1:
        return tensors[0]
    return _ops.stack(columns, -1).reshape(-1, len(columns))
