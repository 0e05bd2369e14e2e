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

def first_position(seed: builtins.int) -> bytearray:
    """PCG64's state and its increment, in 16 little-endian bytes each."""
def fractions(op: str, source: Any, like: Tensor, shape: Sizes, is_double: builtins.bool, is_open: builtins.bool = False) -> Tensor:
    """Uniform in [0, 1) or in (0, 1), in float32 or float64. They are on the host, or on meta."""
def uniform(op: str, source: Any, target: Tensor, low: builtins.float, high: builtins.float) -> Tensor:
    """Fills each real and imaginary part from [low, high)."""
def normal(op: str, source: Any, target: Tensor, mean: builtins.float, std: builtins.float) -> Tensor:
    """Fills with normal numbers."""
def integers(op: str, source: Any, target: Tensor, low: Any, high: Any) -> Tensor:
    """Fills from [low, high), or with no `high` up to the greatest that the dtype holds."""
def permutation(op: str, source: Any, like: Tensor, count: builtins.int) -> Tensor:
    """The numbers below `count`, in a uniformly random order and in `like`'s dtype."""
