"""Statistics that are a few reductions put together."""

from __future__ import annotations

from math import isqrt, nan

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch, unsupported, wrong_type
from lmmc._ops._framework.checks import as_int, as_ints, check_inexact
from lmmc._ops._framework.extreme_values import (
    difference_as,
    finite_where_unweighted,
    headroom,
    in_own_unit,
    without_overflow,
)
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.precision import floating, working
from lmmc._ops._framework.registry import function, function_and_method, method
from lmmc._ops._framework.results import named_result
from lmmc._ops._framework.value_checks import require
from lmmc._ops.linalg.matrix_norms import vector_norm
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, SupportsIndex

    from lmmc._typing import Axes, DType, Sizes

Extremes = named_result("aminmax", "min max")


@function_and_method
def nanmean(
    input: Tensor,
    dim: Axes = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The mean of all but NaN, over some axes or all."""
    check_inexact("nanmean", input)
    terms = input
    if dtype is not None:
        check_inexact("nanmean", terms := input.to(dtype))
    count = terms.eq(terms).sum(dim, keepdim)
    wide = working(terms.dtype)
    mean = without_overflow(
        lambda x: x.nansum(dim, keepdim, dtype=wide).div_(count), terms, terms.numel()
    )
    return deliver("nanmean", mean.to(terms.dtype), out)


@function_and_method
def aminmax(input: Tensor, *, dim: Axes = None, keepdim: bool = False, out: Any = None) -> Any:
    """`(min, max)`: the least and greatest values over some axes, or all."""
    extremes = Extremes((input.amin(dim, keepdim), input.amax(dim, keepdim)))
    return deliver_all("aminmax", extremes, out)


@function
def var_mean(
    input: Tensor,
    dim: Axes = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean`."""
    variance = input.var(dim, unbiased, keepdim, correction=correction)
    return variance, input.mean(None if isinstance(dim, bool) else dim, keepdim)


@function
def std_mean(
    input: Tensor,
    dim: Axes = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean`."""
    deviation = input.std(dim, unbiased, keepdim, correction=correction)
    return deviation, input.mean(None if isinstance(dim, bool) else dim, keepdim)


@function_and_method
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if input.ndim != 2:
        raise mismatch(f"trace: expected a matrix, not shape {tuple(input.shape)}")
    return input.diagonal().sum()


@method
def sum_to_size(input: Tensor, size: Sizes, *sizes: SupportsIndex) -> Tensor:
    """Sums down to a shape that broadcasts to the input's, or gives the input if it has that."""
    wanted, shape = as_ints("sum_to_size", (size, *sizes) if sizes else size), input.shape
    if wanted == shape and wanted:  # as in PyTorch, a 0-d tensor is summed all the same
        return input
    extra = len(shape) - len(wanted)
    axes, fits = list(range(extra)), extra >= 0
    for axis, length in enumerate(wanted, extra):
        if length == 1:
            axes.append(axis)
        else:
            fits = fits and length == shape[axis]
    if not fits:
        raise mismatch(f"sum_to_size: shape {wanted} does not broadcast to {tuple(shape)}")
    return input.sum(axes).view(wanted) if extra else input.sum(axes, True)


def check_weights(name: str, weights: Tensor, count: int, is_floating: bool) -> None:
    if not isinstance(weights, Tensor):
        raise wrong_type("cov", f"a Tensor as {name}", weights)
    if weights.ndim > 1 or weights.numel() != count:
        raise mismatch(f"cov: expected {count} {name}, not shape {tuple(weights.shape)}")
    dtype = weights.dtype
    if dtype.is_floating_point != is_floating or dtype.is_complex or dtype is dtypes.bool:
        kind = "floating" if is_floating else "integers"
        raise error(Status.UNSUPPORTED_DTYPE, f"cov: {name} must be {kind}, not {dtype}")
    require(weights.ge(0).all(), invalid(f"cov: {name} cannot be negative or NaN"))


def as_variables(op: str, input: Tensor) -> Tensor:
    """A row for each variable, and a column for each observation."""
    if input.ndim > 2:
        raise mismatch(f"{op}: expected at most two axes, not shape {tuple(input.shape)}")
    if input.dtype is dtypes.bool:
        raise unsupported(op, input.dtype)
    return input if input.ndim == 2 else input.reshape(1, input.numel())


def shrunk(rows: Tensor, room: float, dtype: dtypes.dtype) -> Tensor:
    """Over `room`, as new floats. Integers first lose an offset, which floats may not hold."""
    if rows.is_floating_point() or rows.is_complex():
        return rows.to(dtype) * (1 / room)
    return difference_as(rows, rows[:, :1], dtype).mul_(1 / room)


def deviations(rows: Tensor) -> tuple[Tensor, float]:
    """From each row's mean, and a power of two by which they are divided to leave room for sums."""
    room = headroom(isqrt(rows.size(1)))
    centred = shrunk(rows, room, working(rows.dtype))
    centred.sub_(centred.mean(1, True))
    return centred.sub_(centred.mean(1, True)), room  # far from zero, the first mean is too coarse


@function_and_method
def cov(
    input: Tensor,
    *,
    correction: int = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor:
    """The covariances of rows. `fweights` repeat the columns, and `aweights` weigh them."""
    rows, correction = as_variables("cov", input), as_int("cov", correction)
    count, dtype = rows.shape[1], rows.dtype
    if fweights is None and aweights is None:
        centred, room = deviations(rows)
        products = (centred @ centred.mH).div_(max(count - correction, 0) / (room * room))
        return products.squeeze().to(floating(dtype))

    weights = rows.new_ones(count, dtype=dtypes.int64)
    if fweights is not None:
        check_weights("fweights", fweights, count, is_floating=False)
        weights = weights * fweights.long()
    if aweights is not None:
        check_weights("aweights", aweights, count, is_floating=True)
        dtype = _ops.promote_types(dtype, aweights.dtype)
        aweights = in_own_unit(aweights)
        weights = weights * aweights
    total = weights.sum()
    require(total != 0, invalid("cov: the weights sum to zero"))
    lost = correction if aweights is None else (weights * aweights).sum() / total * correction
    centred = finite_where_unweighted(shrunk(rows, 1, working(dtype)), weights)
    real = centred.real.dtype
    shares = weights.to(real) / total  # which sum to 1, so that no sum outgrows its terms
    for _ in range(2):  # as in `deviations`
        centred = centred - (centred * shares).sum(1, True)
    products = centred @ (centred * shares).mH
    return products.div_((total - lost).clamp(min=0).to(real) / total).squeeze().to(floating(dtype))


@function_and_method
def corrcoef(input: Tensor) -> Tensor:
    """Pearson's correlation coefficients of rows."""
    centred = deviations(as_variables("corrcoef", input))[0]
    directions = centred / vector_norm(centred, 2, 1, True, None)
    result = directions @ directions.mH
    if not centred.numel():
        result.add_(nan)
    # Rounding can carry a coefficient past 1, and the diagonal short of it.
    (_ops.view_as_real(result) if result.is_complex() else result).clamp_(-1, 1).diagonal().round_()
    return result.squeeze().to(floating(input.dtype))
