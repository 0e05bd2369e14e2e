"""The standard's Fourier transform extension."""

from collections.abc import Sequence

import lmmc
from lmmc import Tensor
from lmmc.fft import fftfreq, rfftfreq

__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft",
    "irfftn", "rfft", "rfftfreq", "rfftn",
]  # fmt: skip
__dir__ = __all__.copy

Ints = Sequence[int] | None


def fft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Tensor:
    return lmmc.fft.fft(x, n, axis, norm)


def ifft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Tensor:
    return lmmc.fft.ifft(x, n, axis, norm)


def rfft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Tensor:
    return lmmc.fft.rfft(x, n, axis, norm)


def irfft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Tensor:
    return lmmc.fft.irfft(x, n, axis, norm)


def hfft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Tensor:
    return lmmc.fft.hfft(x, n, axis, norm)


def ihfft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Tensor:
    return lmmc.fft.ihfft(x, n, axis, norm)


def fftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: str = "backward") -> Tensor:
    return lmmc.fft.fftn(x, s, axes, norm)


def ifftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: str = "backward") -> Tensor:
    return lmmc.fft.ifftn(x, s, axes, norm)


def rfftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: str = "backward") -> Tensor:
    return lmmc.fft.rfftn(x, s, axes, norm)


def irfftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: str = "backward") -> Tensor:
    return lmmc.fft.irfftn(x, s, axes, norm)


def fftshift(x: Tensor, /, *, axes: int | Ints = None) -> Tensor:
    return lmmc.fft.fftshift(x, axes)


def ifftshift(x: Tensor, /, *, axes: int | Ints = None) -> Tensor:
    return lmmc.fft.ifftshift(x, axes)
