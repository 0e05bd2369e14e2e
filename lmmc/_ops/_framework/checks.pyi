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

def as_int(op: str, value: Any) -> builtins.int:
    """A plain int of at most 64 bits, from anything that is one."""
def as_ints(op: str, values: Any) -> tuple[builtins.int, ...]:
    """A tuple of up to 16 ints, from one int or a sequence."""
def as_axis(op: str, dim: Any, ndim: builtins.int) -> builtins.int:
    """A non-negative axis. As in PyTorch, a 0-d tensor answers to axes 0 and -1."""
def as_axes(op: str, dims: Any, ndim: builtins.int) -> tuple[builtins.int, ...]:
    """Distinct non-negative axes in the order given, from one int or a sequence."""
def as_number(op: str, value: Any) -> Any:
    """A Python number, from one, or from a NumPy scalar or a tensor of one element."""
def as_real(op: str, value: Any) -> builtins.float:
    """A float, from any real number."""
def check_whole(op: str, value: Any, dtype: DType) -> None:
    """Refuses a setting whose fraction would be lost on tensors of an integer dtype."""
def check_floating(op: str, input: Tensor) -> None:
    """Refuses bool, integer and complex tensors."""
def check_inexact(op: str, input: Tensor) -> None:
    """Refuses bool and integer tensors."""
def check_rank(op: str, input: Tensor, least: builtins.int) -> None:
    """Refuses a tensor with too few axes."""
def broadcasts(shape: Sequence[builtins.int], wider: Sequence[builtins.int]) -> builtins.bool:
    """Whether the first shape can be expanded to the second."""
def check_one_device(op: str, tensors: Sequence[Tensor]) -> None:
    """Refuses tensors on different devices. One element on the host counts as a number."""
def as_tensors(op: str, tensors: Any) -> Any:
    """The list or tuple itself, if it holds nothing but tensors."""
def as_wider_dtype(op: str, input: Tensor, dtype: DType) -> DType:
    """A dtype to compute in, which must be of the input's kind and hold all its values."""
