"""`layout=`, `names=` and `pin_memory=`, which every factory takes, and which change no value."""

from __future__ import annotations

from lmmc._errors import wrong_type
from lmmc._tensor.attributes import strided
from lmmc._tensor.device import gpu_module
from lmmc._tensor.dispatch.watching import is_tracing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from lmmc._tensor.tensor import Tensor


def make_with_hints(
    factory: Callable[..., Tensor],
    /,
    *arguments: Any,
    layout: object = None,
    names: object = None,
    pin_memory: object = None,
    **options: Any,
) -> Tensor:
    """Pinning only speeds a copy to a GPU, so without one it is left out."""
    if layout is not None and layout is not strided:
        from lmmc._ops.creation.sparse import in_layout

        factory = in_layout(factory, layout)
    if not isinstance(pin_memory, bool | None):
        raise wrong_type(factory.__name__, "a bool as pin_memory", pin_memory)
    result = factory(*arguments, **options)
    is_movable = result.is_cpu and result.owns_data and result is not options.get("out")
    if pin_memory and is_movable and not is_tracing():
        gpus = gpu_module("gpu")
        if gpus.opened or gpus.accelerator_kind():
            result.data = result.detach().pin_memory()
    if names is not None:
        from lmmc._ops.named.tensor import name_result

        return name_result(factory.__name__, result, names, (*arguments, options.get("obj")))
    return result
