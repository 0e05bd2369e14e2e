"""`autocast`, under which products run in a half type, and delicate ops in float32.

Its state is one byte of the thread's settings, which each op's entry reads already, and which
is part of a compiled function's key. No op sees it inside another, or in a backward pass.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, Self, TypeVar
from warnings import warn

from lmmc import _ops
from lmmc._errors import invalid, wrong_type
from lmmc._ops.grad_modes import as_flag
from lmmc._tensor import dtypes
from lmmc._tensor.dispatch.modes import AUTOCASTING, current, set_autocaster, swap_current
from lmmc._tensor.dispatch.watching import is_tracing
from lmmc._tensor.dtypes import bfloat16, float16, float32, float64
from lmmc._tensor.tensor import Tensor
from lmmc.amp._policies import LISTED, POLICIES, Policy, name_of

__all__ = [
    "autocast", "custom_bwd", "custom_fwd", "get_autocast_dtype", "is_autocast_available",
    "is_autocast_enabled", "set_autocast_dtype", "set_autocast_enabled",
]  # fmt: skip

Function = TypeVar("Function", bound=Callable[..., Any])

# A kind of device has two bits in the state: whether autocast is on, and which half type it uses.
ENABLED = {"cpu": 1, "cuda": 2, "opencl": 4}
SECOND_HALF = {kind: bit << 3 for kind, bit in ENABLED.items()}
HALVES = {"cpu": (bfloat16, float16), "cuda": (float16, bfloat16), "opencl": (float16, bfloat16)}


class Blocks(threading.local):
    def __init__(self) -> None:
        self.formers: list[tuple[int, bool]] = []  # for each open block, the state and `caches`
        self.caches = True
        # By a leaf's id and a dtype: the leaf, its copy, and whether it has changed since.
        self.copies: dict[tuple[int, dtypes.dtype], tuple[Tensor, Tensor, Callable[[], bool]]] = {}


blocks = Blocks()


def is_autocast_available(device_type: str) -> bool:
    """Whether autocast can be set for this kind of device: "cpu", "cuda" or "opencl"."""
    if not isinstance(device_type, str):
        raise wrong_type("autocast", 'a kind of device, such as "cpu"', device_type)
    return device_type in ENABLED


def as_kind(op: str, device_type: str) -> str:
    if not is_autocast_available(device_type):
        raise invalid(f"{op}: device_type must be 'cpu', 'cuda' or 'opencl', not {device_type!r}")
    return device_type


def set_bit(bit: int, is_set: bool) -> None:
    swap_current(AUTOCASTING, current(AUTOCASTING) & ~bit | bit * is_set)


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    """Whether this thread autocasts on that kind of device."""
    return bool(current(AUTOCASTING) & ENABLED[as_kind("is_autocast_enabled", device_type)])


def set_autocast_enabled(device_type: str, enabled: bool) -> None:
    """Turns autocast on or off for this thread, from now on."""
    op = "set_autocast_enabled"
    set_bit(ENABLED[as_kind(op, device_type)], as_flag(op, enabled))


def get_autocast_dtype(device_type: str) -> dtypes.dtype:
    """The half type that this thread's autocast uses: at first bfloat16, or float16 on a GPU."""
    kind = as_kind("get_autocast_dtype", device_type)
    return HALVES[kind][bool(current(AUTOCASTING) & SECOND_HALF[kind])]


def set_autocast_dtype(device_type: str, dtype: dtypes.dtype) -> None:
    """Sets that half type, from now on."""
    kind = as_kind("set_autocast_dtype", device_type)
    if dtype is not float16 and dtype is not bfloat16:
        raise invalid("set_autocast_dtype: the dtype must be float16 or bfloat16")
    set_bit(SECOND_HALF[kind], dtype is HALVES[kind][1])


class autocast:
    """Within this block or function, ops on one kind of device choose their own precision.

    It leaves alone float64, in-place ops, and calls with `out` or `dtype`. With `cache_enabled`, a
    leaf that requires grad is cast once until it changes, or until the outermost block ends.
    """

    def __init__(
        self,
        device_type: str,
        dtype: dtypes.dtype | None = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        self._kind, self._enabled = as_kind("autocast", device_type), as_flag("autocast", enabled)
        self._caches = None if cache_enabled is None else as_flag("autocast", cache_enabled)
        if not isinstance(dtype, dtypes.dtype | None):
            raise wrong_type("autocast", "a dtype", dtype)
        if dtype not in (None, float16, bfloat16):
            if enabled:
                warn(f"autocast: {dtype} is no half type, so autocast is off", stacklevel=2)
            dtype, self._enabled = None, False
        self._dtype = dtype

    def __enter__(self) -> Self:
        blocks.formers.append((current(AUTOCASTING), blocks.caches))
        set_autocast_enabled(self._kind, self._enabled)
        if self._dtype is not None:
            set_autocast_dtype(self._kind, self._dtype)
        if self._caches is not None:
            blocks.caches = self._caches
        return self

    def __exit__(self, *_failure: object) -> None:
        if not blocks.formers:
            raise invalid("autocast: this thread is in no `with autocast(...)` block")
        state, blocks.caches = blocks.formers.pop()
        swap_current(AUTOCASTING, state)
        if not blocks.formers:
            blocks.copies.clear()

    def __call__(self, function: Function) -> Function:
        if not callable(function):
            raise wrong_type("autocast", "a function", function)

        @wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            with self:
                return function(*arguments, **options)

        return call  # type: ignore[return-value]


def autocast_state() -> int:
    return current(AUTOCASTING)


@contextmanager
def autocast_as(state: int) -> Iterator[None]:
    """For code that runs later, and must cast as it would have when `autocast_state` gave this."""
    former = swap_current(AUTOCASTING, state)
    try:
        yield
    finally:
        swap_current(AUTOCASTING, former)


def is_castable(value: object) -> bool:
    return isinstance(value, Tensor) and value.is_floating_point() and value.dtype is not float64


def mapped(function: Callable[[Tensor], Tensor], value: Any) -> Any:
    """With the function applied to each tensor that may be cast, at any depth."""
    if type(value) is dict:
        return {key: mapped(function, item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)([mapped(function, item) for item in value])
    return function(value) if is_castable(value) else value


def cached_copy(x: Tensor, dtype: dtypes.dtype) -> Tensor:
    """Or a recurrent layer would cast its weights, and save the copy, at every step."""
    may_cache = blocks.caches and blocks.formers and not is_tracing() and _ops.is_grad_enabled()
    if x.dtype is dtype or not (may_cache and x.requires_grad and x.is_leaf):
        return x.to(dtype)
    from lmmc.autograd._operations import change_detector

    found = blocks.copies.get((id(x), dtype))
    if found is None or found[2]():
        found = blocks.copies[id(x), dtype] = x, x.to(dtype), change_detector(x)
    return found[1]


def cast_operands(
    module: str, name: str, arguments: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    name = name_of(module, name, arguments, options)
    if name not in LISTED or options.get("out") is not None:
        return arguments, options
    given = (*arguments, *options.values())
    if any(isinstance(value, dtypes.dtype) for value in given):
        return arguments, options

    def cast(x: Tensor) -> Tensor:
        kind = x.device.type
        policy = POLICIES[kind].get(name) if autocast_state() & ENABLED.get(kind, 0) else None
        if policy is Policy.LOWER:
            return cached_copy(x, get_autocast_dtype(kind))
        if policy is Policy.WIDEST and all(y.dtype is x.dtype for y in given if is_castable(y)):
            return x
        return x if policy is None else x.to(float32)

    return mapped(cast, (arguments, options))


set_autocaster(cast_operands)


def custom_fwd(
    fwd: Callable[..., Any] | None = None,
    *,
    device_type: str,
    cast_inputs: dtypes.dtype | None = None,
) -> Any:
    """Decorates a Function's `forward`, so that `custom_bwd` can repeat its autocast.

    Under autocast, with `cast_inputs`, it runs without autocast on tensors of that dtype.
    """
    kind = as_kind("custom_fwd", device_type)
    if not isinstance(cast_inputs, dtypes.dtype | None):
        raise wrong_type("custom_fwd", "a dtype as cast_inputs", cast_inputs)
    if fwd is None:
        return partial(custom_fwd, device_type=kind, cast_inputs=cast_inputs)
    if not callable(fwd):
        raise wrong_type("custom_fwd", "a function", fwd)

    def cast(x: Tensor) -> Tensor:
        return x.to(cast_inputs) if x.device.type == kind else x

    @wraps(fwd)
    def forward(ctx: Any, *arguments: Any, **options: Any) -> Any:
        ctx._autocast_state = autocast_state()
        if cast_inputs is not None and is_autocast_enabled(kind):
            ctx._autocast_state &= ~ENABLED[kind]
            arguments, options = mapped(cast, (arguments, options))
        with autocast_as(ctx._autocast_state):
            return fwd(ctx, *arguments, **options)

    return forward


def custom_bwd(bwd: Callable[..., Any] | None = None, *, device_type: str) -> Any:
    """Decorates a Function's `backward`, to run under the autocast that `custom_fwd` saw."""
    kind = as_kind("custom_bwd", device_type)
    if bwd is None:
        return partial(custom_bwd, device_type=kind)
    if not callable(bwd):
        raise wrong_type("custom_bwd", "a function", bwd)

    @wraps(bwd)
    def backward(ctx: Any, *gradients: Any) -> Any:
        if not hasattr(ctx, "_autocast_state"):
            raise invalid("custom_bwd: the Function's forward must have custom_fwd")
        with autocast_as(ctx._autocast_state):
            return bwd(ctx, *gradients)

    return backward
