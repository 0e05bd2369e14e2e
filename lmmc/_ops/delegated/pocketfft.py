"""NumPy's Fourier transforms along one axis: "fft", "ifft", "rfft" and "irfft"."""

from __future__ import annotations

from functools import cache

from lmmc import _ops
from lmmc._ops.delegated.bridge import delegate, delegate_into, library
from lmmc._ops.matrices import COMPLEX_OF, REAL_OF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.tensor import Tensor


@cache
def ufunc(name: str, is_odd: bool) -> Any:
    """What is behind `numpy.fft` in NumPy 2. Its wrappers send unscaled float32 through float64."""
    ufuncs = getattr(library(name, "numpy.fft"), "_pocketfft_umath", None)
    if name == "rfft":
        name = "rfft_n_odd" if is_odd else "rfft_n_even"
    return getattr(ufuncs, name, None)


def transform(name: str, input: Tensor, axis: int, length: int, scale: float) -> Tensor:
    """`scale` times the plain sums, for a signal that is cut or padded to `length`."""
    shape, real = list(input.shape), REAL_OF[input.dtype]
    shape[axis] = length // 2 + 1 if name == "rfft" else length
    result = _ops.empty(shape, dtype=real if name == "irfft" else COMPLEX_OF[real])
    if not input.numel():
        return result.zero_()
    routine = ufunc(name, length % 2 == 1)
    if routine is None:  # NumPy 1, which works in float64
        wrapper = getattr(library(name, "numpy.fft"), name)
        unscaled = "forward" if name in ("ifft", "irfft") else "backward"
        return result.copy_(delegate(wrapper, input, length, axis, unscaled) * scale)
    factor = _ops.full((), scale, dtype=real)
    delegate_into(routine, input.transpose(axis, -1), factor, result.transpose(axis, -1))
    return result
