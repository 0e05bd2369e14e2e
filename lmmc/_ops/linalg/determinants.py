"""Determinants, as the product of an elimination's pivots."""

from __future__ import annotations

from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops._framework.value_checks import is_usual
from lmmc._ops.interop.numpy_dtypes import DOUBLE_OF
from lmmc._ops.linalg.lu import eliminated
from lmmc._ops.linalg.matrices import check_square
from lmmc._ops.linalg.pivot_products import multiply_pivots, round_pivots_once
from lmmc._tensor.dtypes import float32, float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

SMALL_ORDER = 256  # up to which the elimination is in double precision
FEW_ROUNDINGS = 64  # the order up to which those of the pivots hardly add up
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
    if is_usual(~is_extreme.any()):
        return None
    exponents = exponents_of(magnitudes).masked_fill_(magnitudes == 0, EXPONENT_OF_ZERO)
    rows = exponents.amax(-1, True)
    columns = (exponents - rows).amax(-2, True)
    is_needed = is_extreme.any(-2, True)
    return rows * is_needed, columns * is_needed


def from_pivots(op: str, A: Tensor, as_logarithm: bool) -> tuple[Tensor, ...]:
    """The determinants alone, or their signs and logarithms."""
    exponents = None
    dtype = DOUBLE_OF[A.dtype] if check_square(op, A)[-1] <= SMALL_ORDER else A.dtype
    if dtype is A.dtype and (shifts := balancing(A)) is not None:
        rows, columns = shifts
        A, exponents = A.ldexp(-rows - columns), (rows + columns.mT).sum((-2, -1)).contiguous()
    packed, pivots = eliminated(A, dtype)
    if A.size(-1) > FEW_ROUNDINGS and A.dtype is DOUBLE_OF[A.dtype]:
        round_pivots_once(packed, pivots, A.diagonal(0, -2, -1).contiguous())
    return multiply_pivots(packed, pivots, exponents, A.dtype, as_logarithm)


def determinant(op: str, A: Tensor) -> Tensor:
    return from_pivots(op, A, False)[0]


@linalg_function.delegated.on_host.named("det")
def linalg_det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant of each matrix."""
    return deliver("linalg.det", determinant("linalg.det", A), out)


@function_and_method.delegated.on_host
def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    return determinant("det", input)


@linalg_function.delegated.on_host.named("slogdet")
def linalg_slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The sign of each determinant, and the logarithm of its magnitude."""
    results = LinalgLogDeterminant(from_pivots("linalg.slogdet", A, True))
    return deliver_all("linalg.slogdet", results, out)


@function_and_method.delegated.on_host
def slogdet(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The sign of each determinant, and the logarithm of its magnitude."""
    return deliver_all("slogdet", LogDeterminant(from_pivots("slogdet", input, True)), out)


@function_and_method.delegated.on_host
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant, which is NaN for a negative real one."""
    sign, magnitude = from_pivots("logdet", input, True)
    return sign.log() + magnitude
