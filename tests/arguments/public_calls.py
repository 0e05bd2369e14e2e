"""Everything public that can be called, each with a few valid calls to start from."""

import dataclasses
import enum
import functools
import inspect
import itertools
import operator
import types
from collections.abc import Callable
from inspect import Parameter
from typing import Any, NamedTuple

from handwritten_calls import (
    ALWAYS_REFUSED,
    BY_ANNOTATION,
    BY_NAME,
    CALLS,
    NEED_A_GPU,
    SPECIMENS,
    Made,
    tensor,
)

import lmmc
from lmmc._tensor.dispatch.modes import AUTOCASTING, set_mode, swap_current

from op_samples.table import ROWS, Call, Maker, Values, attr, mapped
from samples import tensor_of

DTYPES = ("float32", "int64", "complex64")
MOST_CALLS = 5  # of one subject
MOST_ELEMENTS = 600  # in a tensor of a call
NOT_MADE_BY_USERS = (Exception, enum.Enum, tuple, lmmc.dtype)
PYTHONS_OWN = {"__new__", "__class_getitem__", "__init_subclass__", "__getattr__", "__dict__"}
PYTHONS_OWN |= {"__release_buffer__"}  # from 3.12, a wrapper that only releases a memoryview


class Place(NamedTuple):
    """Where a value lies in a call: at a position or keyword, and perhaps at an index in that."""

    parameter: Parameter
    key: int | str
    index: int | None = None

    def __str__(self):
        return self.parameter.name + ("" if self.index is None else f"[{self.index}]")

    def value_in(self, given):
        if isinstance(self.key, int):
            value = given.arguments[self.key]
        else:
            value = given.options.get(self.key, self.parameter.default)
        return value if self.index is None else value[self.index]

    def replaced(self, given, value):
        if self.index is not None:
            items = self._replace(index=None).value_in(given)
            value = type(items)((*items[: self.index], value, *items[self.index + 1 :]))
        if isinstance(self.key, str):
            return Call(given.arguments, given.options | {self.key: value})
        arguments = (*given.arguments[: self.key], value, *given.arguments[self.key + 1 :])
        return Call(arguments, given.options)


def made(value):
    return value.make() if type(value) is Made else value


@dataclasses.dataclass
class Subject:
    names: list[str]
    function: Callable[..., Any]
    signature: inspect.Signature
    receivers: list[Made] = dataclasses.field(default_factory=list)  # if it is a method

    @property
    def name(self):
        return self.names[0]

    def __call__(self, arguments, options):
        """Calls it, and undoes what it did to the thread and the process."""
        try:
            return self.function(*arguments, **options)
        finally:
            set_mode(0)
            swap_current(AUTOCASTING, 0)
            lmmc.set_default_device(None)
            lmmc.set_default_dtype(lmmc.float32)
            if self.name == "lmmc.set_num_threads":
                lmmc.set_num_threads(1)
            if self.name == "Graph.__enter__":
                arguments[0].__exit__()

    def run(self, given):
        return self(*mapped(made, (given.arguments, given.options)))

    def places(self, given):
        parameters = list(self.signature.parameters.values())
        rest = [each for each in parameters if each.kind is Parameter.VAR_POSITIONAL]
        positional = [each for each in parameters if each.kind < Parameter.VAR_POSITIONAL]
        positional += rest * len(given.arguments)
        places = [Place(positional[i], i) for i in range(len(given.arguments))]
        places += [
            Place(each, each.name)
            for each in parameters
            if each.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
            if each not in positional[: len(given.arguments)]
        ]
        for place in places.copy():
            if type(items := place.value_in(given)) in (list, tuple) and items:
                places += [place._replace(index=i) for i in sorted({0, len(items) - 1})]
        return [place for place in places if place.key != 0 or self.takes_any_first()]

    def takes_any_first(self):
        return all(each.is_tensor for each in self.receivers)

    def sampled_calls(self):
        short = {name.removeprefix("Tensor.").removeprefix("lmmc.") for name in self.names}
        for row in ROWS:
            if short & {row.name, f"{row.name}_"}:
                dtypes = [dtype for dtype in DTYPES if dtype in row.dtypes]
                for dtype in dtypes or row.dtypes[:1]:
                    for sample in row.calls(Maker(dtype, 0, False)):
                        yield Call(*mapped(from_sample, (sample.arguments, sample.options)))

    def guessed_calls(self):
        """From the annotations: with the required arguments, and with each of the others too."""
        parameters = list(self.signature.parameters.values())[bool(self.receivers) :]
        named = [each for each in parameters if each.kind is not Parameter.VAR_KEYWORD]
        required = [each for each in named if each.default is Parameter.empty]
        for receiver in [(each,) for each in self.receivers] or [()]:
            yield Call(receiver, {})
            for values in itertools.islice(itertools.product(*map(guesses, required)), 20):
                count = sum(each.kind is not Parameter.KEYWORD_ONLY for each in required)
                options = {p.name: v for p, v in zip(required[count:], values[count:], strict=True)}
                yield Call(receiver + values[:count], options)
                for each in named:
                    if each not in required and each.kind is not Parameter.POSITIONAL_ONLY:
                        for value in guesses(each)[:1]:
                            yield Call(receiver + values[:count], options | {each.name: value})

    def features(self, given):
        values = [(place, place.value_in(given)) for place in self.places(given)]
        return {(str(place), getattr(value, "kind", type(value))) for place, value in values}

    def succeeds(self, given):
        try:
            result = self.run(given)
        except Exception:
            return False
        status = result[0] if type(result) is tuple and result else result
        return result is not NotImplemented and not (type(status) is lmmc.capi.Status and status)

    @functools.cached_property
    def calls(self):
        """Valid ones, each chosen to give as many arguments as it can in a new form."""
        listed = [each for name in self.names for each in CALLS.get(name, ())]
        found = listed or list(self.sampled_calls()) or self.guessed_calls()
        if self.name not in ALWAYS_REFUSED and not self.name.startswith(NEED_A_GPU):
            found = filter(self.succeeds, found)
        found = [(each, self.features(each)) for each in found]
        found.sort(key=lambda pair: -worth(pair[0]))
        chosen, covered = [], set()
        while found and len(chosen) < MOST_CALLS:
            best, features = max(found, key=lambda pair: len(pair[1] - covered))
            if chosen and features <= covered:
                break
            chosen.append(best)
            covered |= features
        return chosen + self.with_out(chosen[:1])

    def with_out(self, calls):
        if "out" not in self.signature.parameters or not calls:
            return []
        result = self.run(calls[0])
        result = tuple(result) if isinstance(result, tuple) else result
        out = mapped(
            lambda x: tensor(x.new_zeros(x.shape)) if isinstance(x, lmmc.Tensor) else x, result
        )
        given = Call(calls[0].arguments, calls[0].options | {"out": out})
        return [given] * self.succeeds(given)


def worth(given):
    """Prefers tensors of several axes that are neither empty nor large."""
    values = []
    mapped(values.append, (given.arguments, given.options))
    tensors = [value.model for value in values if type(value) is Made and value.is_tensor]
    return sum(min(x.ndim, 2) if 1 < x.numel() <= MOST_ELEMENTS else -2 for x in tensors)


def from_sample(value):
    if isinstance(value, Values):
        return tensor(tensor_of(*value))
    return getattr(lmmc, value.name) if isinstance(value, attr) else value


def guesses(parameter):
    words = str(parameter.annotation).replace("builtins.", "")
    fitting = [values for word, values in BY_ANNOTATION.items() if word in words]
    return [*BY_NAME.get(parameter.name, ()), *itertools.chain(*fitting)] or [
        *itertools.chain(*BY_ANNOTATION.values())
    ]


def signature_of(function):
    try:
        return inspect.signature(function)
    except ValueError:
        return inspect.signature(
            (lambda *arguments: None) if isinstance(function, type) else lambda self, *others: None
        )


def is_ours(member):
    return str(getattr(member, "__module__", "")).partition(".")[0] == "lmmc"


def modules(name, module):
    yield name, module
    for part in dir(module):
        member = getattr(module, part)
        if isinstance(member, types.ModuleType) and member.__name__ == f"{module.__name__}.{part}":
            if not part.startswith("_"):
                yield from modules(f"{name}.{part}".removeprefix("lmmc."), member)


def members_of(cls):
    """Each method, slot and attribute that lmmc defines, as a function of an instance."""
    for owner in filter(is_ours, cls.__mro__):
        for name, member in vars(owner).items():
            if name in PYTHONS_OWN or (name.startswith("_") and not name.endswith("__")):
                continue
            if inspect.isdatadescriptor(member):
                yield name, operator.attrgetter(name), inspect.signature(lambda self: None)
                if getattr(member, "fset", None):
                    yield f"{name}=", member.fset, inspect.signature(lambda self, value: None)
            elif callable(member) and not isinstance(member, staticmethod | type):
                yield name, member, signature_of(member)


@functools.cache
def subjects():
    found = {}

    def add(name, function, signature, receivers=()):
        found.setdefault(function, Subject([], function, signature, [*receivers])).names += [name]

    for prefix, module in modules("lmmc", lmmc):
        for name in getattr(module, "__all__", dir(module)):
            member = getattr(module, name)
            if callable(member) and is_ours(member) and not name.startswith("_"):
                if not (isinstance(member, type) and issubclass(member, NOT_MADE_BY_USERS)):
                    add(f"{prefix}.{name}", member, signature_of(member))
    for prefix, receivers in SPECIMENS.items():
        for name, function, signature in members_of(type(receivers[0].make())):
            add(f"{prefix}.{name}", function, signature, receivers)
    return list(found.values())
