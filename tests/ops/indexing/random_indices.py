"""Random indices of every kind, and what NumPy makes of them under PyTorch's ordering."""

import numpy as np

from samples import INTEGERS, from_array, in_random_layout


def random_slice(rng, size):
    start, stop = (
        None if rng.random() < 0.4 else int(rng.integers(-size - 2, size + 3)) for _ in "ab"
    )
    return slice(start, stop, rng.choice([None, 1, 2, 3, -1, -2]))


def random_integers(rng, size, shape):
    dtype = rng.choice(INTEGERS) if size < 128 else "int64"
    dtype = "uint16" if dtype == "uint8" else dtype  # which might pass for a mask, and be refused
    low = 0 if dtype.startswith("u") else -size
    return in_random_layout(rng, rng.integers(low, size, shape).astype(dtype))


def random_index(rng, shape, forward_only=False):
    """Items that are ints, slices, None, ..., bools, integer arrays and masks, all valid."""
    common = tuple(rng.choice([1, 2, 3, 5], rng.integers(1, 3)))  # that the picks broadcast to
    items, axis = [], 0
    while axis < len(shape):
        kind, size = rng.choice(["int", "slice", "array", "mask", "none", "true"]), shape[axis]
        if kind in ("none", "true"):
            items.append(None if kind == "none" else True)
            continue
        if kind == "mask":
            sizes = shape[axis : axis + rng.integers(1, 3)]
            mask = np.zeros(sizes, bool)
            if mask.size:
                mask.flat[
                    rng.permutation(mask.size)[: common[-1] if mask.size >= common[-1] else 1]
                ] = 1
                items.append(in_random_layout(rng, mask))
                axis += len(sizes)
                continue
        if kind == "int" and size:
            items.append(int(rng.integers(-size, size)))
        elif kind == "array" and size:
            sizes = [n if rng.random() < 0.7 else 1 for n in common[rng.integers(len(common)) :]]
            items.append(random_integers(rng, size, sizes))
        else:
            item = random_slice(rng, size)
            items.append(
                slice(item.start, item.stop, abs(item.step or 1)) if forward_only else item
            )
        axis += 1
    if rng.random() < 0.4:
        first = rng.integers(len(items) + 1)
        items[first : rng.integers(first, len(items) + 1)] = [...]
    return tuple(items)


def in_any_form(rng, index):
    """The same index, with each array as an ndarray, a tensor or a list."""
    forms = (lambda array: array, from_array, np.ndarray.tolist)
    return tuple(
        forms[rng.integers(3)](item) if isinstance(item, np.ndarray) else item for item in index
    )


def split_for_numpy(array, index):
    """The view that the basic items give, and the rest of the index: PyTorch's two steps."""

    def width(item):
        if isinstance(item, np.ndarray) and item.dtype == bool:
            return item.ndim
        return 0 if item is None or item is True or item is ... else 1

    basic, picks = [], []
    for item in index:
        count = array.ndim - sum(map(width, index)) if item is ... else width(item)
        if isinstance(item, np.ndarray):
            basic += [slice(None)] * count
            picks.append(item if item.dtype == bool else item.astype(np.int64))
        elif item is True:
            basic.append(None)
            picks.append(np.array([True]))
        else:
            basic += [slice(None)] * count if item is ... else [item]
            picks += [slice(None)] * (0 if isinstance(item, int) else 1 if item is None else count)
    return array[(*basic, ...)], (*picks, ...)
