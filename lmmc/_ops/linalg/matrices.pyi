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

def check_matrices(op: str, A: Tensor) -> tuple[builtins.int, ...]:
    """The shape of matrices in a dtype that LAPACK takes."""
def check_square(op: str, A: Tensor, any_dtype: builtins.bool = False) -> tuple[builtins.int, ...]:
    """`check_matrices`, for square ones."""
def check_dtype(op: str, name: str, tensor: Tensor, expected: DType) -> None:
    """Refuses any other dtype for the argument of that name."""
def check_system(op: str, A: Tensor, B: Tensor, left: builtins.bool = True) -> None:
    """For A X = B with a square A, or X A = B if not `left`."""
def batches_broadcast(a: tuple[builtins.int, ...], b: tuple[builtins.int, ...]) -> builtins.bool:
    """Whether two shapes do, without their last two axes."""
def holds_vectors(A: Tensor, shape: Sequence[builtins.int]) -> builtins.bool:
    """Whether B of this shape, in A X = B, is one vector, or one for each matrix."""
def column_major(shape: tuple[builtins.int, ...], dtype: DType, zeroed: builtins.bool = False) -> Tensor:
    """New matrices in LAPACK's layout, which PyTorch's results have too."""
def empty_solution(A: Tensor, B: Tensor) -> Tensor:
    """Column-major room for X in a system A X = B that `check_system` accepts."""
def identity(shape: tuple[builtins.int, ...], dtype: DType) -> Tensor:
    """Column-major matrices with ones on their diagonals."""
def eye_like(A: Tensor) -> Tensor:
    """One matrix of the same sizes, dtype and device, with ones on its diagonal."""
def zero_padded(input: Tensor, before: builtins.int, length: builtins.int) -> Tensor:
    """Brings the last axis to `length`, with `before` of the zeros in front."""
