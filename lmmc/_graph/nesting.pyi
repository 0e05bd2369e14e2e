from collections.abc import Iterator
from typing import Any

from lmmc._tensor.tensor import Tensor

def flatten(value: Any, tensors: list[Tensor]) -> Any: ...
def rebuild(nesting: Any, tensors: Iterator[Tensor]) -> Any: ...
