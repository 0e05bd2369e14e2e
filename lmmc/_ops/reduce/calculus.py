"""Differences, derivatives and integrals of sampled functions."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unsupported, wrong_type
from lmmc._ops._framework.checks import as_axes, as_axis, as_int, as_real, check_rank
from lmmc._ops._framework.extreme_values import difference_as, without_overflow
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import floating, in_working_precision, working
from lmmc._ops._framework.registry import function, function_and_method
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.dtypes import dtype
    from lmmc._typing import Axes, Number


def sampled_axis(op: str, input: Tensor, dim: int) -> int:
    check_rank(op, input, 1)
    return as_axis(op, dim, input.ndim)


def neighbours(input: Tensor, axis: int, apart: int = 1) -> tuple[Tensor, Tensor]:
    """The earlier and the later element of each pair."""
    length = input.shape[axis]
    pairs = max(length - apart, 0)
    return input.narrow(axis, 0, pairs), input.narrow(axis, length - pairs, pairs)


def steps(input: Tensor, axis: int) -> Tensor:
    earlier, later = neighbours(input, axis)
    return later != earlier if input.dtype is dtypes.bool else later - earlier


def along(vector: Tensor, axis: int, ndim: int) -> Tensor:
    return vector.view(vector.numel(), *(1,) * (ndim - 1 - axis))


def check_end(input: Tensor, axis: int, end: Tensor) -> None:
    if not isinstance(end, Tensor):
        raise wrong_type("diff", "a Tensor", end)
    ours, theirs = tuple(input.shape), tuple(end.shape)
    if (
        len(theirs) != len(ours)
        or theirs[:axis] + theirs[axis + 1 :] != ours[:axis] + ours[axis + 1 :]
    ):
        raise mismatch(f"diff: shape {theirs} cannot join {ours} along axis {axis}")


@function_and_method
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Each element less the one before, `n` times over, after joining on the given ends."""
    axis, n = sampled_axis("diff", input, dim), as_int("diff", n)
    if n < 0:
        raise invalid(f"diff: n cannot be negative, and is {n}")
    if prepend is not None or append is not None:
        parts = [part for part in (prepend, input, append) if part is not None]
        for part in parts:
            check_end(input, axis, part)
        input = _ops.cat(parts, axis) if n else input
    if n <= 1:
        return deliver("diff", steps(input, axis) if n else input.clone(), out)
    result = in_working_precision(input) if input.is_floating_point() else input
    for _ in range(min(n, input.shape[axis] + 1)):
        result = steps(result, axis)
    return deliver("diff", result.to(input.dtype), out)


def rises(input: Tensor, axis: int, result: dtype, apart: int = 1) -> Tensor:
    """`steps`, in the precision in which to compute such a result."""
    earlier, later = neighbours(input, axis, apart)
    return difference_as(later, earlier, working(result))


def heights_of(y: Tensor, result: dtype) -> Tensor:
    return y.to(working(result)) if y.is_floating_point() or result.is_complex else y.double()


def areas(heights: Tensor, widths: Tensor | float, axis: int) -> Tensor:
    left, right = neighbours(heights, axis)
    return (left + right) * (widths / 2)


def integrand(
    op: str, y: Tensor, x: Tensor | None, dx: float | None, dim: int
) -> tuple[Tensor, Tensor | float, int, dtype]:
    """The heights to compute with, the widths between them, their axis, and the result's dtype."""
    axis = sampled_axis(op, y, dim)
    if x is not None and not isinstance(x, Tensor):
        raise wrong_type(op, "a Tensor as x", x)
    if y.dtype is dtypes.bool or (x is not None and x.dtype is dtypes.bool):
        raise unsupported(op, dtypes.bool)
    if x is None:
        width = 1.0 if dx is None else as_real(op, dx)
        return heights_of(y, floating(y.dtype)), width, axis, floating(y.dtype)
    if dx is not None:
        raise wrong_type(op, "no dx, as x is given", dx)
    from_end, length = axis - y.ndim, y.shape[axis]
    points = along(x, axis, y.ndim) if x.ndim == 1 else x
    # The steps of any other x broadcast, so two points can stand for even spacing.
    if points.ndim < -from_end or points.shape[from_end] not in (
        length,
        2 if x.ndim > 1 else length,
    ):
        shapes = f"{tuple(x.shape)} and y of shape {tuple(y.shape)}"
        raise mismatch(f"{op}: x of shape {shapes} differ along axis {axis}")
    result = floating(_ops.promote_types(y.dtype, x.dtype))
    return heights_of(y, result), rises(points, from_end, result), from_end, result


@function.also("trapz")
def trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: float | None = None, dim: int = -1
) -> Tensor:
    """The integral by the trapezoidal rule, of samples at the points `x`, or `dx` or 1 apart."""
    heights, widths, axis, dtype = integrand("trapezoid", y, x, dx, dim)
    length = heights.shape[axis]

    def integral(heights: Tensor) -> Tensor:
        if x is not None or length <= 2:
            return areas(heights, widths, axis).sum(axis)
        ends = heights.select(axis, 0) + heights.select(axis, -1)  # only they count half
        return heights.narrow(axis, 1, length - 2).sum(axis).add_(ends, alpha=0.5).mul_(widths)

    return without_overflow(integral, heights, 16 * length).to(dtype)


@function
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: float | None = None, dim: int = -1
) -> Tensor:
    """`trapezoid` up to each sample after the first."""
    heights, widths, axis, dtype = integrand("cumulative_trapezoid", y, x, dx, dim)
    room = 16 * heights.shape[axis]
    return without_overflow(lambda y: areas(y, widths, axis).cumsum(axis), heights, room).to(dtype)


def edge_slopes(slopes: Tensor, axis: int, end: int, share: Tensor | float | None) -> Tensor:
    """At end 0 or -1. For second order, `share` is the outer interval's part of the last two."""
    outer = slopes.narrow(axis, end, 1)
    return (
        outer
        if share is None
        else outer + (outer - slopes.narrow(axis, -2 if end else 1, 1)) * share
    )


def even_gradient(
    values: Tensor, axis: int, width: Tensor | Number, edge_order: int, result: dtype
) -> Tensor:
    share, reach = (0.5 if edge_order == 2 else None), edge_order + 1
    first = edge_slopes(rises(values.narrow(axis, 0, reach), axis, result) / width, axis, 0, share)
    last = edge_slopes(
        rises(values.narrow(axis, -reach, reach), axis, result) / width, axis, -1, share
    )
    return _ops.cat((first, rises(values, axis, result, 2).div_(width * 2), last), axis)


def uneven_gradient(slopes: Tensor, axis: int, widths: Tensor, edge_order: int) -> Tensor:
    """The slope of the parabola through each point and its neighbours."""
    left_width, right_width = neighbours(widths / 2, 0)  # whose sum cannot overflow
    left_share, right_share = (
        left_width / (left_width + right_width),
        right_width / (left_width + right_width),
    )
    first = edge_slopes(slopes, axis, 0, left_share[0] if edge_order == 2 else None)
    last = edge_slopes(slopes, axis, -1, right_share[-1] if edge_order == 2 else None)
    left, right = neighbours(slopes, axis)
    return _ops.cat((first, (left * right_share).addcmul_(right, left_share), last), axis)


def partial_gradient(input: Tensor, axis: int, spacing: Tensor | Number, edge_order: int) -> Tensor:
    length = input.shape[axis]
    if length <= edge_order:
        shape = tuple(input.shape)
        raise mismatch(
            f"gradient: axis {axis} of shape {shape} is too short for order {edge_order}"
        )
    if not isinstance(spacing, Tensor | complex):
        spacing = as_real("gradient", spacing)
    dtype = floating(_ops.result_type(input, spacing))
    if isinstance(spacing, Tensor) and spacing.shape not in ((), (length,)):
        raise mismatch(f"gradient: expected {length} coordinates, not shape {tuple(spacing.shape)}")

    def derivative(values: Tensor) -> Tensor:
        if not isinstance(spacing, Tensor) or spacing.ndim == 0:
            return even_gradient(values, axis, spacing, edge_order, dtype)
        widths = along(rises(spacing, 0, dtype), axis, input.ndim)
        return uneven_gradient(rises(values, axis, dtype).div_(widths), axis, widths, edge_order)

    return without_overflow(derivative, input, 16).to(dtype)


@function
def gradient(
    input: Tensor,
    *,
    spacing: Tensor | Number | list[Any] | tuple[Any, ...] | None = None,
    dim: Axes = None,
    edge_order: int = 1,
) -> tuple[Tensor, ...]:
    """The derivative along each axis by central differences, from its spacing or coordinates."""
    if as_int("gradient", edge_order) not in (1, 2):
        raise invalid(f"gradient: edge_order must be 1 or 2, not {edge_order}")
    axes = range(input.ndim) if dim is None else as_axes("gradient", dim, input.ndim)
    if axes and input.ndim == 0:
        raise mismatch("gradient: shape () has no axis to go along")
    if not isinstance(spacing, list | tuple):
        spacing = [1 if spacing is None else spacing] * len(axes)
    if len(spacing) != len(axes):
        raise invalid(f"gradient: {len(spacing)} spacings are given for {len(axes)} axes")
    pairs = zip(axes, spacing, strict=True)
    return tuple([partial_gradient(input, axis, each, edge_order) for axis, each in pairs])
