"""For ops of several steps, which compute half types in float32 and round once."""

from __future__ import annotations

from lmmc import _ops
from lmmc._tensor.dtypes import (
    bfloat16,
    complex64,
    complex128,
    float8_e4m3fn,
    float8_e5m2,
    float32,
    float64,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor

FULL_PRECISION = frozenset((float32, float64, complex64, complex128))
FLOAT8 = (float8_e4m3fn, float8_e5m2)
NOT_IN_NUMPY = (bfloat16, *FLOAT8)


def floating(given: dtype) -> dtype:
    """The dtype of a fractional result: the default for bool and integers."""
    return given if given.is_floating_point or given.is_complex else _ops.get_default_dtype()


def working(given: dtype) -> dtype:
    """The dtype in which to compute such a result."""
    result = floating(given)
    return result if result in FULL_PRECISION else float32


def in_working_precision(input: Tensor) -> Tensor:
    return input if input.dtype in FULL_PRECISION else input.to(working(input.dtype))
