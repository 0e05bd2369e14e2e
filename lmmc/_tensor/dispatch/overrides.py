"""What an override of `__torch_function__` falls back on. It is imported on first use."""

from __future__ import annotations

from lmmc._enums import Status
from lmmc._errors import error
from lmmc._tensor.dispatch.overriding import turn_overrides_off
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


class DisableTorchFunctionSubclass:
    """Inside this block, ops take every subclass that overrides them as a plain Tensor."""

    __module__ = "lmmc.overrides"

    def __init__(self) -> None:
        self._former: list[bool] = []

    def __enter__(self) -> None:
        self._former.append(turn_overrides_off(True))

    def __exit__(self, *failure: object) -> None:
        turn_overrides_off(self._former.pop())


def by_default(
    cls: type[Tensor],
    func: Callable[..., Any],
    types: Sequence[type],
    args: Sequence[Any],
    kwargs: dict[str, Any],
) -> Any:
    """PyTorch, given one of our tensors, asks this too. Its functions are declined."""
    are_sequences = isinstance(types, tuple | list) and isinstance(args, tuple | list)
    if not (callable(func) and are_sequences and isinstance(kwargs, dict)) or not all(
        isinstance(kind, type) for kind in types
    ):
        raise error(Status.WRONG_TYPE, "__torch_function__: takes an op, types, args and kwargs")
    home = getattr(getattr(func, "__objclass__", func), "__module__", None) or "torch"
    if home.partition(".")[0] == "torch" or not all(issubclass(cls, kind) for kind in types):
        return NotImplemented
    given = [id(value) for value in (*args, *kwargs.values())]

    def converted(value: Any) -> Any:
        return value.as_subclass(cls) if type(value) is Tensor and id(value) not in given else value

    with DisableTorchFunctionSubclass():
        result = func(*args, **kwargs)
        if isinstance(result, tuple | list) and any(type(item) is Tensor for item in result):
            return type(result)([converted(item) for item in result])
        return map(converted, result) if func is Tensor.__iter__ else converted(result)
