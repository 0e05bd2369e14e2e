"""Determinants, as the product of an elimination's pivots."""

from __future__ import annotations

from math import log

from lmmc import _ops
from lmmc._ops.delegated.counterparts import DOUBLE_OF, REAL_OF
from lmmc._ops.delegated.elimination import lu_factors
from lmmc._ops.matrices import check_square
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function_and_method, linalg_function
from lmmc._ops.results import named_result
from lmmc._tensor.dtypes import float32, float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

SMALL_ORDER = 256  # up to which the elimination is in double precision
SAFE_EXPONENT = {float32: 40, float64: 130}  # of rows whose ratios and sums stay far within range
EXPONENT_OF_ZERO = -(1 << 16)

LinalgLogDeterminant = named_result("linalg_slogdet", "sign logabsdet")
LogDeterminant = named_result("slogdet", "sign logabsdet")


def exponents_of(magnitudes: Tensor) -> Tensor:
    exponents: Tensor = magnitudes.frexp().exponent
    return exponents - 1


def balancing(A: Tensor) -> tuple[Tensor, Tensor] | None:
    """The exponents of two to take from the rows and the columns, if some matrix has need."""
    if not A.numel():
        return None
    magnitudes = A.detach().abs()
    is_extreme = exponents_of(magnitudes.amax(-1, True)).abs_() > SAFE_EXPONENT[magnitudes.dtype]
    if not is_extreme.any():
        return None
    exponents = exponents_of(magnitudes).masked_fill_(magnitudes == 0, EXPONENT_OF_ZERO)
    rows = exponents.amax(-1, True)
    columns = (exponents - rows).amax(-2, True)
    is_needed = is_extreme.any(-2, True)
    return rows * is_needed, columns * is_needed


def factored(op: str, A: Tensor) -> tuple[Tensor, Tensor | None]:
    """Numbers in double precision, and any exponent of two, whose product is the determinant."""
    order, exponent = check_square(op, A)[-1], None
    wide = DOUBLE_OF[A.dtype]
    if order <= SMALL_ORDER and A.dtype is not wide:
        A = A.to(wide)
    elif (shifts := balancing(A)) is not None:
        A, exponent = A.ldexp(-shifts[0] - shifts[1]), (shifts[0] + shifts[1].mT).sum((-2, -1))
    packed, pivots = lu_factors(op, A)
    diagonals = packed.diagonal(0, -2, -1).to(wide)
    return diagonals.where(pivots == _ops.arange(1, order + 1), -diagonals), exponent


def determinant(op: str, A: Tensor) -> Tensor:
    factors, exponent = factored(op, A)
    if exponent is None:
        return factors.prod(-1).to(A.dtype)
    # The powers of two all come last, or the product could leave the range before they restore it.
    exponents = factors.abs().log2_().nan_to_num_(0, 0, 0).cumsum(-1).round_()
    steps = exponents.diff(prepend=_ops.zeros_like(exponents[..., :1]))
    return factors.ldexp(-steps).prod(-1).ldexp(exponents[..., -1] + exponent).to(A.dtype)


def log_determinant(op: str, A: Tensor) -> tuple[Tensor, Tensor]:
    factors, exponent = factored(op, A)
    magnitude = factors.abs().log_().sum(-1)
    if exponent is not None:
        magnitude.add_(exponent, alpha=log(2))
    sign = factors.sgn().prod(-1).where(magnitude == magnitude, magnitude)
    return sign.to(A.dtype), magnitude.to(REAL_OF[A.dtype])


@linalg_function.named("det")
def linalg_det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant of each matrix."""
    return deliver("linalg.det", determinant("linalg.det", A), out)


@function_and_method
def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    return determinant("det", input)


@linalg_function.named("slogdet")
def linalg_slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The sign of each determinant, and the logarithm of its magnitude."""
    results = LinalgLogDeterminant(log_determinant("linalg.slogdet", A))
    return deliver_all("linalg.slogdet", results, out)


@function_and_method
def slogdet(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The sign of each determinant, and the logarithm of its magnitude."""
    return deliver_all("slogdet", LogDeterminant(log_determinant("slogdet", input)), out)


@function_and_method
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant, which is NaN for a negative real one."""
    sign, magnitude = log_determinant("logdet", input)
    return sign.log() + magnitude
