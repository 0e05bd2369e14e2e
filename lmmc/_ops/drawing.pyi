# Written by tools/generate. Do not edit.
import builtins
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.delegated.generator import Generator
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.attributes import device as _device
from lmmc._typing import *
from lmmc._tensor.dtypes import dtype as _dtype
from lmmc._tensor.tensor import Tensor

def uniform(op: str, source: Any, shape: Sizes, is_double: builtins.bool, start: builtins.float = 0, span: builtins.float = 1) -> Tensor:
    """start + span * u in float32 or float64, where u is uniform in [0, 1)."""
def integers(op: str, source: Any, shape: Sizes, low: builtins.int, high: builtins.int) -> Tensor:
    """Uniform in [low, high): int64, or uint64 if they would not fit."""
def permutation(op: str, source: Any, count: builtins.int) -> Tensor:
    """The int64 numbers below `count`, in a uniformly random order."""
