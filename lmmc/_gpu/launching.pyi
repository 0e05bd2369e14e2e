from collections.abc import Sequence

from lmmc._tensor.dtypes import dtype
from lmmc._tensor.tensor import Tensor

class Walk:
    size: int
    step: int
    def __init__(self, shape: Sequence[int], *operands: Tensor | Sequence[int], by_memory: bool = False) -> None: ...

def launch(name: str, threads: int, *arguments: Tensor | Walk | float | Sequence[int] | None, **settings: dtype | str | int) -> None: ...
