"""Gradients of the ops that read, write, rank or count by indices.

In a gather or a scatter, `a` is the input, `b` the index and `c` the values.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import passed, precise, to_indices
from lmmc.autograd._rules._unused import where_used
from lmmc.autograd._rules.reduce._scaled import Scaled
from lmmc.autograd._rules.table import constant, gradient, no_gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc.autograd._rules._operands import Ints


class Places:
    """Where a call's index points, in tensors of its input's shape."""

    def __init__(self, index: Tensor, shape: Ints, axis: int, wraps: bool) -> None:
        if index.numel() == 0:  # then it may have any shape and dtype
            index = index.new_empty((0,) * max(len(shape), 1)).long()
        elif wraps:
            index = index.long() % (shape[axis] if shape else 1)
        self.index, self.shape, self.axis = index if index.ndim else index.view(1), shape, axis
        self.used = tuple(map(slice, self.index.shape))  # of the values, which may be larger

    def read(self, whole: Tensor) -> Tensor:
        return whole.gather(self.axis, self.index)

    def sums(self, terms: Tensor) -> Tensor:
        return terms.new_zeros(self.shape).scatter_add_(self.axis, self.index, terms)

    def products(self, factors: Scaled) -> Scaled:
        ones = factors.mantissa.new_ones(self.shape)
        mantissas = ones.scatter_(self.axis, self.index, factors.mantissa, reduce="multiply")
        return Scaled(mantissas, self.sums(factors.exponent))

    def values_used(self, values: Tensor) -> Tensor:
        if values.ndim and self.index.numel():
            return values[self.used]
        return values.sum().to(self.index.device).expand(self.index.shape)

    def padded(self, part: Tensor, values_shape: Ints) -> Tensor | None:
        """The gradient of the values, from that of those that were used."""
        if part.numel() == 0:
            return None
        if not values_shape or part.shape == values_shape:
            return part
        whole = part.new_zeros(values_shape)
        whole[self.used] = part
        return whole

    def are_last(self) -> Tensor:
        """Whether each entry of the index is the last that points to its place."""
        sizes = self.index.shape[self.axis :]
        turns = _ops.arange(sizes[0], device=self.index.device)
        turns = turns.view(sizes[0], *(1,) * (len(sizes) - 1)).expand(self.index.shape)
        return (
            self.read(turns.new_empty(self.shape).scatter_(self.axis, self.index, turns)) == turns
        )


def of_gathered(grad: Tensor, b: Tensor, a_shape: Ints, axis: int, wraps: bool) -> Tensor | None:
    return Places(b, a_shape, axis, wraps).sums(grad) if grad.numel() else None


def of_overwritten(grad: Tensor, b: Tensor, axis: int, wraps: bool) -> Tensor:
    return grad.scatter(axis, Places(b, grad.shape, axis, wraps).index, 0)


def of_written(grad: Tensor, b: Tensor, c_shape: Ints, axis: int, wraps: bool) -> Tensor | None:
    """A value that a later one overwrites has no effect."""
    places = Places(b, grad.shape, axis, wraps)
    return places.padded(places.read(grad).where(places.are_last(), 0), c_shape)


def of_added(grad: Tensor, b: Tensor, c_shape: Ints, axis: int, wraps: bool) -> Tensor | None:
    places = Places(b, grad.shape, axis, wraps)
    return places.padded(places.read(grad), c_shape)


def of_multiplied(grad: Tensor, b: Tensor, c: Tensor, axis: int, wraps: bool) -> Tensor:
    places = Places(b, grad.shape, axis, wraps)
    products = places.products(Scaled.of(places.values_used(c).conj()))
    return where_used((Scaled.of(grad) * products).value(), grad)


def of_factors(
    grad: Tensor, a: Tensor, b: Tensor, c: Tensor, axis: int, wraps: bool
) -> Tensor | None:
    """The product of the other factors at a place. Zeros cannot be divided out, so go apart."""
    places = Places(b, grad.shape, axis, wraps)
    factors = precise(places.values_used(c), grad).conj()
    is_zero = factors == 0
    zeros, rest = factors.where(is_zero, 0), Scaled.of(factors.masked_fill(is_zero, 1))
    other_zeros = places.read(places.sums(is_zero.long())) - is_zero.long()
    # One other zero stays a factor, for the sake of the second derivative.
    lone_zero = (places.read(places.sums(zeros)) - zeros).where(other_zeros == 1, other_zeros == 0)
    whole = Scaled.of(grad) * Scaled.of(a.conj()) * places.products(rest)
    others = Scaled(
        places.read(whole.mantissa) / rest.mantissa * lone_zero,
        places.read(whole.exponent) - rest.exponent,
    )
    return places.padded(where_used(others.value(), places.read(grad)), c.shape)


def of_extremes(
    grad: Tensor, a: Tensor, b: Tensor, c: Tensor, result: Tensor, axis: int, wraps: bool
) -> tuple[Tensor, None, Tensor | None]:
    """Ties share the gradient evenly. Where there is a NaN, that is the extreme."""
    places = Places(b, grad.shape, axis, wraps)
    values = places.values_used(c)
    stays, ties = (a == result) | a.isnan(), (values == places.read(result)) | values.isnan()
    share = precise(grad, grad) / (places.sums(ties.long()) + stays)
    return share.where(stays, 0), None, places.padded(places.read(share).where(ties, 0), c.shape)


gradient("gather", of_gathered)
gradient("scatter", of_overwritten, None, of_written)
gradient("scatter_add", passed, None, of_added)
gradient("scatter_mul", of_multiplied, None, of_factors)
gradient("scatter_min", jointly=of_extremes)
gradient("scatter_max", jointly=of_extremes)

for name in ("argsort", "topk", "kthvalue", "median", "nanmedian", "mode"):
    gradient(name, to_indices)
constant("searchsorted", "bincount")
gradient("weighted_bincount", None, lambda grad, a: grad.index_select(0, a))
constant("nonzero_static")
no_gradient("histc", "histogram", "histogramdd", reason="a count moves only in steps")
