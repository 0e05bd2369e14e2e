"""For types that override lmmc's ops with `__torch_function__`, and for functions that let them."""

from collections.abc import Callable as _Callable
from collections.abc import Sequence as _Sequence
from typing import Any as _Any

from lmmc._ops._framework.registry import checked as _checked
from lmmc._tensor.dispatch import overriding as _overriding
from lmmc._tensor.dispatch.overrides import DisableTorchFunctionSubclass

__all__ = [
    "DisableTorchFunctionSubclass",
    "handle_torch_function",
    "has_torch_function",
    "is_tensor_like",
]


@_checked
def has_torch_function(relevant_args: _Sequence[_Any]) -> bool:
    """Whether any of the values overrides ops."""
    return bool(_overriding.find_overriders(relevant_args))


@_checked
def handle_torch_function(
    public_api: _Callable[..., _Any], relevant_args: _Sequence[_Any], *args: _Any, **kwargs: _Any
) -> _Any:
    """Hands a call of `public_api` to the overrides among `relevant_args`."""
    found = _overriding.find_overriders(relevant_args)
    if not found or not callable(public_api):
        raise TypeError("needs a function, and an argument that has its own __torch_function__")
    return _overriding.ask_overriders(public_api, found, args, kwargs)


def is_tensor_like(inp: object) -> bool:
    """Whether it is a Tensor, or has a `__torch_function__`."""
    return hasattr(type(inp), "__torch_function__")
