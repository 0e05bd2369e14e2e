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

def round_pivots_once(packed: Tensor, pivots: Tensor, diagonals: Tensor) -> None:
    """Elimination rounds a dominant diagonal at every step. This takes all its steps as one. It is for new factors in double precision, and the dense diagonals that they were made from."""
def multiply_pivots(packed: Tensor, pivots: Tensor, exponents: Tensor | None, dtype: DType, as_logarithm: builtins.bool) -> tuple[Tensor, ...]:
    """For the new, dense results of an elimination, and any int64 exponent of two for each."""
