"""The frequencies of a Fourier transform's terms, and their order."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_axes, as_int, as_real, check_floating
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import fft_function
from lmmc._tensor.dtypes import float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Axes, Device, DType


def frequencies(
    op: str,
    n: int,
    d: float,
    is_half: bool,
    dtype: DType | None,
    device: Device | None,
    out: Tensor | None,
    requires_grad: bool,
) -> Tensor:
    if (n := as_int(op, n)) < 0:
        raise invalid(f"{op}: n cannot be negative, but is {n}")
    device = device or getattr(out, "device", None)
    cycles = _ops.arange(n // 2 + 1 if is_half else n, dtype=float64, device=device)
    if not is_half:
        cycles[(n + 1) // 2 :] -= n
    result = _ops.empty(len(cycles), dtype=dtype or getattr(out, "dtype", None), device=device)
    check_floating(op, result)
    result = deliver(op, _ops.div(cycles, n * as_real(op, d), out=result), out)
    return result.requires_grad_() if requires_grad else result


@fft_function
def fftfreq(
    n: int,
    d: float = 1.0,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """The frequency of each term of `fft`, for `n` samples that are `d` apart."""
    return frequencies("fft.fftfreq", n, d, False, dtype, device, out, requires_grad)


@fft_function
def rfftfreq(
    n: int,
    d: float = 1.0,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """The frequency of each term of `rfft`, for `n` samples that are `d` apart."""
    return frequencies("fft.rfftfreq", n, d, True, dtype, device, out, requires_grad)


def rolled_halfway(op: str, input: Tensor, dim: Axes, direction: int) -> Tensor:
    axes = tuple(range(input.ndim)) if dim is None else as_axes(op, dim, input.ndim)
    if not axes or not input.ndim:
        raise invalid(f"{op}: expected at least one axis")
    return input.roll([direction * (input.size(axis) // 2) for axis in axes], axes)


@fft_function
def fftshift(input: Tensor, dim: Axes = None) -> Tensor:
    """Puts a transform's terms in order of frequency, with zero in the middle."""
    return rolled_halfway("fft.fftshift", input, dim, 1)


@fft_function
def ifftshift(input: Tensor, dim: Axes = None) -> Tensor:
    """The inverse of `fftshift`."""
    return rolled_halfway("fft.ifftshift", input, dim, -1)
