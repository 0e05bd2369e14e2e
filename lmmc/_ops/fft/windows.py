"""Window functions. Each is worked out in float64 and rounded once."""

from __future__ import annotations

from math import pi

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_int, as_real, check_floating
from lmmc._ops._framework.registry import function
from lmmc._tensor.dtypes import float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Device, DType


def window(
    op: str,
    length: int,
    periodic: bool,
    dtype: DType | None,
    device: Device | None,
    requires_grad: bool,
    curve: Callable[[Tensor], Tensor],
) -> Tensor:
    """Samples a curve on [-1, 1]. A periodic window leaves out the right end."""
    if (length := as_int(op, length)) < 0:
        raise invalid(f"{op}: the length cannot be negative, but is {length}")
    result = _ops.ones(length, dtype=dtype, device=device)
    check_floating(op, result)
    if length > 1:
        span = length if periodic else length - 1
        places = _ops.arange(-span, 2 * length - span, 2, dtype=float64, device=device)
        result.copy_(curve(places.div_(span)))
    return result.requires_grad_(requires_grad)


def raised_cosine(alpha: float, beta: float) -> Callable[[Tensor], Tensor]:
    return lambda x: x.mul_(pi).cos_().mul_(beta).add_(alpha)


@function
def hann_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """One period of a cosine, from 0 to 1 and back."""
    return window(
        "hann_window",
        window_length,
        periodic,
        dtype,
        device,
        requires_grad,
        raised_cosine(0.5, 0.5),
    )


@function
def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """One period of `alpha - beta * cos`."""
    curve = raised_cosine(as_real("hamming_window", alpha), as_real("hamming_window", beta))
    return window("hamming_window", window_length, periodic, dtype, device, requires_grad, curve)


@function
def blackman_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """One period of `0.42 - 0.5 * cos(x) + 0.08 * cos(2 * x)`."""

    def curve(x: Tensor) -> Tensor:
        cosine = x.mul_(pi).cos_()
        return (cosine * 0.16).add_(0.34).mul_(cosine.add_(1))  # factored, so the ends are 0

    return window("blackman_window", window_length, periodic, dtype, device, requires_grad, curve)


@function
def bartlett_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A triangle, from 0 to 1 and back."""
    return window(
        "bartlett_window",
        window_length,
        periodic,
        dtype,
        device,
        requires_grad,
        lambda x: 1 - x.abs_(),
    )


def scaled_i0(x: Tensor) -> Tensor:
    """`i0(x) * exp(-x)`, by its asymptotic series where the first factor would overflow."""
    series = _ops.ones_like(x)
    for k in range(6, 0, -1):
        series = series.mul_((2 * k - 1) ** 2 / (8 * k)).div_(x).add_(1)
    result: Tensor = _ops.where(x < 700, x.i0() * (-x).exp(), series / x.sqrt() / (2 * pi) ** 0.5)
    return result


@function
def kaiser_window(
    window_length: int,
    periodic: bool = True,
    beta: float = 12.0,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`i0(beta * sqrt(1 - x**2)) / i0(beta)`, for x from -1 to 1."""
    peak = _ops.tensor(abs(as_real("kaiser_window", beta)), dtype=float64)

    def curve(x: Tensor) -> Tensor:
        height = (1 - x * x).sqrt_()
        decay = (x * x * -peak).div_(1 + height).exp_()  # of peak * (height - 1), which cancels
        return scaled_i0(height * peak).div_(scaled_i0(peak)).mul_(decay)

    return window("kaiser_window", window_length, periodic, dtype, device, requires_grad, curve)
