"""Makes a sample into a call of lmmc alone."""

import functools

import numpy as np

import lmmc

from .table import Values, attr, mapped
from samples import tensor_of


def forms_of(name):
    path = name.split(".")
    if callable(function := functools.reduce(lambda x, n: getattr(x, n, None), path, lmmc)):
        yield function
    for method in (name, f"{name}_"):
        if callable(member := getattr(lmmc.Tensor, method, None)):
            yield member
        elif member is not None:
            yield member.__get__


def arguments_of(call, seed):
    layouts = np.random.default_rng(seed) if seed % 2 else None

    def made(value):
        if isinstance(value, Values):
            return tensor_of(value.array, value.dtype, layouts)
        return getattr(lmmc, value.name) if isinstance(value, attr) else value

    return mapped(made, (call.arguments, call.options))


def tensors_in(value):
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [tensor for item in items for tensor in tensors_in(item)]
    return [value] if isinstance(value, lmmc.Tensor) else []
