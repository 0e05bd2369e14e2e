"""What all optimizers share: groups of parameters, their state, and hooks."""

from __future__ import annotations

import copy
import functools
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from lmmc._arguments import as_list, check_kind, undefined
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._differentiator import RemovableHandle

__all__ = ["Optimizer"]
__dir__ = __all__.copy

Group: TypeAlias = dict[str, Any]
State: TypeAlias = dict[str, Any]
Hook: TypeAlias = Callable[..., Any]
ParamsT: TypeAlias = Iterable[Tensor] | Iterable[Group] | Iterable[tuple[str, Tensor]]

required = object()  # as a default, it makes each group give the option


def _listed(op: str, params: Any) -> list[Any]:
    if isinstance(params, Tensor):
        raise wrong_type(op, "an iterable of tensors or of dicts as params", params)
    items = as_list(op, "params", params)
    for item in items:
        is_named = isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], Tensor)
        if not (is_named or isinstance(item, Tensor | dict)):
            raise wrong_type(op, "only tensors to optimize", item)
    return items


def _with_hooks(step: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(step)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        self = args[0]
        if type(self).step is not hooked:  # a subclass's step, which calls this, has run them
            return step(*args, **kwargs)
        for hook in self._hooks_of("step_pre"):
            args, kwargs = hook(self, args, kwargs) or (args, kwargs)
        loss = step(*args, **kwargs)
        if self._as_loaded is not None:
            self._as_loaded = None
        for hook in self._hooks_of("step_post"):
            hook(self, args, kwargs)
        return loss

    return hooked


class Optimizer:
    """The base of optimizers. A subclass defines `step`, from `param_groups` and `state`."""

    # From a load until the next step: what the groups had before a new scheduler changed them.
    _as_loaded: list[Group] | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.step = _with_hooks(cls.step)  # type: ignore[method-assign]

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        op = type(self).__name__
        check_kind(op, "defaults", defaults, dict, "a dict")
        self.defaults = defaults
        self.state: defaultdict[Tensor, State] = defaultdict(dict)
        self.param_groups: list[Group] = []
        if not (items := _listed(op, params)):
            raise invalid(f"{op}: got an empty parameter list")
        for group in items if isinstance(items[0], dict) else [{"params": items}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        """Adds the tensors under "params". The other keys replace the default options for them."""
        op = type(self).__name__
        check_kind(op, "a parameter group", param_group, dict, "a dict")
        given = param_group.get("params")
        if isinstance(given, set):
            raise wrong_type(op, "params in an order that is the same in each run", given)
        items = [given] if isinstance(given, Tensor) else _listed(op, given)
        params = [item[1] if isinstance(item, tuple) else item for item in items]
        names = [item[0] for item in items if isinstance(item, tuple)]
        if items:
            are_named = {isinstance(item, tuple) for item in items}
            are_named |= {"param_names" in group for group in self.param_groups if group["params"]}
            if len(are_named) > 1 and "param_names" not in param_group:
                raise invalid(f"{op}: either all parameters must have names, or none")
        self._check_new(params)
        for name, default in self.defaults.items():
            if default is required and name not in param_group:
                raise invalid(f"{op}: a parameter group lacks the required option {name}")
        param_group |= {"params": params} | ({"param_names": names} if names else {})
        param_group |= self.defaults | param_group
        self.param_groups.append(param_group)

    def _check_new(self, params: list[Tensor]) -> None:
        op = type(self).__name__
        for param in params:
            check_kind(op, "a parameter", param, Tensor, "a Tensor")
            if not (param.is_leaf or param.retains_grad or self.defaults.get("differentiable")):
                raise invalid(f"{op}: cannot optimize a non-leaf tensor, which gets no gradient")
        distinct = set(params)
        if not distinct.isdisjoint(self._parameters()):
            raise invalid(f"{op}: some parameters appear in more than one parameter group")
        if len(distinct) < len(params):
            warnings.warn(f"{op}: a parameter group has duplicate parameters", stacklevel=3)

    def _parameters(self) -> list[Tensor]:
        return [param for group in self.param_groups for param in group["params"]]

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates the parameters once. `closure` computes the gradients, and gives the loss."""
        raise undefined(self, "step")

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Drops every parameter's gradient, or fills it with zeros."""
        for param in self._parameters():
            if set_to_none:
                param.grad = None
            elif param.grad is not None:
                param.grad.detach_().zero_()

    def state_dict(self) -> dict[str, Any]:
        """The options and the state, with a number for each parameter. Tensors are not copied."""
        for hook in self._hooks_of("state_dict_pre"):
            hook(self)
        numbers: dict[Any, int] = {}
        for number, param in enumerate(self._parameters()):
            numbers.setdefault(param, number)
        result = {
            "state": {numbers.get(key, key): copy.copy(value) for key, value in self.state.items()},
            "param_groups": [
                group | {"params": [numbers[param] for param in group["params"]]}
                for group in self.param_groups
            ],
        }
        for hook in self._hooks_of("state_dict_post"):
            result = hook(self, result) or result
        return result

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes a copy of what `state_dict` gave, on the devices of this one's parameters."""
        check_kind("load_state_dict", "state_dict", state_dict, Mapping, "a dict")
        saved = dict(state_dict)
        for hook in self._hooks_of("load_state_dict_pre"):
            saved = hook(self, saved) or saved
        if not {"state", "param_groups"} <= saved.keys():
            raise invalid('load_state_dict: an optimizer needs the keys "state" and "param_groups"')
        groups = copy.deepcopy(saved["param_groups"])
        theirs, ours = ([len(g["params"]) for g in each] for each in (groups, self.param_groups))
        if theirs != ours:
            raise mismatch(f"load_state_dict: groups of {theirs} parameters do not match {ours}")
        numbers = [number for group in groups for number in group["params"]]
        params = dict(zip(numbers, self._parameters(), strict=True))
        state: defaultdict[Any, Any] = defaultdict(dict)
        for key, value in saved["state"].items():
            if key in params:
                state[params[key]] = self._adopt(params[key], value)
            else:
                state[key] = value
        groups = [
            old | new | {"params": old["params"]}
            for old, new in zip(self.param_groups, groups, strict=True)
        ]
        self.__setstate__({"state": state, "param_groups": groups})
        self._as_loaded = []
        for hook in self._hooks_of("load_state_dict_post"):
            hook(self)

    def _adopt(self, param: Tensor, value: Any, name: object = None) -> Any:
        """A copy of loaded state, which suits its parameter."""
        if isinstance(value, Tensor):
            return self._adopt_tensor(param, value.detach(), name)
        if isinstance(value, dict):
            return {key: self._adopt(param, item, key) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(self._adopt(param, item) for item in value)
        return value

    def _adopt_tensor(self, param: Tensor, value: Tensor, name: object) -> Tensor:
        if name == "step":
            return value.clone()
        follows = param.is_floating_point() and value.is_floating_point()
        return value.to(param.device, param.dtype if follows else value.dtype, copy=True)

    @functools.cached_property
    def _hooks(self) -> defaultdict[str, dict[Any, Hook]]:
        return defaultdict(dict)

    def _hooks_of(self, event: str) -> list[Hook]:
        return list(self._hooks[event].values())

    def _register(self, event: str, hook: Hook, prepend: bool = False) -> RemovableHandle:
        hooks = self._hooks[event]
        earlier = list(hooks)
        handle = RemovableHandle(f"register_{event}_hook", hooks, hook)
        for key in earlier if prepend else ():
            hooks[key] = hooks.pop(key)
        return handle

    def register_step_pre_hook(self, hook: Hook) -> RemovableHandle:
        """`hook(optimizer, args, kwargs)` runs before a step, and may give new args and kwargs."""
        return self._register("step_pre", hook)

    def register_step_post_hook(self, hook: Hook) -> RemovableHandle:
        """`hook(optimizer, args, kwargs)` runs after a step."""
        return self._register("step_post", hook)

    def register_state_dict_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """`hook(optimizer)` runs before `state_dict`."""
        return self._register("state_dict_pre", hook, prepend)

    def register_state_dict_post_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """`hook(optimizer, state_dict)` may change or replace what `state_dict` gives."""
        return self._register("state_dict_post", hook, prepend)

    def register_load_state_dict_pre_hook(
        self, hook: Hook, prepend: bool = False
    ) -> RemovableHandle:
        """`hook(optimizer, state_dict)` may change or replace what is to be loaded."""
        return self._register("load_state_dict_pre", hook, prepend)

    def register_load_state_dict_post_hook(
        self, hook: Hook, prepend: bool = False
    ) -> RemovableHandle:
        """`hook(optimizer)` runs after `load_state_dict`."""
        return self._register("load_state_dict_post", hook, prepend)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_hooks"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        text = ""
        for number, group in enumerate(self.param_groups):
            text += f"\nParameter Group {number}\n"
            text += "".join(
                f"    {key}: {group[key]}\n" for key in sorted(group.keys() - {"params"})
            )
        return f"{type(self).__name__} ({text})"
