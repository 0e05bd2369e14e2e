"""Trials of objects that were made in some other way than the intended one.

Any exception will do here. Only a crash or a hang fails.
"""

import contextlib
import copy
import functools
import gc
import itertools
import pickle
from typing import NamedTuple

from handwritten_calls import MATRIX, SPECIMENS, leaf
from public_calls import is_ours, members_of

import lmmc
from lmmc._tensor.dispatch.modes import set_mode


class Class(NamedTuple):
    name: str
    cls: type
    specimens: list


def subclass_of(cls):
    return type("Subclass", (cls,), {"__init__": lambda *_: None})


def initialised_again(instance, *arguments):
    with contextlib.suppress(Exception):
        instance.__init__(*arguments)
    return instance


def related(cls):
    """The classes that a user can reach from this one."""
    found = [base for base in cls.__mro__ if is_ours(base)]
    for base in found:
        found += [each for each in base.__subclasses__() if is_ours(each) and each not in found]
    return found


def subjects():
    makers = [each.make for specimens in SPECIMENS.values() for each in specimens]
    makers.append(
        lambda: type(lmmc.add)("add", "lmmc", "lmmc")
    )  # not the op, which would be spoilt
    found = {}
    for make in makers:
        for cls in related(kind := type(make())):
            name = f"{cls.__module__}.{cls.__name__}"
            found.setdefault(cls, Class(name, cls, [])).specimens.extend([make] * (cls is kind))
    set_mode(0)
    return list(found.values())


def argument_lists():
    values = {"None": lambda: None, "1": lambda: 1, "'a'": lambda: "a", "x": MATRIX.make}
    for count in range(4):
        for name, make in values.items() if count else [("", None)]:
            yield ", ".join([name] * count), lambda make=make, n=count: [make() for _ in range(n)]


def ways_to_make(subject):
    cls = subject.cls
    for text, arguments in argument_lists():
        yield f"__new__({text})", lambda given=arguments: cls.__new__(cls, *given())
        yield f"called with ({text})", lambda given=arguments: cls(*given())
        yield f"a subclass({text})", lambda given=arguments: subclass_of(cls)(*given())
        for make in subject.specimens[-1:]:
            yield (
                f"__init__({text})",
                lambda m=make, given=arguments: initialised_again(m(), *given()),
            )
    yield "object.__new__", lambda: object.__new__(cls)
    for make in subject.specimens:
        yield "copy", lambda make=make: copy.copy(make())
        yield "deepcopy", lambda make=make: copy.deepcopy(make())
        for protocol in (0, 2, 5):
            yield (
                f"pickle {protocol}",
                lambda m=make, p=protocol: pickle.loads(pickle.dumps(m(), p)),
            )


def uses_of(cls):
    yield from {f.__name__: f for f in (repr, list, memoryview, copy.copy, pickle.dumps)}.items()
    yield "as data", lmmc.tensor
    yield "as a source", lambda instance: lmmc.ones(2).set_(instance)
    yield "as weights", lambda instance: lmmc.nn.functional.linear(leaf(), instance)
    yield "as a generator", lambda instance: lmmc.rand(2, generator=instance)
    for (name, member, _), (text, arguments) in itertools.product(
        members_of(cls), argument_lists()
    ):
        yield f"{name}({text})", lambda x, f=member, given=arguments: f(x, *given())


def attempt(make, use):
    with contextlib.suppress(Exception):
        instance = make()
        use(instance)
        repr(instance)
        if isinstance(instance, lmmc.Graph):
            instance.__exit__()
    set_mode(0)
    gc.collect(0)


def can_make(make):
    try:
        make()
    except Exception:
        return False
    finally:
        set_mode(0)
    return True


def trials(subject, rng):
    uses = list(uses_of(subject.cls))
    for name, use in uses:
        yield (
            f"{subject.name}, with a float as self: {name}",
            functools.partial(attempt, float, use),
        )
    for way, make in ways_to_make(subject):
        yield f"{subject.name}, by {way}", functools.partial(attempt, make, id)
        if (subject.cls is not lmmc.Tensor or "," not in way) and can_make(make):
            for name, use in uses:
                yield f"{subject.name}, by {way}: {name}", functools.partial(attempt, make, use)
