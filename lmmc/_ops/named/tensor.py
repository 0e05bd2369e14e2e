"""A named tensor is a dense one, of a class that holds its names.

With a class for each tuple of names, whatever keeps a tensor's class keeps its names too. So
`compile` traces again for other names, and gives its results theirs, with no code of its own.
"""

from __future__ import annotations

import copyreg
from weakref import WeakValueDictionary

from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.registry import METHODS
from lmmc._ops.io.formats.composites import Composite
from lmmc._ops.named import axes
from lmmc._ops.named.retyping import retype
from lmmc._ops.named.rules import AS_GIVEN, RULES, Call
from lmmc._tensor.dispatch.overrides import DisableTorchFunctionSubclass
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

    from lmmc._ops.named.axes import Names


class NamedClass(type):
    """Lets pickle find these classes by their names, as passing shared memory needs."""

    _names: Names


class NamedTensor(Composite, Tensor, metaclass=NamedClass):
    """A tensor with a name for at least one axis."""

    __slots__ = ()
    _KIND, _PLURAL, _VERSION, _FIELDS = "named", "names of axes", 1, ("names",)
    _names: ClassVar[Names] = ()
    __copy__, __deepcopy__ = Tensor.__copy__, Tensor.__deepcopy__

    @property
    def names(self) -> Names:
        """Each axis's name, or None."""
        # Assigning to `data` can change the rank.
        return self._names if len(self._names) == self.ndim else (None,) * self.ndim

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """Works out the result's names, and then runs the op on unnamed views."""
        if func in RULES and not any(map(is_another_kind, types)):
            return run(Call(func, args, kwargs or {}))
        if func is METHODS["__array_ufunc__"]:  # which calls our op, as for `numpy.float32(2) * x`
            return func.__wrapped__(*args, **kwargs or {})
        if func in AS_GIVEN or getattr(func, "__module__", None) == "lmmc.autograd":
            with DisableTorchFunctionSubclass():
                return func(*args, **kwargs or {})
        if not str(getattr(func, "__module__", None)).startswith("lmmc"):
            return NotImplemented
        message = f"{func.__name__}: it has no rule for names; drop them with rename(None)"
        raise error(Status.NOT_IMPLEMENTED, message)

    def __repr__(self) -> str:
        with DisableTorchFunctionSubclass():
            return f"{Tensor.__repr__(self)[:-1]}, names={self.names})"

    def _taken_apart(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        values = unnamed(self).detach().requires_grad_(self.requires_grad)
        return {"names": self.names}, {"values": values}

    @classmethod
    def _put_together(cls, facts: dict[str, Any], part: Callable[[str], Tensor]) -> Any:
        values = part("values")
        leaf = with_names(values.detach(), axes.fitting("names", facts["names"], values.ndim))
        return leaf.requires_grad_(values.requires_grad)


def is_another_kind(cls: type) -> bool:
    """Such as a nested tensor, which has no place for names."""
    return issubclass(cls, Composite) and issubclass(cls, Tensor) and cls._KIND != "named"


CLASSES: WeakValueDictionary[Names, NamedClass] = WeakValueDictionary()


def class_for(names: Names) -> Any:
    if not any(names):
        return Tensor
    if (cls := CLASSES.get(names)) is None:
        members = {"__slots__": (), "__module__": __name__, "_names": names}
        cls = CLASSES[names] = NamedClass("NamedTensor", (NamedTensor,), members)
    return cls


copyreg.pickle(NamedClass, lambda cls: (class_for, (cls._names,)))


def with_names(tensor: Tensor, names: Names) -> Tensor:
    """A view."""
    with DisableTorchFunctionSubclass():
        return tensor.as_subclass(class_for(names))


def unnamed(tensor: Tensor) -> Tensor:
    return with_names(tensor, ()) if isinstance(tensor, NamedTensor) else tensor


def can_be_named(tensor: Tensor) -> bool:
    """Any other subclass would lose its own class."""
    return type(tensor) is Tensor or type(tensor).__base__ is NamedTensor


def set_names(op: str, tensor: Tensor, names: Names) -> Tensor:
    if names != tensor.names:
        if not can_be_named(tensor):
            raise invalid(f"{op}: a {type(tensor).__name__} cannot hold names; use rename()")
        retype(tensor, class_for(names))
    return tensor


def name_result(op: str, result: Tensor, names: object, sources: tuple[Any, ...]) -> Tensor:
    """For a factory. Its result stays a leaf, unless it is the very tensor that it was given."""
    checked = axes.fitting(op, names, result.ndim)
    if any(result is source for source in sources):
        return with_names(result, checked)
    return set_names(op, result, checked)


def run(call: Call) -> Any:
    names = RULES[call.func](call)
    if names is not None:
        axes.distinct(call.op, names)
    targets = call.targets()
    if names is not None and "out" in call.options:
        for out in targets:
            if any(out.names) and out.names != axes.padded(names, out.ndim):
                raise mismatch(f"{call.op}: the result has names {names}, but out has {out.names}")
    originals: dict[int, Tensor] = {}

    def stripped(value: Any) -> Any:
        if not isinstance(value, Tensor):
            return value
        view = unnamed(value)
        originals[id(view)] = value
        return view

    def restored(value: Any) -> Any:
        if not isinstance(value, Tensor):
            return value
        wanted = axes.padded(names or (), value.ndim)
        original = originals.get(id(value))
        if original is not None and any(original is target for target in targets):
            if original.shape != value.shape:  # an empty `out` was given new memory
                original.data = value
            return set_names(call.op, original, wanted) if can_be_named(original) else original
        if original is not None and original.names == wanted:
            return original
        return with_names(value, wanted) if any(wanted) else value

    def each(convert: Callable[[Any], Any], value: Any) -> Any:
        if isinstance(value, tuple | list) and any(isinstance(item, Tensor) for item in value):
            return type(value)([convert(item) for item in value])
        return convert(value)

    arguments = [each(stripped, value) for value in call.arguments]
    options = {key: each(stripped, value) for key, value in call.options.items()}
    result = call.func(*arguments, **options)
    if call.func is Tensor.__iter__:
        return map(restored, result)
    return result if names is None else each(restored, result)
