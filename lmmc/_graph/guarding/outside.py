"""The objects that were there before a compiled call, as far as its trace has reached them.

Code can get such an object only by reading it from an argument, a global or another such object.
Each of those reads becomes a guard, and notes what it found. So any other object is the call's own,
and the call may do as it likes with it.
"""

from __future__ import annotations

from _thread import _local
from collections import OrderedDict, defaultdict
from functools import partial
from operator import attrgetter
from types import (
    BuiltinMethodType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import TYPE_CHECKING, Any
from weakref import ref

from lmmc._graph.guarding.guards import (
    MISSING,
    Guards,
    Source,
    contents,
    fetch,
    has_ordinary_attributes,
    inherited,
    length,
)
from lmmc._graph.guarding.purity import is_trusted
from lmmc._graph.memory import storage_address
from lmmc._graph.pytree import CONTAINERS, is_same_value, is_value, native_base
from lmmc._tensor.tensor import Tensor

if TYPE_CHECKING:
    from collections.abc import Callable

MOST_GUARDS = 200_000
IMMUTABLE_TYPE = 1 << 8
# In place of a number: for a constant, and for the copy that a trace is given of a list or a dict.
CONSTANT, COPY = -1, -2
CHANGEABLE = {"__code__", "__defaults__", "__kwdefaults__"}  # of the parts below
BOUND = (BuiltinMethodType, MethodWrapperType)
PLAIN = (list, dict, OrderedDict, defaultdict)
FIELDS = (MemberDescriptorType, GetSetDescriptorType)
# What the interpreter reads of these objects when it calls them.
PARTS: dict[type, tuple[str, ...]] = {
    FunctionType: ("__code__", "__defaults__", "__kwdefaults__", "__closure__"),
    MethodType: ("__func__", "__self__"),
    MethodWrapperType: ("__self__",),
    BuiltinMethodType: ("__self__",),
    partial: ("func", "args", "keywords"),
    property: ("fget", "fset"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
}
# What a tensor has beside its signature and its elements.
TENSOR_LINKS = {"base", "grad_fn", "is_leaf", "output_nr", "owns_data", "retains_grad"}


class Unguardable(GeneratorExit):
    """Ends a trace, and says why. Few handlers catch it, and a closing generator may raise it."""


def wrapped_by(function: Any) -> Any:
    """The user's function behind `no_grad()` or `compile`, if this is such a wrapper."""
    is_wrapper = type(function) is FunctionType and is_trusted(function)
    if is_wrapper or type(function).__name__ == "CompiledFunction":
        return vars(function).get("__wrapped__")
    return None


class Outside:
    def __init__(self, guards: Guards) -> None:
        self.guards = guards
        self.known: dict[int, tuple[int, Any]] = {}  # by id, each one's number and itself
        self.reads: dict[tuple[Source, int, Any], Any] = {}
        self.arguments: dict[int, Tensor] = {}  # by the id of its stand-in
        self.storages: set[int] = set()
        self.passed: set[int] = set()  # the ids of the other arguments
        self.captures_argument = False
        self.compares_tensors = False  # by identity, as `is` and a set do

    def __contains__(self, value: object) -> bool:
        return id(value) in self.known

    def add_arguments(
        self, tensors: list[Tensor], stand_ins: list[Tensor], objects: list[Any]
    ) -> None:
        for number, (tensor, stand_in) in enumerate(zip(tensors, stand_ins, strict=True)):
            self.known[id(tensor)], self.known[id(stand_in)] = (number, tensor), (number, stand_in)
            self.arguments[id(stand_in)] = tensor
            if attributes := getattr(tensor, "__dict__", None):
                vars(stand_in).update(attributes)
            self.add_class(type(tensor))
        for number, value in enumerate(objects, len(tensors)):
            self.passed.add(id(value))
            self.guard(Source.EARLIER, (number, value), None, value)

    def add_copies(self, value: Any) -> None:
        """The lists and dicts among the arguments. The cache's key tells all that they hold."""
        if value not in self and isinstance(value, tuple | list | dict):
            if not isinstance(value, tuple):
                self.known[id(value)] = COPY, value
            for item in contents(value):
                self.add_copies(item)

    def add_constant(self, value: Any) -> None:
        if value not in self:
            self.known[id(value)] = CONSTANT, value
            self.reach(value)

    def add_weakly(self, value: Any) -> None:
        """For an object that came by a way that no guard can follow."""
        if value not in self:
            self.add_result(ref(value))

    def add_result(self, lookup: Callable[[], Any]) -> None:
        self.guard(
            Source.RESULT, (CONSTANT, MISSING), lookup, fetch(Source.RESULT, MISSING, lookup)
        )

    def add_class(self, kind: type) -> None:
        if not kind.__flags__ & IMMUTABLE_TYPE and not is_trusted(kind):
            self.add_constant(kind)

    def guard(self, source: Source, owner: tuple[int, Any], key: Any, value: Any) -> None:
        if len(self.guards) == MOST_GUARDS:
            raise Unguardable(f"it reads more than {MOST_GUARDS:,} things from Python's state")
        earlier = self.known[id(value)][0] if value in self else None
        number = self.guards.add(source, owner, key, value, earlier)
        if earlier is None and value is not MISSING and not is_value(value):
            self.known[id(value)] = number, value
            self.reach(value)
        elif isinstance(value, Tensor) and any(value is t for t in self.arguments.values()):
            self.guards.add(Source.EARLIER, self.known[id(value)], None, value, None)
            self.reach(value)
            self.captures_argument = True

    def read(self, source: Source, owner: Any, key: Any) -> Any:
        """Guards a read from an outside object, once, and gives what it found."""
        read = source, id(owner), (type(key), key)
        if read not in self.reads:
            self.reads[read] = value = fetch(source, self.arguments.get(id(owner), owner), key)
            self.guard(source, self.known[id(owner)], key, value)
        return self.reads[read]

    def has_read(self, source: Source, owner: Any, key: Any, value: Any) -> bool:
        """Whether a guard finds this tensor there. `w += 1` stores it again, to no effect."""
        found = self.reads.get((source, id(owner), (type(key), key)))
        return isinstance(value, Tensor) and found is value

    def has_attribute(self, owner: Any, name: str, value: Any) -> bool:
        """As `has_read`, for an attribute that is stored with no code of its own."""
        found = self.class_attribute(type(owner), name)
        if hasattr(type(found), "__set__"):
            is_slot = type(found) is MemberDescriptorType
            return is_slot and self.has_read(Source.FIELD, owner, found, value)
        namespace = self.reads.get((Source.NAMESPACE, id(owner), (type(None), None)))
        return self.has_read(Source.ITEM, namespace, name, value)

    def has_item(self, container: Any, key: Any, value: Any) -> bool:
        """As `has_read`, for an item of a list or a dict."""
        if not isinstance(value, Tensor) or not is_value(key) or type(container) not in PLAIN:
            return False
        self.item(container, key)
        source = Source.POSITION if type(container) is list else Source.ITEM
        return fetch(source, container, key) is value

    def read_fixed(self, source: Source, owner: Any, key: Any) -> Any:
        """For a part that cannot be replaced, so that a constant's needs no guard."""
        value = fetch(source, owner, key)
        if self.known[id(owner)][0] != CONSTANT or isinstance(value, Tensor):
            return self.read(source, owner, key)
        if not is_value(value):
            self.add_constant(value)
        return value

    def reach(self, value: Any) -> None:
        """Guards what the interpreter may read of a new object with no instruction to show it."""
        base = native_base(type(value))
        self.add_class(type(value))
        if isinstance(value, type):
            self.read_special_methods(value)
        elif isinstance(value, Tensor):
            self.storages.add(storage_address(value))
            if is_trusted(type(value)):  # such as a sparse one, whose parts may be replaced
                for name in getattr(value, "__slots__", ()):
                    self.attribute(value, name)
        elif isinstance(value, tuple):
            for position in range(length(value)):
                self.read_fixed(Source.POSITION, value, position)
        elif isinstance(value, frozenset):
            self.items(value)
        elif wrapped_by(value) is not None:
            self.read(Source.ITEM, self.read(Source.NAMESPACE, value, None), "__wrapped__")
        elif base in PARTS and not (base is FunctionType and is_trusted(value)):
            for name in PARTS[base]:
                read = self.read if name in CHANGEABLE else self.read_fixed
                part = read(Source.FIELD, value, inherited(base, name))
                if name in ("__kwdefaults__", "keywords"):
                    self.items(part)
        elif base is object and is_trusted(type(value)):  # such as a QuantizedTensor
            for name in getattr(value, "__slots__", ()):
                if isinstance(getattr(value, name, None), Tensor):
                    self.attribute(value, name)

    def read_special_methods(self, kind: type) -> None:
        """And all the methods of a subclass of one of ours, since our code calls them unseen."""
        bases = [base for base in kind.__mro__ if not base.__flags__ & IMMUTABLE_TYPE]
        theirs = [base for base in bases if not is_trusted(base)]
        for base in theirs:
            for name, method in list(vars(base).items()):
                if name.startswith("__") or len(theirs) < len(bases):
                    is_method = callable(method) or isinstance(method, classmethod)
                    if is_method and name != "__del__":
                        self.read(Source.INHERITED, kind, name)
                        if isinstance(method, BOUND):  # as in `__len__ = rows.__len__`
                            self.items(method.__self__)

    def class_attribute(self, kind: type, name: str) -> Any:
        if kind.__flags__ & IMMUTABLE_TYPE:
            return inherited(kind, name)
        self.add_constant(kind)
        return self.read(Source.INHERITED, kind, name)

    def attribute(self, owner: Any, name: str) -> None:
        """Guards what `owner.name` reads. Any Python code that it runs is watched in its turn."""
        if type(owner) is super:
            order, after = attrgetter("__self_class__.__mro__", "__thisclass__")(owner)
            for base in order[order.index(after) + 1 :]:
                self.class_attribute(base, name)
            return
        if name == "__dict__" and isinstance(owner, Tensor):
            raise Unguardable("it reads a tensor's __dict__")
        found = self.class_attribute(type(owner), name)
        if isinstance(owner, type):
            self.class_attribute(owner, name)
        if owner not in self or self.known[id(owner)][0] == COPY:
            return
        base = native_base(type(owner))
        if isinstance(owner, Tensor) and name in TENSOR_LINKS:
            self.read_shared(owner, Source.RESULT, attrgetter(name), name)
        elif isinstance(found, FIELDS) and (base is not Tensor or not hasattr(Tensor, name)):
            self.read_shared(owner, Source.FIELD, found, name)
        elif hasattr(type(found), "__set__") or isinstance(owner, type):
            return
        elif base is ModuleType:
            if is_trusted_module(owner):
                getattr(owner, name, None)  # which may import it, and then store it
            namespace = self.read_fixed(Source.NAMESPACE, owner, None)
            if self.read(Source.ITEM, namespace, name) is MISSING:
                self.read(Source.ITEM, namespace, "__getattr__")
        elif base is _local:
            self.read(Source.ITEM, self.read(Source.RESULT, owner, vars), name)
        elif not has_ordinary_attributes(base):
            if not hasattr(type(found), "__get__"):
                if base is not MethodType:
                    raise Unguardable(f"it reads an attribute of {described(owner)}")
                self.attribute(owner.__func__, name)
        elif type(owner).__dictoffset__:
            self.read(Source.ITEM, self.read(Source.NAMESPACE, owner, None), name)

    def read_shared(self, owner: Any, source: Source, key: Any, name: str) -> None:
        """A native attribute. It must be stored, or else be made of values or of items."""
        first, second = fetch(source, owner, key), fetch(source, owner, key)
        if first is not second and not is_value(first) and not isinstance(first, CONTAINERS):
            raise Unguardable(f"it reads `{name}` of {described(owner)}")
        value = self.read(source, owner, key)
        if first is not second:
            self.items(value)  # the function will get yet another container of them
        if id(owner) in self.arguments and not is_same_value(first, value):
            raise Unguardable(f"it reads `{name}` of a tensor argument")

    def is_guarded_container(self, value: Any) -> bool:
        return isinstance(value, CONTAINERS) and self.known.get(id(value), (COPY,))[0] != COPY

    def items(self, container: Any) -> None:
        """Guards which items it has, but not what is inside them."""
        if self.is_guarded_container(container) and not isinstance(container, tuple):
            self.read(Source.RESULT, container, contents)

    def length(self, container: Any) -> None:
        if self.is_guarded_container(container):
            self.read(Source.RESULT, container, length)

    def item(self, container: Any, key: Any) -> None:
        if not self.is_guarded_container(container):
            return
        if type(container) is list and type(key) is int:
            self.read(Source.POSITION, container, key)
        elif type(container) in (dict, OrderedDict, defaultdict) and is_value(key):
            self.read(Source.ITEM, container, key)
        else:
            self.items(container)

    def owns_memory(self, tensor: Tensor) -> bool:
        return storage_address(tensor) in self.storages or tensor.base in self

    def check_results(self, result: Any) -> None:
        """A run builds its results anew."""
        if isinstance(result, tuple | list | dict):
            if result in self and not isinstance(result, tuple):
                raise Unguardable(f"it returns {described(result)} that it did not make")
            for item in contents(result):
                self.check_results(item)


def is_trusted_module(module: ModuleType) -> bool:
    return str(vars(module).get("__name__")).partition(".")[0] in ("lmmc", "numpy")


def described(value: object) -> str:
    name = type(value).__name__
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
