# Written by tools/generate. Do not edit.
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.random.generator import Generator
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.device import device as _device
from lmmc._typing import *
from lmmc._enums import Status as Status
from lmmc._op_ids import Op as Op
from lmmc._tensor.tensor import Tensor

def abi_version() -> builtins.int:
    """The version of the C interface, which rises whenever functions are added."""
def last_error() -> str:
    """The cause of this thread's latest failure."""
def status_string(status: builtins.int) -> str:
    """The status's name in lower case with spaces, or "unknown"."""
def tensor_create(dtype: DType, dims: Shape) -> tuple[Status, Tensor | None]:
    """A row-major tensor of zeros."""
def tensor_empty(dtype: DType, dims: Shape) -> tuple[Status, Tensor | None]:
    """A row-major tensor of uninitialised elements."""
def tensor_destroy(tensor: Tensor | None) -> Status:
    """Gives up the tensor's hold on its memory now. Its views and exports keep theirs."""
def tensor_get(tensor: Tensor, index: Shape) -> tuple[Status, Any | None]:
    """The element at an index that has an entry per axis."""
def tensor_set(tensor: Tensor, index: Shape, value: Number) -> Status:
    """Sets the element at an index that has an entry per axis."""
def tensor_clone(tensor: Tensor) -> tuple[Status, Tensor | None]:
    """A row-major copy."""
def tensor_cast(tensor: Tensor, dtype: DType) -> tuple[Status, Tensor | None]:
    """A row-major copy in another dtype."""
def tensor_copy(source: Tensor, target: Tensor) -> Status:
    """Writes `source`, broadcast and converted, into `target`."""
def tensor_fill(tensor: Tensor, value: Number) -> Status:
    """Sets every element."""
def tensor_reshape(tensor: Tensor, dims: Shape) -> tuple[Status, Tensor | None]:
    """A view in another shape, or `Status.NEEDS_COPY`."""
def tensor_permute(tensor: Tensor, axes: Shape) -> tuple[Status, Tensor | None]:
    """A view with the axes in the given order."""
def tensor_transpose(tensor: Tensor, axis0: builtins.int, axis1: builtins.int) -> tuple[Status, Tensor | None]:
    """A view with two axes swapped."""
def tensor_slice(tensor: Tensor, axis: builtins.int, start: builtins.int | None, stop: builtins.int | None, step: builtins.int) -> tuple[Status, Tensor | None]:
    """The view `start:stop:step` along one axis."""
def tensor_select(tensor: Tensor, axis: builtins.int, index: builtins.int) -> tuple[Status, Tensor | None]:
    """The view at one index of an axis, without that axis."""
def tensor_expand(tensor: Tensor, dims: Shape) -> tuple[Status, Tensor | None]:
    """A view broadcast to `dims`, where -1 keeps a size."""
def tensor_squeeze(tensor: Tensor, axes: Shape) -> tuple[Status, Tensor | None]:
    """A view without those of `axes` that have size 1. No axes mean all."""
def tensor_unsqueeze(tensor: Tensor, axis: builtins.int) -> tuple[Status, Tensor | None]:
    """A view with a new axis of size 1."""
def tensor_as_strided(tensor: Tensor, dims: Shape, strides: Shape, offset: builtins.int) -> tuple[Status, Tensor | None]:
    """A view with any sizes and strides, starting `offset` elements from the tensor's first."""
def unary(op: Op, x: Tensor, out: Tensor | None = None) -> tuple[Status, Tensor | None]:
    """An elementwise op of one input, into `out` if it is given."""
def binary(op: Op, a: Tensor, b: Tensor, out: Tensor | None = None) -> tuple[Status, Tensor | None]:
    """An elementwise op of two inputs, into `out` if it is given."""
def ternary(op: Op, a: Tensor, b: Tensor, c: Tensor, out: Tensor | None = None) -> tuple[Status, Tensor | None]:
    """An elementwise op of three inputs, into `out` if it is given."""
def reduce(op: Op, x: Tensor, axes: Shape = (), keepdim: builtins.bool = False, out: Tensor | None = None) -> tuple[Status, Tensor | None]:
    """A reduction over `axes`, where none mean all, into `out` if it is given."""
def matmul(a: Tensor, b: Tensor, out: Tensor | None = None) -> tuple[Status, Tensor | None]:
    """The matrix product, into `out` if it is given."""
def dot(a: Tensor, b: Tensor, out: Tensor | None = None) -> tuple[Status, Tensor | None]:
    """The sum of products of two vectors, into `out` if it is given."""
