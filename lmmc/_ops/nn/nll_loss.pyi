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

def pick_losses(input: Tensor, target: Tensor, weight: Tensor | None, ignore_index: builtins.int, reduction: builtins.int) -> Tensor:
    """The primitive `nll_loss`. The reduction is 0 for none, 1 for the mean and 2 for the sum."""
def spread_losses(loss: Tensor, target: Tensor, weight: Tensor | None, ignore_index: builtins.int, reduction: builtins.int, classes: builtins.int) -> Tensor:
    """The adjoint of `pick_losses`."""
