# Written by tools/generate. Do not edit.
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.random.generator import Generator
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.device import device as _device
from lmmc._typing import *
from lmmc._tensor.dtypes import dtype as _dtype
from lmmc._tensor.tensor import Tensor

def fftfreq(n: builtins.int, d: builtins.float = 1.0, *, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """The frequency of each term of `fft`, for `n` samples that are `d` apart."""
def rfftfreq(n: builtins.int, d: builtins.float = 1.0, *, dtype: DType | None = None, device: Device | None = None, out: Tensor | None = None, requires_grad: builtins.bool = False) -> Tensor:
    """The frequency of each term of `rfft`, for `n` samples that are `d` apart."""
def fftshift(input: Tensor, dim: Axes = None) -> Tensor:
    """Puts a transform's terms in order of frequency, with zero in the middle."""
def ifftshift(input: Tensor, dim: Axes = None) -> Tensor:
    """The inverse of `fftshift`."""
def fft(input: Tensor, n: builtins.int | None = None, dim: builtins.int = -1, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The discrete Fourier transform along an axis, which is cut or padded to `n`."""
def fft2(input: Tensor, s: Axes = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`fft` over two axes, by default the last."""
def fftn(input: Tensor, s: Axes = None, dim: Axes = None, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`fft` over several axes, by default all."""
def ifft(input: Tensor, n: builtins.int | None = None, dim: builtins.int = -1, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `fft`."""
def ifft2(input: Tensor, s: Axes = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`ifft` over two axes, by default the last."""
def ifftn(input: Tensor, s: Axes = None, dim: Axes = None, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`ifft` over several axes, by default all."""
def rfft(input: Tensor, n: builtins.int | None = None, dim: builtins.int = -1, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`fft` of a real signal, without the negative frequencies."""
def rfft2(input: Tensor, s: Axes = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`rfft` over two axes, by default the last. Only the last of them is halved."""
def rfftn(input: Tensor, s: Axes = None, dim: Axes = None, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`rfft` over several axes, by default all. Only the last of them is halved."""
def irfft(input: Tensor, n: builtins.int | None = None, dim: builtins.int = -1, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `rfft`, with `n` points: an even number by default."""
def irfft2(input: Tensor, s: Axes = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`irfft` over two axes, by default the last. Only the last of them is halved."""
def irfftn(input: Tensor, s: Axes = None, dim: Axes = None, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`irfft` over several axes, by default all. Only the last of them is halved."""
def hfft(input: Tensor, n: builtins.int | None = None, dim: builtins.int = -1, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The real `fft` of a Hermitian signal of `n` points, given its first half."""
def hfft2(input: Tensor, s: Axes = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`hfft` over two axes, by default the last. Only the last of them is halved."""
def hfftn(input: Tensor, s: Axes = None, dim: Axes = None, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`hfft` over several axes, by default all. Only the last of them is halved."""
def ihfft(input: Tensor, n: builtins.int | None = None, dim: builtins.int = -1, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `hfft`."""
def ihfft2(input: Tensor, s: Axes = None, dim: Axes = (-2, -1), norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`ihfft` over two axes, by default the last. Only the last of them is halved."""
def ihfftn(input: Tensor, s: Axes = None, dim: Axes = None, norm: str | None = None, *, out: Tensor | None = None) -> Tensor:
    """`ihfft` over several axes, by default all. Only the last of them is halved."""
