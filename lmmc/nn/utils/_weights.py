"""Weights that a hook computes afresh before each call, from tensors of the same module."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.module import Module
from lmmc.nn.parameter import Parameter


def weight_of(op: str, module: Module, name: str) -> Tensor:
    if not isinstance(weight := getattr(module, name, None), Tensor):
        raise invalid(f"{op}: {module._get_name()} has no tensor {name!r}")
    return weight


class WeightHook(ABC):
    suffixes: tuple[str, ...]  # of the names of the tensors that it is computed from

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def compute(self, module: Module, is_training: bool) -> Tensor: ...

    def parts(self, module: Module) -> list[Any]:
        return [getattr(module, f"{self.name}_{suffix}") for suffix in self.suffixes]

    def __call__(self, module: Module, args: Any) -> None:
        setattr(module, self.name, self.compute(module, module.training))

    def attach(self, op: str, module: Module, *parts: Tensor) -> None:
        names = [f"{self.name}_{suffix}" for suffix in self.suffixes]
        if self.name not in module._parameters or any(hasattr(module, name) for name in names):
            raise invalid(f"{op}: {self.name!r} is no parameter, or is normalised already")
        delattr(module, self.name)
        for name, part in zip(names, parts, strict=True):
            (module._parameters if isinstance(part, Parameter) else module._buffers)[name] = part
        self.handle = module.register_forward_pre_hook(self)

    @classmethod
    def remove(cls, op: str, module: Module, name: str) -> None:
        hooks = [hook for hook in module._forward_pre_hooks.values() if isinstance(hook, cls)]
        if (hook := next((hook for hook in hooks if hook.name == name), None)) is None:
            raise invalid(f"{op}: {name!r} of {module._get_name()} has no such norm")
        weight = Parameter(hook.compute(module, False), hook.parts(module)[0].requires_grad)
        for suffix in hook.suffixes:
            delattr(module, f"{name}_{suffix}")
        hook.handle.remove()
        setattr(module, name, weight)
