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

def code_of(dtype: DType) -> str:
    """The format's name for one that it has."""
def check_length(length: builtins.int, size: builtins.int) -> None:
    """Of the header, in a file of this size."""
def check_size(claimed: builtins.int, present: builtins.int, is_whole: builtins.bool) -> None:
    """Of the data."""
def parse(text: bytes) -> tuple[dict[str, Any], dict[str, str]]:
    """Each tensor's begin, end, dtype and shape, and the metadata. A dtype we lack is its name."""
