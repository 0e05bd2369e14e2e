"""`t[index]` and `t[index] = value`, against NumPy with the differences in docs/indexing.md.

An input is the expression `(t := array(...), index)`, with a value after them for an assignment.
"""

import contextlib
import operator
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import lmmc
from fuzzing.inputs import (
    INTEGERS,
    JUNK,
    MAX_RANK,
    NAMES,
    NUMPY_DTYPES,
    Position,
    array_text,
    draw_shape,
    near,
    rarely,
)

SUFFIX = ".txt"
# An older NumPy only warns of an index that is out of bounds, if the result is empty.
REFUSALS = (IndexError, ValueError, TypeError, OverflowError, DeprecationWarning)
# lmmc refuses what PyTorch and NumPy read differently: uint8 like a mask, and a bare nested list.
POSITION_DTYPES = [dtype for dtype in INTEGERS if dtype != "uint8"]


def draw_position(rng: Random, size: int) -> int:
    return near(rng, size) if rarely(rng, 0.02) or not size else rng.randrange(-size, size)


def as_some_integer(rng: Random, number: int) -> str:
    forms = ["{}"] * 8 + ["Position({})"]
    if 0 <= number < 128:
        dtype = rng.choice(POSITION_DTYPES)
        forms += [f"np.{dtype}({{}})", f"tensor(np.array({{}}, {dtype!r}))"]
    return rng.choice(forms).format(number)


def as_some_array(rng: Random, text: str) -> str:
    return rng.choice(["{}", "tensor({})", "tensor({})", "{}.tolist()"]).format(text)


def draw_slice(rng: Random, size: int) -> str:
    numbers = rng.randint(-size - 2, size + 2), rng.randint(-size - 2, size + 2)
    parts = [
        "None" if rarely(rng, 0.5) else as_some_integer(rng, near(rng, n) if rarely(rng) else n)
        for n in (*numbers, rng.choice([1, 2, 3, -1, -2]))
    ]
    if rarely(rng, 0.01):
        parts[rng.randrange(3)] = rng.choice(JUNK)
    return f"slice({', '.join(parts)})"


def shape_like(rng: Random, shape: Sequence[int]) -> list[int]:
    """One that broadcasts to `shape`, but for rare mistakes."""
    kept = shape[rng.randint(0, len(shape)) :] if rarely(rng, 0.4) else shape
    return [rng.choices([size, 1, size + 1, 0], [150, 45, 2, 1])[0] for size in kept]


def draw_positions(rng: Random, size: int, common: Sequence[int]) -> str:
    dtype = rng.choice(["int64", *POSITION_DTYPES])
    values = [draw_position(rng, size) for _ in range(rng.randint(1, 7))]
    if dtype.startswith("u") and not rarely(rng):
        values = [value + size * (value < 0) for value in values]
    if rarely(rng, 0.1):
        items = f"[{', '.join(as_some_integer(rng, value) for value in values)}]"
        return rng.choice([items, f"tuple({items})", f"range({rng.randint(0, size + 1)})"])
    return as_some_array(rng, array_text(rng, values, dtype, shape_like(rng, common)))


def draw_mask(rng: Random, sizes: Sequence[int]) -> str:
    shape = [rng.choices([size, 0, size + 1], [50, 1, 1])[0] for size in sizes]
    values = rng.choices([0, 1, 2, 255], [8, 8, 1, 1], k=rng.randint(1, 9))
    return as_some_array(rng, array_text(rng, values, "bool", shape))


def draw_index(rng: Random, shape: Sequence[int]) -> str:
    common = draw_shape(rng, [70])[:3] if rarely(rng, 0.995) else (1100,)  # more than a block
    sizes, items = [*shape, *[2] * rarely(rng, 0.03)], []
    pick_weight = rng.choice([0, 2, 6])
    weights = [5, 6, 2, 1, 0.1, pick_weight, pick_weight / 3, pick_weight / 6]
    kinds = ["int", "slice", "new", "rest", "junk", "positions", "mask", "bool"]
    while not rarely(rng, 0.1 if sizes else 0.8):
        kind = rng.choices(kinds, weights)[0]
        if kind == "new":
            items += ["None"] * (rng.randint(2, MAX_RANK + 1) if rarely(rng) else 1)
        elif kind == "bool":
            form = rng.choice(["{}", "np.bool_({})", "tensor(np.array({}))"])
            items.append(form.format(rarely(rng, 0.8)))
        elif kind == "junk":
            items.append(rng.choice(JUNK))
        elif kind == "rest" and ("..." not in items or rarely(rng)):
            items.append("...")
            del sizes[: rng.randint(0, len(sizes))]
        elif kind == "mask" and sizes:
            items.append(draw_mask(rng, sizes[: (width := rng.randint(1, 3))]))
            del sizes[:width]
        elif kind == "positions" and sizes:
            items.append(draw_positions(rng, sizes.pop(0), common))
        elif kind == "int" and sizes:
            items.append(as_some_integer(rng, draw_position(rng, sizes.pop(0))))
        elif sizes:
            items.append(draw_slice(rng, sizes.pop(0)))
    may_be_bare = len(items) == 1 and not (items[0].startswith("[") or "tolist" in items[0])
    return items[0] if may_be_bare and rarely(rng, 0.7) else tuple_text(items)


def tuple_text(items: Sequence[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def draw_value(rng: Random, source: str, index: str, dtype: str) -> str:
    shape: Sequence[int] = ()
    with contextlib.suppress(*REFUSALS):
        shape = picked(*for_numpy(f"{source}, {index}")).shape
        if shape and rarely(rng, 0.2):  # of the target's own memory
            return rng.choice([f"picked(t, {index})[::-1]", "tensor(t.T)"])
    if rarely(rng, 0.3):
        return rng.choice(["7", "True", "2.9", "np.int8(3)", str(near(rng, 100))])
    sizes = [1] * rng.choice([0, 0, 0, 1, 2]) + shape_like(rng, shape)
    kind = rng.choice([dtype, "int8", "float32"])
    values = [rng.randrange(2 if kind == "bool" else 100) for _ in range(11)]
    return as_some_array(rng, array_text(rng, values, kind, sizes[-MAX_RANK:]))


def draw(rng: Random) -> bytes:
    shape, dtype, assigns = (
        draw_shape(rng, [17, 130, 1100]),
        rng.choice(NUMPY_DTYPES),
        rarely(rng, 0.4),
    )
    values = range(2 if dtype == "bool" else 127)
    source = array_text(rng, values, dtype, shape, overlaps=not assigns)
    index = draw_index(rng, shape)
    value = [draw_value(rng, source, index, dtype)] if assigns else []
    return tuple_text([f"t := {source}", index, *value]).encode()


def resolved(item: Any) -> Any:
    """An item as an int, a bool, an array with axes, or as it is if it is None, ... or a slice."""
    if item is None or item is ... or isinstance(item, slice | int):
        return item
    if isinstance(item, Position):
        return operator.index(item)
    array = np.asarray(item)
    if array.size == 0 and isinstance(item, list | tuple | range):
        array = array.astype(int)
    if array.dtype.kind not in "biu":
        raise IndexError
    if array.dtype == np.uint64:  # NumPy would wrap a huge position around
        array = np.minimum(array, np.uint64(2**63 - 1))
    return array if array.ndim else array.item()


def width_of(item: Any) -> int:
    if isinstance(item, np.ndarray) and item.dtype == bool:
        return item.ndim
    return 0 if item is None or item is ... or isinstance(item, bool) else 1


def in_two_steps(array: Any, index: Any) -> tuple[Any, tuple[Any, ...]]:
    """The view that the basic items give, and what the others pick from it."""
    items = [resolved(item) for item in (index if isinstance(index, tuple) else [index])]
    basic: list[Any] = []
    picks: list[Any] = []
    for item in items:
        if isinstance(item, bool):
            basic.append(None)
            picks.append(np.array([item]))
        elif isinstance(item, np.ndarray):
            basic += [slice(None)] * width_of(item)
            picks.append(item)
        else:
            basic.append(item)
            kept = array.ndim - sum(map(width_of, items)) if item is ... else type(item) is not int
            picks += [slice(None)] * kept
    view = array[tuple(basic) if any(item is ... for item in basic) else (*basic, ...)]
    if max(view.ndim, view[(*picks, ...)].ndim) > MAX_RANK:
        raise IndexError
    return view, (*picks, ...)


def picked(array: Any, index: Any) -> Any:
    view, picks = in_two_steps(array, index)
    return view[picks]


def for_numpy(text: str) -> Any:
    return eval(text, NAMES | {"tensor": np.asarray, "picked": picked})


def for_lmmc(text: str) -> Any:
    return eval(text, NAMES | {"picked": lambda array, index: lmmc.from_numpy(array)[index]})


def assign(view: Any, picks: tuple[Any, ...], value: Any) -> None:
    if type(value) is int and view.dtype.kind in "iu":
        if not np.iinfo(view.dtype).min <= value <= np.iinfo(view.dtype).max:
            raise OverflowError
    places = np.arange(view.size).reshape(view.shape)[picks]
    values = np.empty(places.shape, view.dtype)
    with np.errstate(over="ignore"):
        values[...] = np.array(value, view.dtype)
    view.flat[places.ravel()] = values.ravel()  # in order, so the last duplicate wins


def check(path: Path) -> bool:
    text = path.read_text()
    expected = result = None
    theirs, index, *value = for_numpy(text)
    with contextlib.suppress(*REFUSALS):
        view, picks = in_two_steps(theirs, index)
        if value:
            assign(view, picks, value[0])
        expected = view[picks]
    ours, index, *value = for_lmmc(text)
    tensor = lmmc.from_numpy(ours)
    try:
        if value:
            tensor[index] = value[0]
        result = tensor[index]
    except lmmc.Error:
        if expected is not None:
            raise
    assert np.array_equal(ours.base, theirs.base), "the memory differs from NumPy's afterwards"
    if result is None:
        return False
    assert expected is not None, "NumPy refuses this"
    assert result.shape == expected.shape and np.array_equal(result.numpy(), expected)
    assert result.owns_data == any(isinstance(pick, np.ndarray) for pick in picks)
    return True
