"""The tensors that a module registers when they are assigned to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import lmmc
from lmmc._errors import invalid
from lmmc._ops.io.pickling import as_instance
from lmmc._tensor.tensor import Tensor
from lmmc.nn._arguments import typechecked
from lmmc.overrides import DisableTorchFunctionSubclass

if TYPE_CHECKING:
    from lmmc._typing import Device, DType, Sizes

__all__ = ["Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter", "is_lazy"]


def leaf_over(data: Tensor | None, cls: type[Tensor]) -> Any:
    if data is not None and data.layout is not lmmc.strided:
        way = "keep its values in one, or use register_buffer"
        raise invalid(f"{cls.__name__}: cannot hold a {data.layout.name} tensor; {way}")
    return as_instance(lmmc.empty(0) if data is None else data.detach(), cls)


class Parameter(Tensor):
    """A tensor that a module learns. It shares the memory of `data`, and gives plain results."""

    __torch_function__: Any = None

    @typechecked
    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        leaf: Self = leaf_over(data, cls)
        leaf.requires_grad = requires_grad
        return leaf

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass  # Tensor's own would give it new memory

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


class Buffer(Tensor):
    """A tensor that a module keeps but does not learn. A state dict has it if it is persistent."""

    __torch_function__: Any = None
    persistent = True

    @typechecked
    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Self:
        leaf: Self = leaf_over(data, cls)
        leaf.requires_grad, leaf.persistent = data is not None and data.requires_grad, persistent
        return leaf

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


class Uninitialized(Tensor):
    """Has a dtype and a device, and refuses every op that would need a shape."""

    _becomes: type[Any]
    _allowed = frozenset(
        """__copy__ __deepcopy__ __reduce_ex__ bfloat16 cpu cuda double float half is_complex
        is_floating_point requires_grad_ to""".split()
    )

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ not in cls._allowed:
            raise invalid(f"{func.__name__}: a lazy module's tensors need its first call or a load")
        with DisableTorchFunctionSubclass():
            result = func(*args, **kwargs or {})
        return as_instance(result, cls) if type(result) is Tensor else result

    def materialize(
        self, shape: Sizes, device: Device | None = None, dtype: DType | None = None
    ) -> None:
        """Gives it memory, and makes it an ordinary parameter or buffer."""
        device = self.device if device is None else device
        self.data = lmmc.empty(shape, device=device, dtype=dtype or self.dtype)
        self.__class__ = self._becomes

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(Uninitialized, Parameter):
    """A parameter whose shape is not known yet."""

    _becomes = Parameter

    @typechecked
    def __new__(
        cls, requires_grad: bool = True, device: Device | None = None, dtype: DType | None = None
    ) -> Self:
        return super().__new__(cls, lmmc.empty(0, device=device, dtype=dtype), requires_grad)


class UninitializedBuffer(Uninitialized, Buffer):
    """A buffer whose shape is not known yet."""

    _becomes = Buffer

    @typechecked
    def __new__(
        cls,
        requires_grad: bool = False,
        device: Device | None = None,
        dtype: DType | None = None,
        persistent: bool = True,
    ) -> Self:
        data = lmmc.empty(0, device=device, dtype=dtype, requires_grad=requires_grad)
        return super().__new__(cls, data, persistent=persistent)


def is_lazy(param: Any) -> bool:
    """Whether it is a parameter or a buffer that has no shape yet."""
    return isinstance(param, Uninitialized)
