"""The transforms "fft", "ifft", "rfft" and "irfft" on an axis: NumPy's, where ours do not suit.

Ours take a batch of 8 or more signals, of up to 4,096 points with no prime factor above 5. NumPy's
are called through a private module of NumPy 2, which takes under a third of the time a call.
"""

from __future__ import annotations

from functools import cache, lru_cache

from lmmc import _ops
from lmmc._ops._framework.through_host import count_host_op
from lmmc._ops.fft.short_signals import try_transform
from lmmc._ops.interop.numpy_bridge import delegate, delegate_each, delegate_into, library
from lmmc._ops.interop.numpy_dtypes import COMPLEX_OF, REAL_OF
from lmmc._ops.linalg.failures import is_surely_finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import DType

PIECE_SIZE = 1 << 17  # elements whose transforms take several times as long as starting a thread
LEAST_PIECE = 8  # signals, since NumPy transforms a vector of them at a time
INVERSES = ("ifft", "irfft")


@cache
def ufunc(name: str, is_odd: bool) -> Any:
    """What is behind `numpy.fft` in NumPy 2. Its wrappers send unscaled float32 through float64."""
    ufuncs = getattr(library(name, "numpy.fft"), "_pocketfft_umath", None)
    if name == "rfft":
        name = "rfft_n_odd" if is_odd else "rfft_n_even"
    return getattr(ufuncs, name, None)


@lru_cache(64)
def factor(scale: float, dtype: DType) -> Any:
    """As an array, whose dtype picks the ufunc's precision."""
    return _ops.full((), scale, dtype=dtype).numpy().copy()  # holds no tensor alive


def in_pieces(routine: Any, signals: Tensor, scale: Any, results: Tensor) -> None:
    """Shares a batch among threads. The pieces follow from the shape alone, and so do the bits."""
    sizes = tuple(results.shape)[:-1]
    axis = sizes.index(max(sizes))
    count = min(results.numel() // PIECE_SIZE, max(sizes[axis] // LEAST_PIECE, 1))
    pairs = zip(signals.tensor_split(count, axis), results.tensor_split(count, axis), strict=True)
    delegate_each(routine, [(source, scale, target) for source, target in pairs])


def through_numpy(name: str, signals: Tensor, results: Tensor, length: int, scale: float) -> None:
    routine = ufunc(name, length % 2 == 1)
    if routine is None:  # NumPy 1, which works in float64
        wrapper = getattr(library(name, "numpy.fft"), name)
        unscaled = "forward" if name in INVERSES else "backward"
        parts_of(results.copy_(delegate(wrapper, signals, length, -1, unscaled))).mul_(scale)
    elif results.ndim > 1 and results.numel() >= 2 * PIECE_SIZE:
        in_pieces(routine, signals, factor(scale, REAL_OF[results.dtype]), results)
    else:
        delegate_into(routine, signals, factor(scale, REAL_OF[results.dtype]), results)


def parts_of(x: Tensor) -> Tensor:
    """To scale an infinity, which a complex product would turn to NaN."""
    return _ops.view_as_real(x) if x.is_complex() else x


def mend(name: str, signals: Tensor, results: Tensor, length: int, scale: float) -> None:
    """Takes again each transform that is not finite, as if alone, and with room for its sums."""
    failed = ~results.isfinite().all(-1)
    shrunk, again, room = signals[failed], results[failed], 2.0 ** (length.bit_length() + 1)
    parts_of(shrunk).div_(room)
    through_numpy(name, shrunk, again, length, scale * room)
    results[failed] = again


def transform(name: str, input: Tensor, axis: int, length: int, scale: float) -> Tensor:
    """`scale` times the plain sums, for a signal that is cut or padded to `length`."""
    shape, real = list(input.shape), REAL_OF[input.dtype]
    shape[axis] = length // 2 + 1 if name == "rfft" else length
    dtype = real if name == "irfft" else COMPLEX_OF[real]
    result = target = _ops.empty(shape, dtype=dtype, device=input.device)
    if input.is_meta or not input.numel():
        return result.zero_()
    if not input.is_cpu:
        count_host_op(f"fft.{name}", input)
        return result.copy_(transform(name, input.cpu(), axis, length, scale))
    source = input
    if axis != len(shape) - 1:
        source, target = input.transpose(axis, -1), result.transpose(axis, -1)
    is_finite = None
    if len(shape) > 1:
        is_finite = try_transform(source, target, length, name in INVERSES, scale)
    if is_finite is None:
        through_numpy(name, source, target, length, scale)
        is_finite = scale == 1 or is_surely_finite(result)  # unscaled, no sum outgrows the results
    if not is_finite:
        mend(name, source, target, length, scale)
    return result
