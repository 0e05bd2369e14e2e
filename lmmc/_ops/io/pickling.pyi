from typing import TypeVar

from lmmc._tensor.tensor import Tensor

_Subclass = TypeVar("_Subclass", bound=Tensor)

def as_instance(tensor: Tensor, cls: type[_Subclass], op: str = ...) -> _Subclass: ...
