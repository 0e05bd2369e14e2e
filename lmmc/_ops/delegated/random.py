"""Random tensors. The bits come from NumPy's default generator."""

from __future__ import annotations

import operator

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._ops.registry import function
from lmmc._tensor import dtypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.random import Generator

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Array, Device, DType, Shape, Sizes

_generator: Generator | None = None


def seed_generator(seed: int | None) -> Generator:
    global _generator
    import numpy

    _generator = numpy.random.default_rng(seed)
    return _generator


def generator() -> Generator:
    return _generator or seed_generator(None)


def whole_number(op: str, value: Any) -> int:
    if not hasattr(value, "__index__"):
        raise wrong_type(op, "an int", value)
    return operator.index(value)


def reals_of(op: str, tensor: Tensor) -> Array:
    """A float32 or float64 array to draw into: the tensor's own memory, unless it is a half."""
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise error(Status.UNSUPPORTED_DTYPE, f"{op}: not defined for {tensor.dtype}")
    if tensor.itemsize == 2:
        tensor = _ops.empty_like(tensor, dtype=dtypes.float32)
    array = tensor.numpy().reshape(-1)
    return array.view(array.real.dtype)


def finish(tensor: Tensor, reals: Array) -> Tensor:
    if tensor.itemsize == 2:
        tensor.view(-1).copy_(reals)
    return tensor


@function
def manual_seed(seed: int) -> None:
    """Makes later random tensors repeatable. The stream is not PyTorch's."""
    seed_generator(whole_number("manual_seed", seed) % 2**64)


@function
def rand(
    size: Sizes, *sizes: int, dtype: DType | None = None, device: Device | None = None
) -> Tensor:
    """Uniform numbers in [0, 1)."""
    result = _ops.empty(size, *sizes, dtype=dtype, device=device)
    reals = reals_of("rand", result)
    generator().random(dtype=reals.dtype, out=reals)
    if result.itemsize == 2:  # keep only the bits that it holds, or rounding could reach 1
        reals -= reals % 2.0 ** (-11 if result.dtype is dtypes.float16 else -8)
    return finish(result, reals)


@function
def randn(
    size: Sizes, *sizes: int, dtype: DType | None = None, device: Device | None = None
) -> Tensor:
    """Normal numbers of mean 0 and variance 1."""
    result = _ops.empty(size, *sizes, dtype=dtype, device=device)
    reals = reals_of("randn", result)
    generator().standard_normal(dtype=reals.dtype, out=reals)
    if result.is_complex():
        reals *= 0.5**0.5
    return finish(result, reals)


@function
def randint(
    low: int | None = None,
    high: int | Shape | None = None,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
) -> Tensor:
    """Uniform integers in [low, high), as `randint(high, size)` or `randint(low, high, size)`."""
    *bounds, shape = [argument for argument in (low, high, size) if argument is not None] or [0]
    if not bounds or hasattr(shape, "__index__"):
        raise error(Status.WRONG_TYPE, "randint: expected (high, size) or (low, high, size)")
    first, stop = [whole_number("randint", bound) for bound in [0, *bounds][-2:]]
    if first >= stop:
        raise invalid(f"randint: low must be less than high, but they are {first} and {stop}")
    result = _ops.empty(shape, dtype=dtype or dtypes.int64, device=device)
    drawn_as = dtypes.uint64 if first >= 0 else dtypes.int64
    _ops.tensor([first, stop - 1], dtype=drawn_as)  # refuses bounds past 64 bits
    if _ops.tensor([first, stop - 1], dtype=result.dtype).tolist() != [first, stop - 1]:
        raise error(Status.OUT_OF_RANGE, f"randint: {result.dtype} cannot hold [{first}, {stop})")
    drawn = generator().integers(first, stop, result.shape, "uint64" if first >= 0 else "int64")
    return result.copy_(drawn)
