"""Turning samples into batches of tensors."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from typing import Any

import numpy

from lmmc import _ops
from lmmc._arguments import as_list, length_of
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor


def is_container(value: object) -> bool:
    return isinstance(value, Mapping | Sequence) and not isinstance(value, str | bytes)


def is_numeric_array(value: object) -> bool:
    return isinstance(value, numpy.ndarray | numpy.generic) and value.dtype.kind not in "OSUMmV"


def rebuilt(model: Any, items: Iterable[Any]) -> Any:
    """A container like the model. As in PyTorch, a plain tuple becomes a list."""
    if isinstance(model, MutableMapping):
        result = copy.copy(model)
        result.update(zip(model, items, strict=True))
        return result
    if isinstance(model, Mapping):
        return dict(zip(model, items, strict=True))
    return type(model)(*items) if hasattr(model, "_fields") else list(items)


def map_leaves(function: Callable[[Any], Any], data: Any) -> Any:
    if not is_container(data) or isinstance(data, range):
        return function(data)
    items = data.values() if isinstance(data, Mapping) else data
    return rebuilt(data, [map_leaves(function, item) for item in items])


def default_convert(data: Any) -> Any:
    """Makes a tensor of each NumPy array or number in a sample."""
    try:
        return map_leaves(
            lambda x: _ops.as_tensor(x, device="cpu") if is_numeric_array(x) else x, data
        )
    except RecursionError:
        raise invalid("default_convert: the sample nests too deeply") from None


def collate(batch: Sequence[Any]) -> Any:
    first = batch[0]
    if isinstance(first, Tensor):
        return _ops.stack(batch)
    if isinstance(first, str | bytes):
        return batch
    if is_numeric_array(first):
        return _ops.stack([_ops.as_tensor(item, device="cpu") for item in batch])
    if isinstance(first, int | float | complex):
        dtype = float64 if any(isinstance(item, float) for item in batch) else None
        return _ops.tensor(batch, dtype=dtype, device="cpu")
    if not is_container(first):
        raise wrong_type("default_collate", "tensors, arrays, numbers, text, dicts or lists", first)
    sizes = {length_of("default_collate", "a sample", x) if is_container(x) else -1 for x in batch}
    if len(sizes) > 1:
        raise mismatch("default_collate: the samples of a batch must have equal numbers of parts")
    if not isinstance(first, Mapping):
        return rebuilt(first, [collate(parts) for parts in zip(*batch, strict=True)])
    if any(not isinstance(item, Mapping) or item.keys() != first.keys() for item in batch):
        raise mismatch("default_collate: the samples of a batch must have the same keys")
    return rebuilt(first, [collate([item[key] for item in batch]) for key in first])


def default_collate(batch: Sequence[Any]) -> Any:
    """Stacks samples along a new first axis, part by part if they are dicts, tuples or lists."""
    if not (samples := as_list("default_collate", "batch", batch)):
        raise invalid("default_collate: a batch must have at least one sample")
    try:
        return collate(samples)
    except RecursionError:
        raise invalid("default_collate: the samples nest too deeply") from None
