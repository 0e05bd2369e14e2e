"""State dicts: a module's tensors by their dotted names, out and back in."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import lmmc
from lmmc._errors import Error, invalid, mismatch, wrong_type
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._differentiator import RemovableHandle
from lmmc.nn.modules.module._hooks import Hook, add_hook
from lmmc.nn.modules.module._tree import Tree
from lmmc.nn.parameter import Buffer, Parameter, Uninitialized, is_lazy

EXTRA = "_extra_state"
STATE_HOOKS = (
    "_state_dict_pre_hooks",
    "_state_dict_hooks",
    "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)


class IncompatibleKeys(NamedTuple):
    """The names that a state dict lacked, and those that the module did."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


class Stateful(Tree):
    """The part of Module that makes and loads state dicts."""

    _version = 1  # of a class's state, for its `_load_from_state_dict` to read in old ones

    def register_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """Calls `hook(module, prefix, keep_vars)` before `state_dict`."""
        return add_hook("register_state_dict_pre_hook", self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """Calls `hook(module, state_dict, prefix, local_metadata)`, which may change the dict."""
        return add_hook("register_state_dict_post_hook", self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """Calls the hook with the module, and then the arguments of `_load_from_state_dict`."""
        return add_hook("register_load_state_dict_pre_hook", self._load_state_dict_pre_hooks, hook)

    def _register_load_state_dict_pre_hook(
        self, hook: Hook, with_module: bool = False
    ) -> RemovableHandle:
        """The older form, which libraries still use."""
        hook = hook if with_module else partial(without_module, hook)
        return self.register_load_state_dict_pre_hook(hook)

    def register_load_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """Calls `hook(module, incompatible_keys)` after a load. It may change those lists."""
        hooks = self._load_state_dict_post_hooks
        return add_hook("register_load_state_dict_post_hook", hooks, hook)

    def get_extra_state(self) -> Any:
        """Override it and `set_extra_state` to keep any other object in state dicts."""
        raise invalid(f"get_extra_state: {self._get_name()} has none")

    def set_extra_state(self, state: Any) -> None:
        """Takes back what `get_extra_state` gave."""
        raise invalid(f"set_extra_state: {self._get_name()} has none")

    def _overrides(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Stateful, method)

    def _persistent(self) -> list[tuple[str, Any]]:
        tensors = self._own("_parameters") + self._own("_buffers")
        return [pair for pair in tensors if pair[0] not in self._non_persistent_buffers_set]

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        for name, tensor in self._persistent():
            is_kept = keep_vars or isinstance(tensor, QuantizedTensor | Uninitialized)
            destination[prefix + name] = tensor if is_kept else tensor.detach()
        if self._overrides("get_extra_state"):
            destination[prefix + EXTRA] = self.get_extra_state()

    def state_dict(
        self, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """The parameters and persistent buffers, not copied, and detached unless `keep_vars`."""
        if destination is None:
            destination = OrderedDict()
            destination._metadata = OrderedDict()
        metadata = getattr(destination, "_metadata", {})[prefix[:-1]] = {"version": self._version}
        for hook in list(self._state_dict_pre_hooks.values()):
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._own("_modules"):
            child.state_dict(
                destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
            )
        for hook in list(self._state_dict_hooks.values()):
            if hook(self, destination, prefix, metadata) is not None:
                raise invalid("state_dict: a hook must change the dict in place, and give None")
        return destination  # type: ignore[no-any-return]

    def _load_tensor(self, name: str, current: Any, value: Any, assign: bool) -> None:
        if not isinstance(value, Tensor | QuantizedTensor):
            raise wrong_type("its value", "a Tensor", value)
        if is_lazy(value) and is_lazy(current):
            return
        if is_lazy(current):
            current.materialize(value.shape)
        if current.ndim == 0 and value.shape == (1,) and isinstance(value, Tensor):
            value = value[0]  # as PyTorch's oldest files have it
        if value.shape != current.shape:
            raise mismatch(f"size mismatch: {tuple(value.shape)} for {tuple(current.shape)}")
        if isinstance(value, QuantizedTensor) and (assign or isinstance(current, QuantizedTensor)):
            self._hold_quantized(name, value if assign else value.to(current.device))
        elif isinstance(current, QuantizedTensor):
            value = value if assign else value.to(current.device)
            self._buffers[name] = lmmc.quantize(value, current.format, current.group_size)
        elif assign and isinstance(current, Parameter):
            if not isinstance(value, Parameter):
                value = Parameter(value, requires_grad=False)
            self._parameters[name] = value.requires_grad_(current.requires_grad)
        elif assign:
            self._buffers[name] = value
        else:
            if current.is_meta and value.device != current.device:
                warnings.warn(f"{name} is on meta, so only assign=True can load it", stacklevel=2)
            current.copy_(value.dequantize() if isinstance(value, QuantizedTensor) else value)

    def _hold_quantized(self, name: str, weights: QuantizedTensor) -> None:
        """They cannot learn, so they are a buffer."""
        self._parameters.pop(name, None)
        self._buffers[name] = weights

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Loads this module's own tensors. A subclass may override it to read older layouts."""
        reports = missing_keys, unexpected_keys, error_msgs
        for hook in list(self._load_state_dict_pre_hooks.values()):
            hook(self, state_dict, prefix, local_metadata, strict, *reports)
        own = dict(self._persistent())
        assign = local_metadata.get("assign_to_params_buffers", False)
        for name, current in own.items():
            if prefix + name in state_dict:
                try:
                    with lmmc.no_grad():
                        self._load_tensor(name, current, state_dict[prefix + name], assign)
                except Error as failure:
                    error_msgs.append(f"{prefix}{name}: {failure}")
        if self._overrides("set_extra_state"):
            own[EXTRA] = None
            if prefix + EXTRA in state_dict:
                self.set_extra_state(state_dict[prefix + EXTRA])
        if strict:
            missing_keys += [prefix + name for name in own if prefix + name not in state_dict]
            children = dict(self._own("_modules"))
            for key in state_dict:
                name, dot, _ = key.removeprefix(prefix).partition(".")
                if key.startswith(prefix) and name not in (children if dot else own):
                    unexpected_keys.append(key)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copies a state dict's tensors in, or with `assign` takes them. Tied ones stay tied.

        Unless `strict` is off, it must have exactly the names that `state_dict` gives.
        """
        if not isinstance(state_dict, Mapping):
            raise wrong_type("load_state_dict", "a Mapping", state_dict)
        for key in state_dict:
            if not isinstance(key, str):
                raise wrong_type("load_state_dict", "names as keys", key)
        metadata = getattr(state_dict, "_metadata", None) or {}
        keys, problems = IncompatibleKeys([], []), list[str]()

        def load(module: Any, state: dict[str, Any], prefix: str) -> None:
            local = {**metadata.get(prefix[:-1], {}), "assign_to_params_buffers": assign}
            module._load_from_state_dict(state, prefix, local, True, *keys, problems)
            parts: dict[str, dict[str, Any]] = {}
            for key, value in state.items():
                if key.startswith(prefix):
                    parts.setdefault(key[len(prefix) :].partition(".")[0], {})[key] = value
            for name, child in module._own("_modules"):
                load(child, parts.get(name, {}), f"{prefix}{name}.")
            for hook in list(module._load_state_dict_post_hooks.values()):
                hook(module, keys)

        ties = [(tensor, places) for tensor, places in holders(self).items() if len(places) > 1]
        load(self, OrderedDict(state_dict if assign else read_first(self, state_dict)), "")
        for tensor, places in ties:
            tie_again(tensor, places)
        for kind, names in zip(("Missing", "Unexpected"), keys, strict=True):
            if strict and names:
                problems.append(f"{kind} key(s) in state_dict: {', '.join(map(repr, names))}")
        if problems:
            lines = "\n\t".join(problems)
            raise invalid(f"load_state_dict: it does not fit {self._get_name()}:\n\t{lines}")
        return keys


def without_module(hook: Hook, module: Tree, *args: Any) -> None:
    hook(*args)


def read_first(root: Tree, state: Mapping[str, Any]) -> dict[str, Any]:
    """With a copy of each of the module's tensors that goes to another name, as in a swap."""
    names: dict[int, set[str]] = {}
    for kind in "_parameters", "_buffers":
        for name, tensor in root._named_tensors(kind, "", True, False):
            if type(tensor) in (Tensor, Parameter, Buffer):
                names.setdefault(tensor.data_ptr(), set()).add(name)

    def is_moved(name: str, value: Any) -> bool:
        is_plain = type(value) in (Tensor, Parameter, Buffer)
        return is_plain and name not in names.get(value.data_ptr(), [name])

    return {name: x.detach().clone() if is_moved(name, x) else x for name, x in state.items()}


def holders(root: Tree) -> dict[Any, list[tuple[Any, str]]]:
    """For each parameter and buffer, the modules that have it, and its name in each."""
    found: dict[Any, list[tuple[Any, str]]] = {}
    for module in root.modules():
        for name, tensor in module._own("_parameters") + module._own("_buffers"):
            found.setdefault(tensor, []).append((module, name))
    return found


def tie_again(former: Any, places: list[tuple[Any, str]]) -> None:
    """If a load replaced the tensor anywhere, the last replacement serves all, as a copy would."""
    found = [vars(module).get(name, former) for module, name in places]
    if replacements := [tensor for tensor in found if tensor is not former]:
        for module, name in places:
            if isinstance(replacements[-1], QuantizedTensor):
                module._hold_quantized(name, replacements[-1])
            else:
                vars(module)[name] = replacements[-1]
