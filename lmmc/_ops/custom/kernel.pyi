from collections.abc import Callable
from typing import Any, SupportsIndex

from lmmc._tensor.tensor import Tensor
from lmmc._typing import Operand

class Kernel:
    """An op that is made of a signature, such as "(n),()->(n)", and a loop for each dtype."""
    __name__: str
    @property
    def signature(self) -> str: ...
    @property
    def backward(self) -> Callable[..., Any] | None: ...
    def __init__(self, name: str, signature: str, *loops: object, backward: Callable[..., Any] | None = None) -> None: ...
    def __call__(self, *inputs: Operand, dim: SupportsIndex = -1, out: Tensor | None = None) -> Tensor: ...

KERNELS: dict[int, Kernel]
