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

def eliminate(A: Tensor, pivots: Tensor) -> None:
    """Turns A into its packed L and U, and lists the row from 1 that each was swapped with."""
def swap_rows(X: Tensor, pivots: Tensor, undoes: builtins.bool = False) -> None: ...
def substitute_in_place(A: Tensor, X: Tensor, upper: builtins.bool, is_unit: builtins.bool) -> None:
    """Turns the right-hand side X into the solution."""
def factor_cholesky(A: Tensor) -> None:
    """Turns the upper triangle into U, whose diagonal has NaN from where that fails."""
def find_reflectors(A: Tensor, tau: Tensor) -> None:
    """Turns A into R with Q's reflectors below it, and lists their scales."""
def expand_reflectors(packed: Tensor, tau: Tensor, Q: Tensor) -> None:
    """Turns the first columns of the identity into those of Q."""
def reflect(packed: Tensor, tau: Tensor, X: Tensor, adjoint: builtins.bool) -> None:
    """Multiplies X by Q or by its adjoint."""
