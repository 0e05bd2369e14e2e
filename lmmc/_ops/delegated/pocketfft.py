"""NumPy's Fourier transforms along one axis: "fft", "ifft", "rfft" and "irfft"."""

from __future__ import annotations

from lmmc import _ops
from lmmc._ops.delegated.bridge import delegate, delegate_into, library
from lmmc._ops.matrices import COMPLEX_OF, REAL_OF
from lmmc._tensor.dtypes import float32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor


def transform(name: str, input: Tensor, axis: int, length: int, scale: float) -> Tensor:
    """`scale` times the plain sums, for a signal that is cut or padded to `length`."""
    shape = list(input.shape)
    shape[axis] = length // 2 + 1 if name == "rfft" else length
    result = _ops.empty(shape, dtype=(REAL_OF if name == "irfft" else COMPLEX_OF)[input.dtype])
    if not input.numel():
        return result.zero_()
    fft = library(name, "numpy.fft")
    if not hasattr(fft, "_pocketfft_umath"):  # NumPy 1, which works in float64
        unscaled = "forward" if name in ("ifft", "irfft") else "backward"
        return result.copy_(delegate(getattr(fft, name), input, length, axis, unscaled) * scale)
    # The ufuncs behind numpy.fft, whose wrappers send unscaled float32 through float64.
    if name == "rfft":
        name = "rfft_n_odd" if length % 2 else "rfft_n_even"
    factor = library(name, "numpy").float32(scale) if REAL_OF[input.dtype] is float32 else scale
    source, target = input.transpose(axis, -1), result.transpose(axis, -1)
    delegate_into(getattr(fft._pocketfft_umath, name), source, factor, target)
    return result
