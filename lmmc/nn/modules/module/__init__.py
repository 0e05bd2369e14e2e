"""The base of all layers and models."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, wrong_type
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._differentiator import RemovableHandle
from lmmc.nn.modules.module._conversion import Conversion, floats_to, parse_to
from lmmc.nn.modules.module._hooks import (
    CALL_HOOKS,
    OF_EVERY_MODULE,
    Hook,
    add_hook,
    call_with_hooks,
)
from lmmc.nn.modules.module._state import STATE_HOOKS, Stateful

if TYPE_CHECKING:
    from lmmc._typing import Device


class Module(Stateful):
    """Subclass it, assign parameters and other modules in `__init__`, and define `forward`."""

    training: bool
    _takes_detour = False  # until it is compiled or has had a hook, a call goes straight to forward
    _compiled_call: Callable[..., Any] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args or kwargs:
            raise error(Status.WRONG_TYPE, f"{self._get_name()}: it takes no arguments")
        super().__init__()
        vars(self).update({kind: OrderedDict() for kind in CALL_HOOKS + STATE_HOOKS}, training=True)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """The computation. Call the module itself, which also runs its hooks."""
        raise error(Status.NOT_IMPLEMENTED, f"{self._get_name()}: it defines no forward")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._takes_detour:
            return (self._compiled_call or call_with_hooks)(self, *args, **kwargs)
        return self.forward(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        """A copy has its own members, even a shallow one, and is not compiled."""
        state = vars(self) | {"_names": {kind: dict(names) for kind, names in self._names.items()}}
        state["_non_persistent_buffers_set"] = set(self._non_persistent_buffers_set)
        state.pop("_compiled_call", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_modules" in state and "_names" not in state:
            message = f"{type(self).__name__}: PyTorch pickled it whole; load its state_dict()"
            raise error(Status.NOT_IMPLEMENTED, message)
        vars(self).update(state)

    def __copy__(self) -> Self:
        """It has its own hooks too. `__getstate__` leaves those, since handles refer to them."""
        twin, state = object.__new__(type(self)), self.__getstate__()
        twin.__setstate__(state)
        vars(twin).update({kind: vars(self)[kind].copy() for kind in CALL_HOOKS + STATE_HOOKS})
        return twin

    def compile(self, **options: Any) -> None:
        """Makes this module's own calls run as graphs. The options are `lmmc.compile`'s."""
        self._compiled_call, self._takes_detour = lmmc.compile(call_with_hooks, **options), True

    def _as_compiled(self, options: dict[str, Any]) -> Module:
        from lmmc.nn.modules.module._compiled import CompiledModule

        return CompiledModule(self, options)

    def _quantize(self, format: str, group_size: int) -> None:
        from lmmc.nn.modules.module._quantization import quantize_weights

        quantize_weights(self, format, group_size)

    def _add_call_hook(self, op: str, kind: str, hook: Hook, *options: bool) -> RemovableHandle:
        self._takes_detour = True
        return add_hook(op, getattr(self, kind), hook, *options)

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, args[, kwargs])` before `forward`. It may give new arguments."""
        op = "register_forward_pre_hook"
        return self._add_call_hook(op, "_forward_pre_hooks", hook, prepend, with_kwargs)

    def register_forward_hook(
        self,
        hook: Hook,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """Calls `hook(module, args[, kwargs], output)` after `forward`. It may give an output."""
        op = "register_forward_hook"
        return self._add_call_hook(op, "_forward_hooks", hook, prepend, with_kwargs, always_call)

    def register_full_backward_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """Calls `hook(module, grad_output)` in `backward`. It may give other gradients."""
        op = "register_full_backward_pre_hook"
        return self._add_call_hook(op, "_backward_pre_hooks", hook, prepend)

    def register_full_backward_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """Calls `hook(module, grad_input, grad_output)`. It may give another `grad_input`."""
        return self._add_call_hook("register_full_backward_hook", "_backward_hooks", hook, prepend)

    register_backward_hook = register_full_backward_hook

    def train(self, mode: bool = True) -> Self:
        """Sets `training` here and in all descendants, which dropout and batch norm go by."""
        if not isinstance(mode, bool):
            raise wrong_type("train", "a bool", mode)
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """`train(False)`."""
        return self.train(False)

    def apply(self, fn: Callable[[Any], object]) -> Self:
        """Calls the function with each descendant, children first, and then with this module."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Sets whether the parameters get gradients."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Drops the parameters' gradients, or else fills them with zeros."""
        for parameter in self.parameters():
            if set_to_none:
                parameter.grad = None
            elif parameter.grad is not None:
                parameter.grad = parameter.grad.detach().zero_()

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        conversion = fn if isinstance(fn, Conversion) else Conversion(fn)
        for child in self.children() if recurse else ():
            child._apply(conversion)
        for _, parameter in self._own("_parameters"):
            conversion.change_parameter(parameter)
        for name, buffer in self._own("_buffers"):
            self._buffers[name] = conversion.replace_buffer(buffer)
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """`Tensor.to` for every tensor, in place. Integers keep their dtype."""
        return self._apply(parse_to(*args, **kwargs))

    def to_empty(self, *, device: Device | None, recurse: bool = True) -> Self:
        """Gives every tensor new memory on a device, without copying its elements."""
        return self._apply(lambda tensor: lmmc.empty_like(tensor, device=device), recurse)

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device: Device | None = None) -> Self:
        """Moves every tensor to a CUDA device."""
        return self._apply(lambda tensor: tensor.cuda(device))

    def share_memory(self) -> Self:
        """Moves every tensor into memory that processes can share."""
        return self._apply(lambda tensor: tensor.share_memory_())

    def half(self) -> Self:
        """Converts the floating-point tensors to float16."""
        return self._apply(floats_to(lmmc.float16))

    def bfloat16(self) -> Self:
        """Converts the floating-point tensors to bfloat16."""
        return self._apply(floats_to(lmmc.bfloat16))

    def float(self) -> Self:
        """Converts the floating-point tensors to float32."""
        return self._apply(floats_to(lmmc.float32))

    def double(self) -> Self:
        """Converts the floating-point tensors to float64."""
        return self._apply(floats_to(lmmc.float64))

    def type(self, dst_type: Any) -> Self:
        """`Tensor.type` for every tensor, integers too."""
        return self._apply(lambda tensor: tensor.type(dst_type))


def _add_global_hook(op: str, kind: str, hook: Hook, *options: bool) -> RemovableHandle:
    Module._takes_detour = True
    return add_hook(op, OF_EVERY_MODULE[kind], hook, False, *options)


def register_module_forward_pre_hook(hook: Hook) -> RemovableHandle:
    """`register_forward_pre_hook` for every module. It runs before their own."""
    return _add_global_hook("register_module_forward_pre_hook", "_forward_pre_hooks", hook)


def register_module_forward_hook(
    hook: Hook, *, with_kwargs: bool = False, always_call: bool = False
) -> RemovableHandle:
    """`register_forward_hook` for every module."""
    op = "register_module_forward_hook"
    return _add_global_hook(op, "_forward_hooks", hook, with_kwargs, always_call)


def register_module_full_backward_pre_hook(hook: Hook) -> RemovableHandle:
    """`register_full_backward_pre_hook` for every module."""
    return _add_global_hook("register_module_full_backward_pre_hook", "_backward_pre_hooks", hook)


def register_module_full_backward_hook(hook: Hook) -> RemovableHandle:
    """`register_full_backward_hook` for every module."""
    return _add_global_hook("register_module_full_backward_hook", "_backward_hooks", hook)
