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

def is_inexact(dtype: _dtype) -> builtins.bool: ...
def computing_dtype(dtype: _dtype) -> _dtype:
    """float32 for a half type, and otherwise the same."""
def common_dtype(first: Tensor, *others: Tensor) -> _dtype: ...
def cannot_multiply(op: str, a: Tensor, b: Tensor, fault: str) -> Exception: ...
def check_not_bool(op: str, a: Tensor, b: Tensor) -> None: ...
def check_ranks(op: str, a: Tensor, b: Tensor, a_rank: builtins.int, b_rank: builtins.int) -> None: ...
def check_factors(op: str, a: Tensor, b: Tensor, a_rank: builtins.int, b_rank: builtins.int) -> None:
    """For matrix products that do not broadcast."""
def as_scale(op: str, value: Any, dtype: _dtype) -> Any:
    """A Python number of the dtype's kind."""
def check_addend(op: str, input: Tensor, shape: tuple[builtins.int, ...]) -> None: ...
