"""The reader of PyTorch's checkpoints, against `torch.load` if PyTorch has been imported."""

import io
import pickle
import struct
import sys
import warnings
import zipfile
from collections import Counter, OrderedDict
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import lmmc
from fuzzing import npz_files
from fuzzing.files import damaged, outcome
from fuzzing.inputs import bounds, draw_shape, draw_strides, near, rarely
from lmmc._ops.io.formats.pt.names import LACKING, Global
from lmmc._ops.io.formats.unsupported import Unsupported

SUFFIX = ".pt"
WHOLE = "undamaged"  # a file that has this word must load
MAGIC = 0x1950A86A20F9469CFC6C
TYPED = {"Byte": 1, "Short": 2, "BFloat16": 2, "Float": 4, "Long": 8, "ComplexDouble": 16}
UNTYPED = {"uint16": 2, "uint64": 8, "float8_e5m2": 1, "float8_e8m0fnu": 1}
DATA = [
    None, True, -1, 2**70, 0.5, 1j, "é", b"\xff", bytearray(b"a"), (), {1, (2, "a")},
    Counter("aab"), OrderedDict(a=[1]), {(1, 2): 3},
    np.arange(6, dtype=">i2").reshape(2, 3).T, np.float32(1.5),
]  # fmt: skip
WORDS = [
    *(bytes([code]) for code in b"()]}NRQbsuaet01.\x81\x85\x86\x87\x88\x8f\x90\x91\x92\x93\x94"),
    b"K\2", b"J\xff\xff\xff\xff", b"h\0", b"h\1", b"q\0", b"q\1", b"r\xff\xff\xff\x7f", b"U\1a",
    b"\x8e" + b"\x7f" * 8, b"ctorch\nTensor\n", b"ctorch\nSize\n", b"ctorch\ndevice\n",
    b"c__builtin__\nbytearray\n", b"c__builtin__\nset\n", b"ctorch.nn.parameter\nParameter\n",
    b"clmmc\nrebuild_composite\n", b"cbuiltins\nprint\n",
]  # fmt: skip


def data(value: object) -> bytes:
    """The opcodes that push plain data, without the memo."""
    pickler = pickle.Pickler(file := io.BytesIO(), 2)
    pickler.fast = True
    pickler.dump(value)
    return file.getvalue()[2:-1]


def name(full: str) -> bytes:
    return "c{}\n{}\n".format(*full.rsplit(".", 1)).encode()


def group(*items: bytes) -> bytes:
    return b"(" + b"".join(items) + b"t"


def call(function: str, *arguments: bytes) -> bytes:
    return name(function) + group(*arguments) + b"R"


def zipped(pickled: bytes, members: dict[str, bytes], method: int = 0, folder: str = "a") -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, contents in {"data.pkl": pickled, "version": b"3\n", **members}.items():
            archive.writestr(zipfile.ZipInfo(f"{folder}/{path}"), contents, method)
    return file.getvalue()


def streamed(pickled: bytes, storages: dict[str, tuple[int, bytes]], note: str = "") -> bytes:
    """The legacy format, from each storage's count and bytes."""
    start = b"".join(pickle.dumps(value, 2) for value in (MAGIC, 1001, {"note": note}))
    end = b"".join(struct.pack("<Q", count) + raw for count, raw in storages.values())
    return start + pickled + pickle.dumps(list(storages), 2) + end


class Draft:
    def __init__(self, rng: Random) -> None:
        self.rng, self.is_legacy, self.is_whole = rng, rarely(rng, 0.3), True
        self.kinds: dict[str, str] = {}
        self.storages: dict[str, tuple[int, bytes]] = {}

    def number(self, right: int) -> int:
        if not rarely(self.rng, 0.02):
            return right
        self.is_whole = False
        return near(self.rng, right)

    def spoilt(self, right: bytes) -> bytes:
        if not rarely(self.rng, 0.015):
            return right
        self.is_whole = False
        return self.value(2)

    def tensor(self) -> tuple[str, list[bytes]]:
        rng, key = self.rng, str(self.rng.randrange(3))
        kind = self.kinds.setdefault(key, rng.choice([*TYPED, *UNTYPED]))
        width, shape = (TYPED | UNTYPED)[kind], draw_shape(rng)[:4]
        strides, offset = tuple(map(abs, draw_strides(rng, shape))), rng.randrange(3)
        count = offset + bounds(shape, strides)[1] + 1
        stored = count if kind in TYPED else count * width, rng.randbytes(count * width)
        stored = self.storages.setdefault(key, stored)
        self.is_whole &= len(stored[1]) >= count * width
        storage = f"torch.{kind}Storage" if kind in TYPED else "torch.storage.UntypedStorage"
        facts = key, "cpu", self.number(stored[0]), *[None] * self.is_legacy
        reference = data("storage"), name(storage), *map(data, facts)
        layout = self.number(offset), *(tuple(map(self.number, v)) for v in (shape, strides))
        arguments = [
            group(*map(self.spoilt, reference)) + b"Q",
            *map(data, (*layout, kind == "Float" and rarely(rng, 0.3), OrderedDict())),
            *[name(f"torch.{kind}")] * (kind in UNTYPED),
        ]
        if kind == "ComplexDouble":
            arguments.append(data({rng.choice(["conj", "neg"]): True}))
        function = f"torch._utils._rebuild_tensor_v{2 + (kind in UNTYPED)}"
        return function, list(map(self.spoilt, arguments))

    def value(self, depth: int = 0) -> bytes:
        rng = self.rng
        match rng.randrange(9 if depth < 2 else 6):
            case 0:
                return data(rng.choice(DATA)) + b"q\0"
            case 1:
                sizes, kind = (self.spoilt(data(value)) for value in ((2, 3), "cpu"))
                others = call("torch.Size", sizes), call("torch.device", kind), name("torch.int8")
                return rng.choice(others)
            case 2 | 3:
                function, arguments = self.tensor()
                return call(function, *arguments) + b"q\1"
            case 4:
                function, arguments = self.tensor()
                parts = call(function, *arguments), data(False), data(OrderedDict())
                return call("torch._utils._rebuild_parameter", *map(self.spoilt, parts))
            case 5:
                function, arguments = self.tensor()
                wrapped = name(function), name("torch.Tensor"), group(*arguments), data({"a": 1})
                return call("torch._tensor._rebuild_from_type_v2", *map(self.spoilt, wrapped))
            case 6:
                return b"](" + self.value(depth + 1) + self.value(depth + 1) + b"e"
            case _:
                items = b"".join(self.spoilt(data(key)) + self.value(depth + 1) for key in "ab")
                state = self.spoilt(data({"_metadata": {}}))
                return call("collections.OrderedDict") + b"(" + items + b"u" + state + b"b"


def draw(rng: Random) -> bytes:
    draft = Draft(rng)
    pickled, harm = b"\x80\2" + draft.value() + b".", rng.choice(["", "", "pickle", "file"])
    pickled = damaged(rng, pickled, WORDS) if harm == "pickle" else pickled
    note = WHOLE if draft.is_whole and not harm else "a"
    if draft.is_legacy:
        file = streamed(pickled, draft.storages, note)
    else:
        members = {f"data/{key}": raw for key, (_, raw) in draft.storages.items()}
        if set(draft.kinds.values()) <= set(TYPED):  # PyTorch does not swap the others
            members["byteorder"] = rng.choice([b"little", b"big"])
        file = zipped(pickled, members, rng.choice([0, 0, zipfile.ZIP_DEFLATED]), note)
    return damaged(rng, file, npz_files.WORDS + WORDS) if harm == "file" else file


def contents_of(value: Any, library: Any, depth: int = 0) -> Any:
    """Something to compare, of an object of either library's."""
    if depth > 6:  # it may hold itself
        return None
    if isinstance(value, Unsupported):
        value = value.raw
    if isinstance(value, library.Tensor):
        facts = tuple(value.shape), value.requires_grad, value.element_size()
        if not 0 < value.numel() < 10**5:
            return facts
        plain = value.detach().resolve_conj().resolve_neg()
        dense = library.empty(value.shape, dtype=value.dtype).copy_(plain).view(-1)
        # Negation may or may not change the sign of a NaN.
        dense = library.view_as_real(dense).nan_to_num() + 0.0 if dense.is_complex() else dense
        return facts, bytes(dense.view(-1).view(library.uint8).tolist())
    if isinstance(value, dict):
        return type(value), contents_of(list(value.items()), library, depth + 1)
    if type(value) in (list, tuple) or isinstance(value, library.Size):
        return type(value).__name__, [contents_of(item, library, depth + 1) for item in value]
    if type(value) is set:
        return sorted(repr(contents_of(item, library, depth + 1)) for item in value)
    is_lacking = type(value) is Global and value in LACKING  # such a dtype loads as its name
    if is_lacking or isinstance(value, library.dtype | library.device):
        return str(value).rpartition(".")[2]
    if isinstance(value, np.ndarray | np.generic):
        return value.shape, value.dtype.str, value.tobytes()
    is_data = isinstance(value, int | float | complex | str | bytes | bytearray | None)
    return repr(value) if is_data else "a storage or a name"


def check(path: Path) -> bool:
    read, mapped = outcome(path, False), outcome(path, True)
    if isinstance(read, lmmc.Error):
        assert isinstance(mapped, lmmc.Error) or "CRC" in str(read), f"only unmapped: {read}"
        assert WHOLE.encode() not in path.read_bytes(), read
        return False
    ours = contents_of(read, lmmc)
    assert not isinstance(mapped, lmmc.Error), f"only mapped: {mapped}"
    assert ours == contents_of(mapped, lmmc)
    if torch := sys.modules.get("torch"):
        try:
            with warnings.catch_warnings(action="ignore"):
                theirs = contents_of(torch.load(path, weights_only=True), torch)
        except Exception:  # it reads fewer opcodes, and no untyped storage in the legacy format
            return True
        assert ours == theirs
    return True
