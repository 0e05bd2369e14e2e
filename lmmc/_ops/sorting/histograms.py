"""Histograms: each element is given its bin's number, and the numbers are counted."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_int, check_floating, check_rank
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.registry import function, function_and_method
from lmmc._ops._framework.results import named_result
from lmmc._ops._framework.through_host import count_host_op
from lmmc._ops._framework.value_checks import require
from lmmc._ops.interop.numpy_dtypes import EPSILON
from lmmc._ops.sorting.binning import count_in_bins
from lmmc._tensor import dtypes
from lmmc._tensor.attributes import Size
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

Histogram = named_result("histogram", "hist bin_edges")
Histograms = named_result("histogramdd", "hist bin_edges")
INFINITY = float("inf")


def elements_of(op: str, input: Tensor) -> Tensor:
    check_floating(op, input)
    return input.reshape(-1)


def bin_count(op: str, bins: Any) -> int:
    count = as_int(op, bins)
    if count < 1:
        raise invalid(f"{op}: there cannot be {count} bins")
    return count


def extent(op: str, elements: Tensor, given: Any, margin: float, bins: int) -> tuple[float, float]:
    """The given range, or else that of the elements. A single point is widened by the margin."""
    if given is None:
        has_values = len(elements) and not elements.is_meta
        given = (elements.amin().item(), elements.amax().item()) if has_values else (0, 1)
    try:
        low, high = map(float, given)
    except (TypeError, ValueError):
        raise wrong_type(op, "two real numbers as the range", given) from None
    if not -INFINITY < low <= high < INFINITY:
        raise invalid(f"{op}: {low} to {high} is not a finite range")
    if low == high:
        margin = max(
            margin, abs(low) * EPSILON[working(elements.dtype)] * bins
        )  # to part the edges
        return low - margin, high + margin
    return low, high


@function_and_method.opaque
def histc(
    input: Tensor, bins: int = 100, min: float = 0, max: float = 0, *, out: Tensor | None = None
) -> Tensor:
    """The counts in equal bins from `min` to `max`, or if those are equal over the whole range."""
    elements, bins = elements_of("histc", input), bin_count("histc", bins)
    low, high = extent("histc", elements, None if min == max else (min, max), 1, bins)
    if input.is_meta:
        return deliver("histc", input.new_empty(bins), out)
    count_host_op("histc", input)
    elements, span = elements.cpu(), high - low
    if INFINITY in (span * bins, bins / span):
        scale = 2.0 ** (-128 if span > 1 else 128)  # exact, and leaves room for the number of bins
        elements, low, high = elements.double() * scale, low * scale, high * scale
    counts = count_in_bins(in_working_precision(elements), bins, low, high)
    return deliver("histc", counts.to(input.device, input.dtype), out)


def bin_edges(op: str, elements: Tensor, bins: int | Tensor, given_range: Any) -> Tensor:
    if not isinstance(bins, Tensor) or bins.ndim == 0:
        count = bin_count(op, bins)
        low, high = extent(op, elements, given_range, 0.5, count)
        return _ops.linspace(low, high, count + 1, dtype=elements.dtype, device=elements.device)
    if given_range is not None:
        raise wrong_type(op, "a number of bins with a range", bins)
    if bins.ndim != 1 or len(bins) < 2:
        raise mismatch(f"{op}: shape {tuple(bins.shape)} is not a vector of 2 or more edges")
    require((bins[:-1] <= bins[1:]).all(), invalid(f"{op}: the edges must ascend"))
    return bins.clone()


def places_among(edges: Tensor, elements: Tensor) -> Tensor:
    """Place 0 is below the first edge, and the place after the last bin is above the last."""
    places = _ops.searchsorted(edges, elements, right=True)
    return places.masked_fill_(elements == edges[-1], len(edges) - 1)


def weight_vector(op: str, weight: Tensor | None, shape: Size) -> Tensor | None:
    if weight is None:
        return None
    if not isinstance(weight, Tensor):
        raise wrong_type(op, "a Tensor as weight", weight)
    if weight.numel() != shape.numel():
        raise mismatch(f"{op}: the weights have shape {tuple(weight.shape)}, not {tuple(shape)}")
    return weight.reshape(-1)


def totals_at(places: Tensor, weight: Tensor | None, count: int) -> Tensor:
    """`bincount`, whose size would otherwise depend on values."""
    return places.new_empty(count) if places.is_meta else places.bincount(weight, count)


def densities(totals: Tensor, edges: Sequence[Tensor]) -> Tensor:
    result = totals.double() / totals.sum(dtype=dtypes.float64)
    for widths in _ops.meshgrid([along_axis.double().diff() for along_axis in edges]):
        result /= widths
    return result


@function_and_method.opaque
def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
    out: Any = None,
) -> Any:
    """`(hist, bin_edges)`, from a number of bins or their edges. The last includes its right."""
    elements = elements_of("histogram", input)
    edges = bin_edges("histogram", elements, bins, range)
    weight = weight_vector("histogram", weight, input.shape)
    totals = totals_at(places_among(edges, elements), weight, len(edges) + 1)[1:-1]
    if density:
        totals = densities(totals, [edges])
    return deliver_all("histogram", Histogram((totals.to(input.dtype, copy=True), edges)), out)


def range_pairs(given: Sequence[float] | None, count: int) -> list[Any]:
    if given is None:
        return [None] * count
    if not isinstance(given, list | tuple) or len(given) != 2 * count:
        raise invalid(f"histogramdd: the range must list {2 * count} numbers, not {given!r}")
    return list(zip(given[::2], given[1::2], strict=True))


@function.opaque
def histogramdd(
    input: Tensor,
    bins: int | Sequence[int] | Sequence[Tensor],
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> Any:
    """`histogram` of the points along the last axis, with bins and a range for each coordinate."""
    check_rank("histogramdd", input, 2)
    count = input.size(-1)
    bins_by_axis: Sequence[Any] = bins if isinstance(bins, list | tuple) else [bins] * count
    if not 0 < count == len(bins_by_axis):
        raise mismatch(
            f"histogramdd: bins for {len(bins_by_axis)} axes do not suit points of {count}"
        )
    columns = elements_of("histogramdd", input).view(-1, count).unbind(1)
    axes = zip(columns, bins_by_axis, range_pairs(range, count), strict=True)
    edges = tuple([bin_edges("histogramdd", *axis) for axis in axes])
    shape = Size([len(along_axis) - 1 for along_axis in edges])
    hist = input.new_empty(shape)  # which refuses more bins than places can number
    places, is_outside = _ops.zeros((), dtype=dtypes.int64), _ops.zeros((), dtype=dtypes.bool)
    for column, along_axis, size in zip(columns, edges, shape, strict=True):
        place = places_among(along_axis, column).sub_(1)
        is_outside = is_outside | (place < 0) | (place == size)
        places = place.add_(places, alpha=size)
    weight = weight_vector("histogramdd", weight, Size(input.shape[:-1]))
    places.masked_fill_(is_outside, hist.numel())  # one more bin takes all of those
    totals = totals_at(places, weight, hist.numel() + 1)[:-1].view(shape)
    if density:
        totals = densities(totals, edges)
    return Histograms((hist.copy_(totals), edges))
