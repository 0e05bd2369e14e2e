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

def retype(tensor: Tensor, cls: type[Tensor]) -> None:
    """Both classes must have Tensor's own layout: those below it have empty `__slots__`."""
