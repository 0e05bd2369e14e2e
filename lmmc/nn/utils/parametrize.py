"""Tensors of a module that are computed from other ones each time they are read."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.container import ModuleDict, ModuleList
from lmmc.nn.modules.module import Module
from lmmc.nn.parameter import Parameter

__all__ = [
    "ParametrizationList", "cached", "is_parametrized", "register_parametrization",
    "remove_parametrizations", "type_before_parametrizations",
]  # fmt: skip


class _Thread(threading.local):
    cache: dict[tuple[Module, bool], Tensor] | None = None


_THREAD = _Thread()


@contextlib.contextmanager
def cached() -> Iterator[None]:
    """Within it, this thread computes each parametrized tensor only once."""
    outer = _THREAD.cache
    _THREAD.cache = {} if outer is None else outer
    try:
        yield
    finally:
        _THREAD.cache = outer


def _check_alike(op: str, result: Any, model: Tensor) -> None:
    if not isinstance(result, Tensor) or (result.shape, result.dtype) != (model.shape, model.dtype):
        raise mismatch(f"{op}: it must give {model.dtype} of shape {tuple(model.shape)}")


class ParametrizationList(ModuleList):
    """One tensor's parametrizations, and the `original` that the first takes, or `original0` on."""

    @typechecked
    def __init__(self, modules: Sequence[Module], original: Tensor, unsafe: bool = False) -> None:
        super().__init__(modules)
        if not len(self):
            raise invalid("ParametrizationList: it needs at least one parametrization")
        self.unsafe, model = unsafe, original.detach()
        with lmmc.no_grad():
            parts: Any = original
            for module in reversed(list(self)):
                with contextlib.suppress(NotImplementedError):
                    parts = getattr(module, "right_inverse", lambda x: x)(parts)
        self.is_tensor = isinstance(parts, Tensor)
        self.ntensors = 1 if self.is_tensor else len(parts)
        for name, part in zip(self._originals(), [parts] if self.is_tensor else parts, strict=True):
            if isinstance(original, Parameter):
                self.register_parameter(name, Parameter(part, original.requires_grad))
            else:
                self.register_buffer(name, part)
        if not unsafe:
            _check_alike("register_parametrization", self(), model)
        if self.is_tensor:  # the same object, which an optimizer may hold
            original.data = parts
            self.original = original

    def _originals(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{i}" for i in range(self.ntensors)]

    def right_inverse(self, value: Tensor) -> None:
        """Sets the originals so that they give this value."""
        with lmmc.no_grad():
            parts: Any = value
            for module in reversed(list(self)):
                if not hasattr(module, "right_inverse"):
                    raise invalid(f"right_inverse: {module._get_name()} has none to assign through")
                parts = module.right_inverse(parts)
            parts = [parts] if self.is_tensor else parts
            originals = [getattr(self, name) for name in self._originals()]
            for original, part in zip(originals, parts, strict=True):
                _check_alike("right_inverse", part, original)
            for original, part in zip(originals, parts, strict=True):
                original.copy_(part)

    def forward(self) -> Any:
        first, *others = self
        value = first(*[getattr(self, name) for name in self._originals()])
        for module in others:
            value = module(value)
        return value


def _computed(name: str) -> property:
    def compute(module: Module) -> Any:
        chain, cache = module.parametrizations[name], _THREAD.cache
        if cache is None:
            return chain()
        key = chain, lmmc.is_grad_enabled()  # a value from `no_grad` would cut the gradient
        if key not in cache:
            cache[key] = chain()
        return cache[key]

    return property(compute, lambda module, x: module.parametrizations[name].right_inverse(x))


def _class_with(base: type[Any], names: list[str]) -> type[Any]:
    """A subclass with a property for each name. Classes never change, so copies can share them."""

    def reduce(module: Module, protocol: int) -> tuple[Any, ...]:
        return _new_parametrized, (base, names), module.__getstate__()

    members = {name: _computed(name) for name in names} | {"__reduce_ex__": reduce}
    return type(f"Parametrized{base.__name__}", (base,), members) if names else base


def _new_parametrized(base: type[Any], names: list[str]) -> Any:
    return object.__new__(_class_with(base, names))


@typechecked
def register_parametrization(
    module: Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Any:
    """From now on, the module's tensor is `parametrization(original)`. Gives the module.

    If the parametrization has a `right_inverse`, the tensor keeps its value and can be assigned.
    Only with `unsafe` may it change the tensor's shape or dtype.
    """
    op = "register_parametrization"
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            former = getattr(module, tensor_name)
            _check_alike(op, parametrization(former), former)
        module.parametrizations[tensor_name].append(parametrization).unsafe |= unsafe
        return module
    original = vars(module).get(tensor_name)
    if not (module._kind_of(tensor_name) and isinstance(original, Tensor)):
        raise invalid(f"{op}: {module._get_name()} has no parameter or buffer {tensor_name!r}")
    base = type_before_parametrizations(module)
    chain = ParametrizationList([parametrization], original, unsafe)
    if tensor_name in module._non_persistent_buffers_set:
        chain._non_persistent_buffers_set.update(chain._originals())
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = chain
    module.__class__ = _class_with(base, list(module.parametrizations))
    return module


@typechecked
def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Whether that tensor of the module is parametrized, or without a name any of them."""
    chains = getattr(module, "parametrizations", None)
    if not isinstance(chains, ModuleDict):
        return False
    return len(chains) > 0 if tensor_name is None else tensor_name in chains


@typechecked
def type_before_parametrizations(module: Module) -> type[Any]:
    """The class that the module was made as."""
    return module.__class__.__bases__[0] if is_parametrized(module) else module.__class__


@typechecked
def remove_parametrizations(
    module: Module, tensor_name: str, leave_parametrized: bool = True
) -> Any:
    """Makes the tensor an ordinary one, with its present value or else the original's."""
    op = "remove_parametrizations"
    if not is_parametrized(module, tensor_name):
        raise invalid(f"{op}: {module._get_name()} has no parametrized tensor {tensor_name!r}")
    chain, base = module.parametrizations[tensor_name], type_before_parametrizations(module)
    tensor = getattr(chain, chain._originals()[0])
    if not chain.is_tensor:
        if not leave_parametrized:
            raise invalid(f"{op}: {tensor_name!r} has no single original to go back to")
        value = chain().detach()
        tensor = Parameter(value, tensor.requires_grad) if isinstance(tensor, Parameter) else value
    elif leave_parametrized:
        tensor.data = chain()
    del module.parametrizations[tensor_name]
    module.__class__ = _class_with(base, list(module.parametrizations))
    if not is_parametrized(module):
        del module.parametrizations
    if isinstance(tensor, Parameter):
        module.register_parameter(tensor_name, tensor)
    else:
        module.register_buffer(tensor_name, tensor, not chain._non_persistent_buffers_set)
    return module
