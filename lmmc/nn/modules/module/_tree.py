"""A module's parameters, buffers and children.

They are ordinary attributes, so reading one costs no more than it does on any object. The module
keeps only their names apart.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any

from lmmc import errors
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.tensor import Tensor
from lmmc.nn.parameter import Buffer, Parameter

if TYPE_CHECKING:
    from lmmc.nn.modules.module import Module

KINDS = ("_parameters", "_buffers", "_modules")


def no_attribute(message: str) -> Error:
    return error(Status.INVALID_ARGUMENT, message, errors.AttributeError)


def bad_key(message: str) -> Error:
    return error(Status.INVALID_ARGUMENT, message, errors.KeyError)


def joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class Members(MutableMapping[str, Any]):
    """One kind of a module's attributes, seen as the dict that PyTorch keeps them in."""

    def __init__(self, module: Tree, kind: str) -> None:
        self.attributes, self.names = vars(module), module._names[kind]

    def __getitem__(self, name: str) -> Any:
        if name not in self.names:
            raise bad_key(name)
        return self.attributes[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.attributes[name], self.names[name] = value, None

    def __delitem__(self, name: str) -> None:
        self[name]
        del self.names[name], self.attributes[name]

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return repr(self.copy())

    def copy(self) -> dict[str, Any]:
        return {name: self.attributes[name] for name in self.names}


def members(kind: str) -> Any:
    def replace(module: Tree, replacements: Mapping[str, Any]) -> None:
        replacements, current = dict(replacements), Members(module, kind)
        for name in list(current):
            del current[name]
        current.update(replacements)

    return property(lambda module: Members(module, kind), replace)


class Tree:
    """The part of Module that registers its members and walks them."""

    _names: dict[str, dict[str, None]]
    _non_persistent_buffers_set: set[str]
    _parameters: Members = members("_parameters")
    _buffers: Members = members("_buffers")
    _modules: Members = members("_modules")

    def __init__(self) -> None:
        vars(self).update(_names={kind: {} for kind in KINDS}, _non_persistent_buffers_set=set())

    def __getattr__(self, name: str) -> Any:
        """Finds nothing, but subclasses that have their own call it through `super()`."""
        if name == "_names":
            raise no_attribute(f"{type(self).__name__}: call Module.__init__ first")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, (Parameter, Buffer, Tree)):
            kind = KINDS[isinstance(value, Buffer) + 2 * isinstance(value, Tree)]
            if hasattr(inherited := getattr(type(self), name, None), "__set__"):
                return inherited.__set__(self, value)  # type: ignore[union-attr,no-any-return]
            if name not in self._names[kind] and name in vars(self):
                if name in self._names["_parameters"]:
                    raise wrong_type(name, "a Parameter or None", value)
                delattr(self, name)
        elif (kind := self._kind_of(name)) is None:
            return object.__setattr__(self, name, value)
        if kind == "_parameters":
            self.register_parameter(name, value)
        elif kind == "_buffers":
            persistent = name not in self._non_persistent_buffers_set
            self.register_buffer(name, value, getattr(value, "persistent", persistent))
        else:
            self._register("_modules", name, value, name, shadows=True)

    def __delattr__(self, name: str) -> None:
        if (kind := self._kind_of(name)) is not None:
            del self._names[kind][name]
            self._non_persistent_buffers_set.discard(name)
        object.__delattr__(self, name)

    def __dir__(self) -> list[str]:
        return sorted(name for name in super().__dir__() if not name[0].isdigit())

    def _kind_of(self, name: str) -> Any:
        for kind, names in vars(self).get("_names", {}).items():
            if name in names:
                return kind
        return None

    def _register(self, kind: str, name: str, value: Any, op: str, shadows: bool = False) -> None:
        expected, classes = ADMITTED[kind]
        if not isinstance(name, str):
            raise wrong_type(op, "a str as name", name)
        if not (value is None or isinstance(value, classes)):
            raise wrong_type(op, f"{expected} or None", value)
        if not name or "." in name:
            raise bad_key(f"{op}: a name must not be empty or have a dot, as {name!r} does")
        if not (name in self._names[kind] or shadows) and hasattr(self, name):
            raise bad_key(f"{op}: the attribute {name!r} exists already")
        Members(self, kind)[name] = value

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Adds a parameter, or with None keeps the name for one."""
        if isinstance(param, Tensor) and not param.is_leaf:
            raise invalid(f"register_parameter: {name!r} must be a leaf; compute it in forward")
        self._register("_parameters", name, param, "register_parameter")

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds state that is not learnt. A state dict has it only if it is persistent."""
        self._register("_buffers", name, tensor, "register_buffer")
        if persistent:
            self._non_persistent_buffers_set.discard(name)
        else:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Module | None) -> None:
        """Adds a child."""
        self._register("_modules", name, module, "add_module")

    register_module = add_module

    def _find(self, op: str, target: str, kind: str) -> Any:
        if not isinstance(target, str):
            raise wrong_type(op, "a dotted name", target)
        path, _, name = target.rpartition(".")
        owner = self._find(op, path, "_modules") if path else self
        if name not in owner._names[kind] or (found := vars(owner)[name]) is None:
            raise no_attribute(f"{op}: {name!r} is none of the {kind[1:]} of {owner._get_name()}")
        return found

    def get_submodule(self, target: str) -> Any:
        """The descendant with this dotted name, or this module for an empty one."""
        return self if target == "" else self._find("get_submodule", target, "_modules")

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        """Puts a module at a dotted name. With `strict`, it must replace one."""
        if not isinstance(module, Tree):
            raise wrong_type("set_submodule", "a Module", module)
        if strict:
            self._find("set_submodule", target, "_modules")
        path, _, name = target.rpartition(".")
        self.get_submodule(path)._register("_modules", name, module, "set_submodule")

    def get_parameter(self, target: str) -> Parameter:
        """The parameter with this dotted name."""
        return self._find("get_parameter", target, "_parameters")  # type: ignore[no-any-return]

    def get_buffer(self, target: str) -> Tensor:
        """The buffer with this dotted name."""
        return self._find("get_buffer", target, "_buffers")  # type: ignore[no-any-return]

    def _own(self, kind: str) -> list[tuple[str, Any]]:
        """The members of a kind that are not None. They may be replaced during a loop over it."""
        attributes = vars(self)
        return [(n, attributes[n]) for n in self._names[kind] if attributes[n] is not None]

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """Each child once, with its name."""
        seen = set()
        for name, child in self._own("_modules"):
            if id(child) not in seen:
                seen.add(id(child))
                yield name, child

    def children(self) -> Iterator[Module]:
        """Each child once."""
        return (child for _, child in self.named_children())

    def named_modules(
        self, memo: set[Any] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        """This module and then its descendants, with their dotted names, but for any in `memo`."""
        memo = set() if memo is None else memo
        if self not in memo:
            if remove_duplicate:
                memo.add(self)
            yield prefix, self
            for name, child in self._own("_modules"):
                yield from child.named_modules(memo, joined(prefix, name), remove_duplicate)

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        """This module and then its descendants."""
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def _named_tensors(
        self, kind: str, prefix: str, recurse: bool, remove_duplicate: bool
    ) -> Iterator[tuple[str, Any]]:
        seen = set()
        owners = self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        for path, owner in owners:
            for name, tensor in owner._own(kind):
                if not (remove_duplicate and tensor in seen):
                    seen.add(tensor)
                    yield joined(path, name), tensor

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their dotted names."""
        return self._named_tensors("_parameters", prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """Each parameter once, as an optimizer takes them."""
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their dotted names."""
        return self._named_tensors("_buffers", prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """Each buffer once."""
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        """What `repr` shows of this module's own settings. Subclasses override it."""
        return ""

    def _shown_children(self) -> list[tuple[str, str]]:
        return [(name, repr(child)) for name, child in self._modules.items()]

    def __repr__(self) -> str:
        own = self.extra_repr().splitlines()
        children = [f"({name}): {text}" for name, text in self._shown_children()]
        if len(own) <= 1 and not children:
            return f"{self._get_name()}({''.join(own)})"
        inside = "\n".join(own + children).replace("\n", "\n  ")
        return f"{self._get_name()}(\n  {inside}\n)"


ADMITTED: dict[str, tuple[str, Any]] = {
    "_parameters": ("a Parameter", Parameter),
    "_buffers": ("a Tensor", Tensor | QuantizedTensor),
    "_modules": ("a Module", Tree),
}
