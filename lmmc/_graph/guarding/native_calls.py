"""What a trace allows of calls, and of the objects that it hands to code that it cannot watch."""

from __future__ import annotations

from _string import formatter_parser  # type: ignore[import-not-found]
from contextvars import ContextVar
from functools import cache, partial
from operator import attrgetter
from types import (
    CodeType,
    FunctionType,
    GenericAlias,
    MethodType,
    ModuleType,
    SimpleNamespace,
    UnionType,
    WrapperDescriptorType,
)
from typing import Any
from weakref import ref

from lmmc._graph.guarding import purity
from lmmc._graph.guarding.guards import MISSING, Source, contents, inherited
from lmmc._graph.guarding.outside import BOUND, FIELDS, Outside, Unguardable, described, wrapped_by
from lmmc._graph.guarding.purity import home_of, is_pure, is_trusted
from lmmc._graph.pytree import CONTAINERS, is_compared_by_value, is_value, native_base
from lmmc._ops._framework.entry import Entry
from lmmc._tensor.tensor import Tensor

MEMOISED = type(cache(len))
MOST_ARRAY_BYTES = 1 << 16  # of an array whose elements each call compares
# Native code can learn nothing of these that changes, except by calling Python code.
INERT = (object, Tensor, int, float, complex, str, bytes, ModuleType, CodeType, GenericAlias)
INERT += (UnionType, property, staticmethod, classmethod, *FIELDS)  # type: ignore[assignment]
INERT_NAMES = set(
    """AxisConcatenator IndexExpression Pattern ReferenceType Struct TypeVar Union dtype finfo iinfo
    memory_format""".split()
)


def layout_of(array: Any) -> tuple[Any, ...]:
    return array.__array_interface__["data"], array.shape, array.strides, array.dtype.str


def state_of(array: Any) -> tuple[Any, ...]:
    return layout_of(array), array.flags.writeable, array.tobytes()


def is_small_array(value: Any) -> bool:
    is_array = type(value).__name__ == "ndarray" and home_of(type(value)) == "numpy"
    return is_array and value.nbytes <= MOST_ARRAY_BYTES and not value.dtype.hasobject


class Calls:
    def __init__(self, outside: Outside) -> None:
        self.outside = outside
        self.made: set[CodeType] = set()  # of the functions that the call defines
        self.exposed: set[int] = set()
        self.reads_array = False

    def expose(self, *values: Any) -> None:
        """Native code gets these. It may read all that they hold, and call what is callable."""
        waiting = list(values)
        seen: set[int] = set()
        while waiting:
            value = waiting.pop()
            if isinstance(value, Tensor) or id(value) in seen or id(value) in self.exposed:
                continue
            (self.exposed if value in self.outside else seen).add(id(value))
            if isinstance(value, CONTAINERS):
                self.outside.items(value)
                waiting += contents(value)
                if getattr(value, "default_factory", None) and value in self.outside:
                    raise Unguardable("it hands on a defaultdict, to which a read may add")
            elif isinstance(value, slice) and value not in self.outside:
                waiting += value.start, value.stop, value.step
            elif isinstance(value, SimpleNamespace):
                self.outside.attribute(value, "__dict__")
                waiting.append(vars(value))
            elif not is_value(value):
                self.expose_object(value)

    def is_kept(self, value: Any) -> bool:
        """Whether it is state, and no argument. A graph may hold such an array's memory."""
        return value in self.outside and id(value) not in self.outside.passed

    def pass_to_lmmc(self, *values: Any) -> None:
        """An op copies an array or captures it, and does not write it behind the trace's back."""
        for value in values:
            if self.is_kept(value) and is_small_array(value):
                self.outside.read(Source.RESULT, value, state_of)
                self.reads_array = True
            else:
                self.expose(value)

    def attribute(self, owner: Any, name: str) -> None:
        self.outside.attribute(owner, name)
        kind = type(owner)
        if isinstance(found := inherited(kind, name), property):
            self.call_getter(found.fget, owner)
        elif found is MISSING:
            self.call_getter(inherited(kind, "__getattr__"), owner, name)

    def call_getter(self, getter: Any, owner: Any, *key: Any) -> None:
        """One that is not Python code cannot be watched, as in `__getattr__ = dict.get`."""
        if getter is not MISSING and callable(getter) and type(getter) is not FunctionType:
            if not is_trusted(getter):
                self.call(getter, [owner, *key], {})

    def expose_object(self, value: Any) -> None:
        base = native_base(type(value))
        if callable(value) and base is not object and base is not ref:
            self.call(value, None, {})
        elif value not in self.outside:
            self.outside.add_class(type(value))
        elif base is slice:
            self.expose(value.start, value.stop, value.step)
        elif base not in INERT or home_of(type(value)).startswith("numpy"):
            if not INERT_NAMES & {kind.__name__ for kind in type(value).__mro__}:
                raise Unguardable(f"it uses {described(value)} that it did not make")

    def check_writable(self, target: Any) -> None:
        if target in self.outside:
            raise Unguardable(f"it changes {described(target)} that it did not make")

    def call(self, callee: Any, arguments: list[Any] | None, options: dict[str, Any]) -> bool:
        """Whether it starts Python code that will be watched.

        The arguments are None if native code will choose them, as for `map(callee, items)`.
        """
        kind = type(callee)
        if (wrapped := wrapped_by(callee)) is not None:
            return self.call(wrapped, arguments, options)
        if kind is FunctionType and not is_trusted(callee):
            if callee.__code__ not in self.made:
                self.outside.add_weakly(callee)
            return True
        if kind is MethodType:
            return self.call_with(callee.__func__, [callee.__self__], arguments, options)
        if kind is staticmethod:
            return self.call(callee.__func__, arguments, options)
        if isinstance(callee, partial):
            return self.call_with(callee.func, callee.args, arguments, callee.keywords | options)
        if isinstance(callee, BOUND) and not isinstance(callee.__self__, ModuleType | None):
            receiver, name = callee.__self__, callee.__name__
            owner = receiver if isinstance(receiver, type) else type(receiver)
            return self.call_native(native_base(owner), name, [receiver], arguments, options)
        self.outside.add_class(kind)
        method = inherited(kind, "__call__")
        if not isinstance(method, WrapperDescriptorType) and method is not MISSING:
            return self.call_with(method, [callee], arguments, options)
        if isinstance(callee, type):
            return self.construct(callee, arguments, options)
        if kind is MEMOISED or kind is ref:
            return self.recall(callee, arguments, options)
        if kind is Entry:
            callee.__wrapped__  # noqa: B018 - imports its module now, which is quicker unwatched
        name = getattr(callee, "__name__", kind.__name__)
        return self.call_native(callee, name, [], arguments, options)

    def call_with(
        self, callee: Any, first: Any, arguments: list[Any] | None, options: dict[str, Any]
    ) -> bool:
        if arguments is not None:
            return self.call(callee, [*first, *arguments], options)
        is_watched = self.call(callee, None, options)
        if not is_watched:
            self.expose(*first)
        return is_watched

    def construct(self, kind: type, arguments: list[Any] | None, options: dict[str, Any]) -> bool:
        self.outside.add_class(kind)
        base = native_base(kind)
        if inherited(kind, "__del__") is not MISSING and arguments is not None:
            raise Unguardable(f"it makes a {kind.__name__}, which has a finaliser")
        maker = kind if is_trusted(kind) else base
        is_plain_reference = kind is ref and len(arguments or ()) == 1  # with no callback
        if maker is not object and not is_plain_reference:
            self.call_native(maker, maker.__name__, [], arguments, options)
        return False

    def recall(self, callee: Any, arguments: list[Any] | None, options: dict[str, Any]) -> bool:
        """A lookup, such as in an `lru_cache`. It is made now, and the guards make it again."""
        if arguments is None or any(isinstance(x, Tensor) for x in (*arguments, *options.values())):
            raise Unguardable("it calls a memoised function with tensors, or through native code")
        self.expose(*arguments, *options.values())
        self.outside.add_result(partial(callee, *arguments, **options))
        return True

    def call_native(
        self,
        definition: Any,
        name: str,
        first: list[Any],
        arguments: list[Any] | None,
        options: dict[str, Any],
    ) -> bool:
        home, given = home_of(definition), [*first, *(arguments or ())]
        if name == "get" and given and type(given[0]) is ContextVar:
            return self.recall(ContextVar.get, given, options)
        if name == "__call__" and given and isinstance(given[0], type):  # from a metaclass's own
            return self.construct(given[0], given[1:], options)
        if not is_pure(home, name) and not self.draws_from_own_seed(home, name, given):
            raise Unguardable(f"it calls {home.lstrip('_')}.{name}".replace("builtins.", ""))
        if is_trusted(definition):
            self.call_trusted(home, name, given, options)
        elif name in purity.REFLECTIVE:
            return self.reflect(definition, name, given if arguments is not None else [])
        elif name == "type" and len(given) > 1:
            raise Unguardable("it defines a class")
        elif name not in purity.INCURIOUS:
            self.call_builtin(name if home != "_operator" or name != "add" else "", given, options)
        return False

    def draws_from_own_seed(self, home: str, name: str, given: list[Any]) -> bool:
        """A NumPy generator that the call makes from a number gives the same in each call."""
        if not home.startswith("numpy.random") or not given or name == "seed":
            return False
        if name in ("default_rng", "RandomState"):
            return type(given[0]) is int
        return home_of(type(given[0])).startswith("numpy.random") and given[0] not in self.outside

    def call_trusted(self, home: str, name: str, given: list[Any], options: dict[str, Any]) -> None:
        if name in purity.TENSOR_MUTATORS:
            self.check_mutation(name, given)
        if name == "lstsq" and options.get("driver") in ("gelsd", "gelss"):
            raise Unguardable("the shape of lstsq's residuals depends on the data")
        outs = options.get("out")
        for out in outs if isinstance(outs, tuple | list) else (outs,):
            if isinstance(out, Tensor) and out in self.outside and out.numel() == 0:
                raise Unguardable("it gives a shape to an empty `out` that it did not make")
        if name == "from_numpy" and given and self.is_kept(given[0]):
            self.outside.read(Source.RESULT, given[0], layout_of)  # the tensor shares its elements
        elif home.startswith("lmmc"):
            self.pass_to_lmmc(*given, *options.values())
        else:
            self.expose(*given, *options.values())

    def call_builtin(self, name: str, given: list[Any], options: dict[str, Any]) -> None:
        target = given[0] if given else None
        if name in purity.MUTATORS and not (isinstance(target, Tensor) and "attr" not in name):
            self.check_mutation(name, given)
        if name in ("format", "format_map") and isinstance(target, str):
            if any("." in (field or "") for _, field, _, _ in formatter_parser(target)):
                raise Unguardable("it formats a string that names attributes")
        if name in ("is_", "is_not"):
            self.outside.compares_tensors = True
        is_lookup = name == "get" or (
            name == "__getitem__" and not hasattr(type(target), "__missing__")
        )
        if name == "len":
            self.measure(target)
        elif is_lookup and len(given) > 1 and isinstance(target, dict):
            self.expose(given[1])
            self.outside.item(target, given[1])
        elif name in purity.SHALLOW_METHODS and isinstance(target, CONTAINERS):
            self.outside.items(target)
            self.expose(*given[1:], *options.values())
        elif name not in ("setattr", "__setattr__"):
            self.expose(*given[name in ("__new__", "__init__") :], *options.values())

    def check_mutation(self, name: str, given: list[Any]) -> None:
        if not given:
            raise Unguardable(f"it hands {name} to native code")
        if name.strip("_") in ("setattr", "delattr"):
            self.check_attribute_write(*given[:3])
        else:
            self.check_writable(given[0])

    def check_attribute_write(self, target: Any, name: str, value: Any = MISSING) -> None:
        if self.outside.has_attribute(target, name, value):
            return
        if target in self.outside or isinstance(target, type | ModuleType):
            raise Unguardable(f"it sets `{name}` of {described(target)} that it did not make")
        if isinstance(target, Tensor):
            raise Unguardable(f"it sets `{name}` of a tensor")
        self.outside.class_attribute(type(target), name)

    def measure(self, value: Any) -> None:
        """For its length or its truth."""
        if isinstance(value, CONTAINERS):
            self.outside.length(value)
        elif not callable(value):
            self.pass_to_lmmc(value)

    def reflect(self, callee: Any, name: str, given: list[Any]) -> bool:
        if not given:
            raise Unguardable(f"it uses {name} on objects that a trace cannot see")
        target = given[0]
        if name in ("getattr", "hasattr", "__getattribute__"):
            self.attribute(target, given[1])
            return True
        if name == "vars":
            self.outside.attribute(target, "__dict__")
        elif name in ("id", "hash"):
            if id(target) in self.outside.arguments or (
                name == "id" and target in self.outside and is_compared_by_value(target)
            ):
                raise Unguardable(f"it takes the {name} of {described(target)}")
        elif isinstance(callee, attrgetter):
            for path in callee.__reduce__()[1]:
                if "." in path:
                    raise Unguardable("it uses attrgetter with a dotted name")
                self.attribute(target, path)
        elif name != "attrgetter" and (name == "methodcaller" or target in self.outside):
            raise Unguardable(f"it uses {name} on {described(target)} that it did not make")
        return False
