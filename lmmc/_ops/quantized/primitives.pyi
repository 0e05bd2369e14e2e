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

def encode(layout: Sequence[builtins.int], weights: Tensor) -> tuple[Tensor, Tensor]:
    """The codes and the scales."""
def check_parts(layout: Sequence[builtins.int], codes: Tensor, scales: Tensor) -> None:
    """Refuses codes and scales that do not fit the layout."""
def decode(layout: Sequence[builtins.int], codes: Tensor, scales: Tensor) -> Tensor:
    """The float32 matrix."""
def look_up(layout: Sequence[builtins.int], codes: Tensor, scales: Tensor, indices: Tensor) -> Tensor:
    """The named rows of the matrix."""
def multiply(layout: Sequence[builtins.int], codes: Tensor, scales: Tensor, input: Tensor, transposes: builtins.bool, bias: Tensor | None = None) -> Tensor:
    """The input times the matrix or its transpose, plus the bias."""
