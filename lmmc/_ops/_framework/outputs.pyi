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

def deliver(op: str, result: Tensor, out: Tensor | None) -> Tensor:
    """The result, or `out` with the result in it."""
def deliver_all(op: str, results: Any, out: Any) -> Any:
    """`deliver` for a tuple of results. Every output is checked before the first is written."""
def write_back(op: str, target: Tensor, result: Tensor) -> Tensor:
    """Stores the result of an in-place op, whose target never changes shape."""
def count_as_written(tensor: Tensor) -> None:
    """For a write that may not have passed through the engine."""
def in_place_form(compute: Any) -> Any:
    """The method that writes what `compute` gives back to its first argument."""
