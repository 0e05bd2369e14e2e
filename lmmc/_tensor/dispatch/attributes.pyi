from typing import Any

from lmmc._tensor.tensor import Tensor

def primitive(name: str, *operands: Tensor | None, **attributes: Any) -> Tensor: ...
def both_results(
    name: str, *operands: Tensor | None, **attributes: Any
) -> tuple[Tensor, Tensor]: ...
