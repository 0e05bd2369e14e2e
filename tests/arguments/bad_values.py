"""Wrong, extreme and empty values to put in the place of an argument."""

import decimal
import functools
import math

import numpy as np
from handwritten_calls import WEIGHTS, Made

import lmmc
from lmmc import capi

HUGE_BITS = 58  # so many elements are past what any op takes on
DTYPES = "bool uint8 int8 int64 uint64 float8_e5m2 float16 bfloat16 float64 complex128".split()


class Subclass(lmmc.Tensor):
    pass


def destroyed(x):
    x = x.clone()
    capi.tensor_destroy(x)
    return x


def read_only(x):
    array = x.flatten().clone().view(lmmc.uint8).numpy()
    array.flags.writeable = False
    return lmmc.from_numpy(array).view(x.dtype).view(x.shape)


def symbolic(x):
    return lmmc.Graph().input(x.shape, x.dtype)


def with_sizes(x, changes):
    """One element, repeated. Some axes have other sizes, and a 0-d tensor has gained one."""
    shape = list(x.shape or (1,))
    for axis, size in changes.items():
        shape[axis % len(shape)] = size
    return x.new_ones(()).expand(shape)


def huge_along(axis, x):
    others = with_sizes(x, {axis: 1}).numel()
    return with_sizes(x, {axis: 2**HUGE_BITS // max(others, 1) + 1})


def huge_throughout(x):
    return x.new_ones(()).expand([2 ** -(-HUGE_BITS // max(x.ndim, 1))] * max(x.ndim, 1))


def extreme(x, end):
    limits = lmmc.finfo if x.is_floating_point() or x.is_complex() else lmmc.iinfo
    return lmmc.full_like(x, getattr(limits(x.dtype), end))


def containing_itself():
    items = []
    items.append(items)
    return items


def nested(depth):
    return functools.reduce(lambda inner, _: [inner], range(depth), 1)


# Each makes a bad tensor from a valid one.
SPOILERS = {
    "destroyed": destroyed,
    "never initialised": lambda x: lmmc.Tensor.__new__(lmmc.Tensor),
    "symbolic": symbolic,
    "read-only": read_only,
    "of a subclass": lambda x: x.clone().as_subclass(Subclass),
    "requiring grad": lambda x: x.clone().requires_grad_(),
    "recorded": lambda x: x.clone().requires_grad_().clone(),
    "an ndarray": lambda x: x.clone().numpy(),
    "expanded": lambda x: with_sizes(x, {}),
    "0-d": lambda x: x.new_ones(()),
    "one element": lambda x: x.new_ones([1] * x.ndim),
    "flattened": lambda x: x.flatten().clone(),
    "rank 15": lambda x: x.clone()[(None,) * (15 - x.ndim)],
    "rank 16": lambda x: x.clone()[(None,) * (16 - x.ndim)],
    "rank 16, trailing": lambda x: x.clone()[(..., *(None,) * (16 - x.ndim))],
    "empty throughout": lambda x: x.new_ones([0] * max(x.ndim, 1)),
    "an empty batch": lambda x: x.expand(0, *x.shape),
    "a huge batch": lambda x: huge_along(0, x[None]),
    "a huge batch of empties": lambda x: with_sizes(x[None], {0: 2**50, -1: 0}),
    "huge throughout": huge_throughout,
    "empty, then huge": lambda x: with_sizes(x, {-1: 2**50, 0: 0}),
    "huge, then empty": lambda x: with_sizes(x, {0: 2**50, -1: 0}),
    "huge, then empty, at the end": lambda x: with_sizes(x, {-2: 2**50, -1: 0}),
    "least": lambda x: extreme(x, "min"),
    "greatest": lambda x: extreme(x, "max"),
}
for axis in (0, 1, -1):
    SPOILERS[f"empty along {axis}"] = lambda x, axis=axis: with_sizes(x, {axis: 0}).clone()
    SPOILERS[f"huge along {axis}"] = functools.partial(huge_along, axis)
for value in (0, -1, 2**31, math.nan, math.inf):
    SPOILERS[f"full of {value}"] = functools.partial(lmmc.full_like, fill_value=value)
for name in DTYPES:
    SPOILERS[name] = lambda x, name=name: x.to(getattr(lmmc, name), copy=True)

NUMBERS = {
    text: eval(text, {"nan": math.nan, "inf": math.inf})
    for text in """0 1 -1 -2 16 17 -17 2**31-1 2**31 -2**31 2**32 2**62 2**63-1 2**63 -2**63
    -2**63-1 2**64 10**5000 0.0 1.5 -1.5 1e308 -1e308 5e-324 nan inf -inf 1j True""".split()
}

# No parameter that names a type may take one of these.
NONSENSE = {
    "object()": Made(object),
    "a set": Made(lambda: {object()}),
    "[object()]": Made(lambda: [object()]),
    "a list that contains itself": Made(containing_itself),
}

WRONG_TYPES = {
    "None": None,
    "...": ...,
    "''": "",
    "'nonsense'": "nonsense",
    "a null character": "a\0",
    "a lone surrogate": "\ud800",
    "b'ab'": b"ab",
    "a slice": slice(2**64, -(2**64), -(2**63)),
    "a class": str,
    "a function": Made(lambda: lambda *arguments: None),
    "a dtype": lmmc.uint16,
    "a memory format": lmmc.channels_last_3d,
    "a Decimal": decimal.Decimal("NaN"),
    "a dict": Made(lambda: {1: 2}),
    "a generator": Made(lambda: (i for i in (0, 1))),
    "()": (),
    "[]": Made(list),
    "[[]]": Made(lambda: [[]]),
    "(None, None)": (None, None),
    "(0, 0)": (0, 0),
    "16 ones": (1,) * 16,
    "17 ones": (1,) * 17,
    "(2**31, 2**31)": (2**31, 2**31),
    "(2**62, 4, 0)": (2**62, 4, 0),
    "a list 20,000 deep": Made(functools.cache(lambda: nested(20_000))),
    "range(2**62)": range(2**62),
    "range(2**64)": range(2**64),
    "an ndarray": Made(lambda: np.array([0, 1])),
    "an empty ndarray": Made(lambda: np.zeros(0)),
    "an ndarray of objects": Made(lambda: np.array([None, 1])),
    "a 0-d ndarray of text": Made(lambda: np.array("a")),
    "a huge ndarray": Made(lambda: np.broadcast_to(np.int8(1), 2**60)),
    "np.uint64(2**63)": np.uint64(2**63),
    "np.float16('nan')": np.float16("nan"),
    "a datetime64": np.datetime64(1, "s"),
    "a QuantizedTensor": WEIGHTS,
    "a destroyed tensor": Made(lambda: destroyed(lmmc.ones(()))),
    "tensor(2**62)": Made(lambda: lmmc.tensor(2**62)),
    "a vector": Made(lambda: lmmc.tensor([0, 1])),
    "an empty tensor": Made(lambda: lmmc.empty(0)),
    "a huge tensor": Made(lambda: lmmc.tensor(1).expand(2**HUGE_BITS)),
}

VALUES = NUMBERS | NONSENSE | WRONG_TYPES
