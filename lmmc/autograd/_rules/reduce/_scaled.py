"""Numbers whose power of two is kept apart, for products that leave the range and come back.

The exponents are constants, so these can be differentiated like any other arithmetic.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor


def in_double(x: Tensor) -> Tensor:
    return x.to(dtypes.complex128 if x.is_complex() else dtypes.float64)


def shifted(x: Tensor, exponent: Tensor) -> Tensor:
    """`ldexp`, by parts, since as a complex power it would overflow where they do not."""
    if x.is_complex():
        return _ops.complex(x.real.ldexp(exponent), x.imag.ldexp(exponent))
    return x.ldexp(exponent)


def size_in_bits(x: Tensor) -> Tensor:
    """A constant, which is 0 for what is zero or not finite."""
    return x.detach().abs().log2().nan_to_num(0, 0, 0)


class Scaled:
    """mantissa * 2 ** exponent."""

    def __init__(self, mantissa: Tensor, exponent: Tensor) -> None:
        self.mantissa, self.exponent = mantissa, exponent

    @staticmethod
    def of(x: Tensor, exponent: Tensor | int = 0) -> Scaled:
        x = in_double(x)
        shift = size_in_bits(x).round()
        return Scaled(shifted(x, -shift), shift + exponent)

    def value(self) -> Tensor:
        return shifted(self.mantissa, self.exponent)

    def __len__(self) -> int:
        return len(self.mantissa)

    def __getitem__(self, rows: slice) -> Scaled:
        return Scaled(self.mantissa[rows], self.exponent[rows])

    def followed_by(self, other: Scaled) -> Scaled:
        mantissas, exponents = (self.mantissa, other.mantissa), (self.exponent, other.exponent)
        return Scaled(_ops.cat(mantissas), _ops.cat(exponents))

    def __mul__(self, other: Scaled) -> Scaled:
        return Scaled.of(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __add__(self, other: Scaled) -> Scaled:
        ours = self.exponent.where(self.mantissa != 0, other.exponent)
        top = ours.maximum(other.exponent.where(other.mantissa != 0, ours))
        total = shifted(self.mantissa, self.exponent - top)
        return Scaled.of(total + shifted(other.mantissa, other.exponent - top), top)


def products_before(x: Tensor) -> Scaled:
    """For each row, the product of those before it. They are scaled to keep every one near 1."""
    factors = in_double(_ops.cat((_ops.ones_like(x[:1]), x[:-1])))
    exponents = size_in_bits(factors).cumsum(0).round()
    steps = exponents.diff(1, 0, exponents[:1])
    return Scaled(shifted(factors, -steps).cumprod(0), exponents)
