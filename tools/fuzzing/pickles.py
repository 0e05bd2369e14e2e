"""The functions that lmmc's pickles call, with any arguments.

An input is a call of one of the checks below. No pickle is loaded, since that could run anything.
"""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from pickle import PickleBuffer
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

import lmmc
from fuzzing.inputs import (
    JUNK,
    MAX_RANK,
    NAMES,
    NUMPY_DTYPES,
    array_text,
    bounds,
    draw_shape,
    draw_strides,
    near,
    rarely,
)
from fuzzing.weights import check_weights, draw_layout, part_sizes
from lmmc._ops.io.shared_memory import receive_segment, tensor_in
from lmmc._ops.io.sharing import anonymous_file  # type: ignore[import-not-found]

SUFFIX = ".txt"
ITEM_SIZES = {name: np.dtype(name).itemsize for name in NUMPY_DTYPES}
ITEM_SIZES |= {"bfloat16": 2, "float8_e4m3fn": 1, "float8_e5m2": 1}
CLASSES = ["lmmc.Tensor", "Subclass"]
BUFFERS = [
    "bytes({})", "bytearray({})", "{}", "PickleBuffer({})", "memoryview({}).toreadonly()",
    "tensor({})",
]  # fmt: skip
ODD_BUFFERS = ["{}[::-1]", "{}[::2]", "{}[None]", "released({})", "{}.tolist()"]
STATE_BYTES = 48


class Subclass(lmmc.Tensor):
    pass


def memory(size: int, misalignment: int = 0) -> Any:
    """It ends where its allocation does, so a sanitizer sees a read past it."""
    return np.arange(size + misalignment).astype("uint8")[misalignment:]


def released(buffer: Any) -> memoryview:
    with memoryview(buffer) as view:
        return view


def mistaken(rng: Random, argument: Any) -> str:
    if type(argument) is int and rarely(rng, 0.8):
        return rng.choice(["{}"] * 5 + ["Position({})"]).format(near(rng, argument))
    if type(argument) is tuple and rarely(rng, 0.9):
        items, place = [repr(item) for item in argument], rng.randint(0, len(argument))
        changed = [
            mistaken(rng, rng.choice([*argument, 1])) for _ in range(rng.choice([0, 1, 1, 2]))
        ]
        items[place : place + len(changed) * rarely(rng, 0.8) + (not changed)] = changed
        return rng.choice(["({})"] * 9 + ["[{}]"]).format("".join(f"{item}, " for item in items))
    return rng.choice([*JUNK, *CLASSES, "lmmc.int8", "'int8'", "'complex128'", "'fp4'"])


def call_text(rng: Random, name: str, arguments: Sequence[Any]) -> str:
    """A str among the arguments is an expression. Some of them are made wrong."""
    texts = [str(argument) for argument in arguments]
    for place in rng.choices(range(len(texts)), k=rng.choice([0, 0, 1, 1, 1, 2])):
        texts[place] = mistaken(rng, arguments[place])
    return f"{name}({', '.join(texts)})"


def nearly(rng: Random, size: int) -> int:
    return max(size + rng.choice([-16, -4, -1, 1, 4, 16]) * rarely(rng, 0.1), 0)


def draw_dense(rng: Random) -> str:
    dtype, shape = rng.choice(list(ITEM_SIZES)), draw_shape(rng)
    axes = tuple(rng.sample(range(len(shape)), len(shape)))
    size = nearly(rng, math.prod(shape) * ITEM_SIZES[dtype])
    form = rng.choice(ODD_BUFFERS if rarely(rng) else BUFFERS)
    data = form.format(f"memory({size}, {rng.choice([0, 0, 0, 1, 2, 4, 8])})")
    rest = [rng.choice(CLASSES), rarely(rng, 0.3)][: rng.randrange(3)]
    return call_text(rng, "dense", [1, repr(dtype), shape, axes, data, *rest])


def draw_shared(rng: Random) -> str:
    dtype, shape = rng.choice(list(ITEM_SIZES)), draw_shape(rng)
    strides = draw_strides(rng, shape)
    low, high = (bound * ITEM_SIZES[dtype] for bound in bounds(shape, strides))
    offset = nearly(rng, rng.choice([0, 0, 8, 16]) - low)
    size = nearly(rng, offset + high + ITEM_SIZES[dtype])
    layout = [offset, f"lmmc.{dtype}", shape, strides, rarely(rng, 0.3)]
    return call_text(
        rng, "shared", [f"segment({size or 1})", *layout, rng.choice(CLASSES), rarely(rng)]
    )


def draw_quantized(rng: Random) -> str:
    format, sizes, group_size = draw_layout(rng)
    parts = []
    for dtype, size in zip(("uint8", "uint16"), part_sizes(format, sizes, group_size), strict=True):
        values = [rng.getrandbits(16) for _ in range(7)]
        dtype = rng.choice(NUMPY_DTYPES) if rarely(rng, 0.02) else dtype
        part = array_text(rng, values, dtype, [nearly(rng, size), *[1] * rarely(rng, 0.02)])
        parts.append(f"tensor({part}){'.clone()' * rarely(rng, 0.7)}")
    return call_text(
        rng, "quantized", [1, repr(format), sizes, group_size, *parts, rarely(rng, 0.3)]
    )


def draw_generator(rng: Random) -> str:
    values = [*(1).to_bytes(8, "little"), *rng.randbytes(STATE_BYTES - 8)]
    values[rng.randrange(STATE_BYTES)] = rng.choice([0, 1, 255])
    shape = draw_shape(rng) if rarely(rng) else [nearly(rng, STATE_BYTES)]
    state = array_text(rng, values, rng.choice(NUMPY_DTYPES) if rarely(rng) else "uint8", shape)
    return f"generator({rng.choice(JUNK) if rarely(rng) else f'tensor({state})'})"


def draw(rng: Random) -> bytes:
    kinds = [draw_dense, draw_shared, draw_quantized, draw_generator]
    return rng.choices(kinds, [8, 6, 5, 1])[0](rng).encode()


def are_ints(sizes: Any) -> bool:
    return type(sizes) is tuple and len(sizes) <= MAX_RANK and all(type(n) is int for n in sizes)


def is_shape(sizes: Any) -> bool:
    return are_ints(sizes) and all(0 <= size < 2**16 for size in sizes)


def is_plain(cls: Any, *flags: Any) -> bool:
    return (cls is lmmc.Tensor or cls is Subclass) and all(flag is False for flag in flags)


def check_elements(tensor: lmmc.Tensor, data: Any, offset: int, strides: Sequence[int]) -> None:
    """That the tensor holds what NumPy, which checks the bounds, finds at that place in `data`."""
    if 0 < tensor.numel() < 2**20:
        size = tensor.itemsize
        steps = [stride * size * (n > 1) for n, stride in zip(tensor.shape, strides, strict=True)]
        expected = np.ndarray(tensor.shape, f"V{size}", data, offset, steps)
        elements = tensor.detach().contiguous().view(-1).view(lmmc.uint8)
        assert elements.numpy().tobytes() == expected.tobytes()


def check_inside(tensor: lmmc.Tensor, data: Any) -> None:
    low, high = (bound * tensor.itemsize for bound in bounds(tensor.shape, tensor.stride()))
    offset = tensor.data_ptr() - data.ctypes.data
    assert not tensor.numel() or 0 <= offset + low <= offset + high <= data.nbytes - tensor.itemsize
    assert tensor.readonly or data.flags.writeable, "read-only memory became writable"


def dense(
    version: Any, dtype: Any, shape: Any, axes: Any, data: Any, cls: Any = lmmc.Tensor,
    requires_grad: Any = False,
) -> bool:  # fmt: skip
    try:
        raw = np.frombuffer(PickleBuffer(data).raw(), "uint8")
    except (TypeError, ValueError, BufferError):
        raw = None
    is_whole = (
        (type(version), type(dtype)) == (int, str)
        and version == 1
        and dtype in ITEM_SIZES
        and are_ints(shape)
        and are_ints(axes)
        and sorted(axes) == list(range(len(shape)))
        and raw is not None
        and raw.size == math.prod(shape) * ITEM_SIZES[dtype]
    )
    try:
        tensor = lmmc.rebuild_tensor(version, dtype, shape, axes, data, cls, requires_grad)
    except lmmc.Error:
        if is_whole and is_shape(shape) and is_plain(cls, requires_grad):
            raise
        return False
    assert is_whole and raw is not None, "docs/storage.md does not allow this"
    assert (type(tensor), tensor.shape, tensor.dtype) == (cls, shape, getattr(lmmc, dtype))
    inner = [axes[axes.index(axis) + 1 :] for axis in range(len(shape))]
    check_elements(tensor, raw, 0, [math.prod(shape[axis] for axis in rest) for rest in inner])
    if type(data) is bytes or raw.ctypes.data % tensor.itemsize:
        assert not tensor.readonly, "a copy is writable"
    else:
        check_inside(tensor, raw)
    return True


def segment(size: int) -> Any:
    """A new anonymous file, as another process would receive it."""
    descriptor = anonymous_file()
    os.write(descriptor, memory(size))
    return receive_segment(SimpleNamespace(detach=lambda: descriptor))


def shared(segment: Any, offset: Any, dtype: Any, shape: Any, strides: Any, *rest: Any) -> bool:
    readonly, cls, requires_grad = rest
    try:
        tensor = tensor_in(segment, offset, dtype, shape, strides, *rest)
    except lmmc.Error:
        if (
            hasattr(segment, "address")
            and (type(offset), type(dtype)) == (int, lmmc.dtype)
            and is_shape(shape)
            and are_ints(strides)
            and len(shape) == len(strides)
            and is_plain(cls, readonly, requires_grad)
        ):
            low, high = (bound * dtype.itemsize for bound in bounds(shape, strides))
            fits = 0 <= offset + low <= offset + high <= len(segment) - dtype.itemsize
            if fits and offset % dtype.itemsize == 0 and all(abs(n) < 2**40 for n in strides):
                raise
        return False
    assert (type(tensor), tensor.dtype) == (cls, dtype)
    if not (requires_grad and tensor.owns_data):  # a leaf that overlaps itself is copied
        assert tensor.readonly == readonly
        check_inside(tensor, np.frombuffer(segment, "uint8"))
        check_elements(tensor, segment, offset, tensor.stride())
    return True


def quantized(*arguments: Any) -> bool:
    try:
        weights = lmmc.QuantizedTensor(*arguments)
    except lmmc.Error:
        return False
    check_weights(weights, *arguments[4:6])
    return True


def generator(state: Any) -> bool:
    stream = lmmc.Generator()
    before = stream.get_state().tolist()
    try:
        stream.__setstate__(state)
    except lmmc.Error:
        assert stream.get_state().tolist() == before, "a refusal moved the stream"
        return False
    assert stream.get_state().tolist() == state.tolist()
    assert all(0 <= number < 1 for number in lmmc.rand(3, generator=stream).tolist())
    return True


def check(path: Path) -> bool:
    return bool(eval(path.read_text(), NAMES | globals()))
