"""Trials in which Python code, run from inside a valid call, changes that call's operands.

A stand-in acts as the valid argument does. At its nth use, it first does some harm.
"""

import functools
import gc
import itertools

import numpy as np
from bad_calls import complaint_about, is_tensor, use
from handwritten_calls import Made
from public_calls import made

import lmmc
from lmmc import capi

from op_samples.table import mapped

MOST_USES = 40


def replace_data(make):
    return lambda x: setattr(x, "data", make(x))


HARMS = {
    "destroys": capi.tensor_destroy,
    "empties": lambda x: x.detach_().set_(),
    "enlarges": lambda x: x.resize_([size + 7 for size in x.shape or (1,)]),
    "raises the rank of": lambda x: x.resize_([1] * 16),
    "retypes": replace_data(lambda x: lmmc.ones(x.shape, dtype=lmmc.int8)),
    "moves": replace_data(lmmc.Tensor.clone),
}


class Fuse:
    """Counts the uses of a stand-in, in the one trial that is running."""

    left, harm = 0, None

    @classmethod
    def burn(cls, *_):
        cls.left -= 1
        if cls.left == 0:
            try:
                cls.harm()
            except lmmc.Error:
                pass


def burning(method):
    def wrapper(*arguments, **options):
        Fuse.burn()
        return method(*arguments, **options)

    return wrapper


def subclass_of(base, names):
    return type("StandIn", (base,), {name: burning(getattr(base, name)) for name in names.split()})


def proxy_with(names):
    """Has these methods of what it wraps, and no others."""

    def forwarded(name):
        return burning(lambda self, *given, **options: getattr(self.inner, name)(*given, **options))

    members = {name: forwarded(name) for name in names.split()}
    return type("StandIn", (), members | {"__init__": lambda self, x: setattr(self, "inner", x)})


NUMERIC = "__bool__ __eq__ __ne__ __lt__ __le__ __gt__ __ge__ __abs__ __float__ __neg__ __hash__"
SEQUENCE = "__len__ __getitem__ __iter__"
Observed = subclass_of(lmmc.Tensor, "__getattribute__ __len__ __getitem__ __bool__ __index__")
ObservedArray = subclass_of(np.ndarray, "__getattribute__")
Mortal = type("StandIn", (lmmc.Tensor,), {"__del__": Fuse.burn})
Array, Exporter = proxy_with("__array__"), proxy_with("__dlpack__ __dlpack_device__")
SEQUENCES = {"a sequence": proxy_with(SEQUENCE), "a list subclass": subclass_of(list, SEQUENCE)}

STILL_TENSORS = ("a Tensor subclass", "__del__")
STAND_INS = {
    bool: {"__bool__": proxy_with("__bool__")},
    int: {"__index__": proxy_with("__index__"), "an int subclass": subclass_of(int, NUMERIC)},
    float: {"__float__": proxy_with("__float__"), "a float subclass": subclass_of(float, NUMERIC)},
    str: {"a str subclass": subclass_of(str, "__eq__ __ne__ __hash__ __str__ __iter__")},
    list: SEQUENCES,
    tuple: SEQUENCES | {"a tuple subclass": subclass_of(tuple, SEQUENCE)},
    slice: {"__index__": lambda x: slice(x.start, STAND_INS[int]["__index__"](x.stop or 1))},
    type(abs): {"a callable": burning},
    type(burning): {"a callable": burning},
    type(lmmc.exp): {"a callable": burning},
    lmmc.Tensor: {
        "a Tensor subclass": lambda x: x.as_subclass(Observed),
        "__del__": lambda x: x.as_subclass(Mortal),
        "__array__": Array,
        "__dlpack__": Exporter,
        "an ndarray subclass": lambda x: x.numpy(force=True).view(ObservedArray),
    },
}


def lists_in(value):
    items = value.values() if type(value) is dict else value if type(value) in (list, tuple) else ()
    return [value] * isinstance(value, list) + [x for item in items for x in lists_in(item)]


def attempt(subject, given, harm, victim, nth, collects):
    """Gives whether the fuse burnt down, and a complaint or None."""
    Fuse.left, victims = 0, []

    def make(value):
        result = made(value)
        if type(value) is Made and (value.is_tensor or value.kind is Fuse):
            victims.append(getattr(result, "inner", result))
        return result

    arguments, options = mapped(make, (given.arguments, given.options))
    if harm in HARMS:
        victims = [x for x in victims if isinstance(x, lmmc.Tensor)][victim : victim + 1]
        Fuse.harm = lambda: [HARMS[harm](x) for x in victims]
    else:
        victims = lists_in((arguments, options))
        Fuse.harm = lambda: [list.clear(x) for x in victims]
    try:
        result = collecting(subject, arguments, options, nth, collects)
        use(result)
    except Exception as failure:
        if harm not in HARMS and type(failure) is IndexError:
            return True, None  # the emptied list's own
        return Fuse.left <= 0, complaint_about(subject, failure)
    return Fuse.left <= 0, None


def collecting(subject, arguments, options, nth, collects):
    """If it collects, each new container may run a finaliser, as it may up to Python 3.11."""
    hoard = [lmmc.Tensor() for _ in range(64 * collects)]  # or spare objects would serve
    usual = gc.get_threshold()
    Fuse.left = nth
    if collects:
        gc.callbacks.append(Fuse.burn)
        gc.set_threshold(1, 2**30)
    try:
        return subject(arguments, options)
    finally:
        gc.set_threshold(*usual)
        gc.callbacks.clear()
        del hoard


def at_each_use(subject, given, harm, victim, collects):
    for nth in range(1, MOST_USES + 1):
        has_burnt, complaint = attempt(subject, given, harm, victim, nth, collects)
        if complaint or not has_burnt:
            return complaint
    return None


def standing_in(convert, value):
    result = Made(lambda: convert(mapped(made, value)))
    result.kind = Fuse
    return result


def trials(subject, rng):
    for number, given in enumerate(subject.calls):
        places = subject.places(given)
        count = min(sum(is_tensor(place.value_in(given)) for place in places), 3)
        harms = [*itertools.product(HARMS, range(count)), ("clears list", 0)]
        forms = [("the collector", given)]
        for place in places:
            value = place.value_in(given)
            for name, convert in STAND_INS.get(type(made(value)), {}).items():
                if place.key != 0 or not subject.receivers or name in STILL_TENSORS:
                    changed = place.replaced(given, standing_in(convert, value))
                    forms.append((f"{place}={name}", changed))
        for (form, changed), (harm, victim) in itertools.product(forms, harms):
            if changed is given and harm not in HARMS:
                continue  # that crashes `tuple(a_list)` itself, in Python 3.11
            trial = functools.partial(at_each_use, subject, changed, harm, victim, changed is given)
            yield f"{subject.name}({form}, which {harm} {victim}) in call {number}", trial
