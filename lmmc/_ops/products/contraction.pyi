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

def contract_groups(a: Tensor, b: Tensor, batch_axes: builtins.int, depth_axes: builtins.int, dtype: DType | None = None) -> Tensor:
    """Axes (batch, rows, depth) by (batch, depth, columns), perhaps in a wider dtype."""
def contract_pairs(op: str, a: Tensor, b: Tensor, axes_a: Any, axes_b: Any, out: Tensor | None) -> Tensor:
    """The sum of products over pairs of axes, as `lmmc_contract` has it."""
def add_contraction(op: str, input: Tensor, a: Tensor, b: Tensor, batch_axes: builtins.int, depth_axes: builtins.int, beta: Number, alpha: Number, out: Tensor | None) -> Tensor:
    """beta * input + alpha * contract_groups(a, b), rounded once."""
def cross_product(a: Tensor, b: Tensor, dim: builtins.int) -> Tensor:
    """Of the 3-vectors along an axis, rounded once."""
def add_outer(input: Tensor, column: Tensor, row: Tensor, out: Tensor | None) -> Tensor:
    """input + column * row, in one pass."""
