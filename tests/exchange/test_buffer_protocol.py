"""The buffer protocol's less travelled clauses, seen as C sees them."""

import ctypes
import mmap
import struct

import numpy as np
import pytest

import lmmc

from samples import refused


class Buffer(ctypes.Structure):
    _fields_ = [
        ("buf", ctypes.c_void_p),
        ("obj", ctypes.c_void_p),
        ("len", ctypes.c_ssize_t),
        ("itemsize", ctypes.c_ssize_t),
        ("readonly", ctypes.c_int),
        ("ndim", ctypes.c_int),
        ("format", ctypes.c_char_p),
        ("shape", ctypes.POINTER(ctypes.c_ssize_t)),
        ("strides", ctypes.POINTER(ctypes.c_ssize_t)),
        ("suboffsets", ctypes.POINTER(ctypes.c_ssize_t)),
        ("internal", ctypes.c_void_p),
    ]


PYTHON = ctypes.PyDLL(None)
PYTHON.PyMemoryView_FromBuffer.restype = ctypes.py_object
WRITABLE, FORMAT, ND, STRIDES = 0x1, 0x4, 0x8, 0x18
C_ORDER, F_ORDER, ANY_ORDER, INDIRECT = 0x38, 0x58, 0x98, 0x118


def answer(exporter, flags):
    """All that a reader learns by such a request, or None if it is refused."""
    view = Buffer(obj=1)
    try:
        PYTHON.PyObject_GetBuffer(ctypes.py_object(exporter), ctypes.byref(view), flags)
    except BufferError:
        assert view.obj is None
        return None
    lists = [p[: view.ndim] if p else None for p in (view.shape, view.strides, view.suboffsets)]
    facts = view.buf, view.len, view.itemsize, view.readonly, view.ndim, view.format, lists
    PYTHON.PyBuffer_Release(ctypes.byref(view))
    return facts


@pytest.mark.parametrize("is_writable", [True, False])
@pytest.mark.parametrize("view", ["a", "a.T", "a[:, ::2]", "a[::-1]", "a[0]", "a[0, 0, ...]"])
def test_every_request_is_answered_as_memoryview_answers_it(view, is_writable, no_leaks):
    whole = np.zeros((3, 4), "float32")
    whole.flags.writeable = is_writable
    array = eval(view, {"a": whole})
    layouts = ND, STRIDES, C_ORDER, F_ORDER, ANY_ORDER, INDIRECT, C_ORDER | F_ORDER
    requests = [0, *layouts, *(layout | FORMAT for layout in layouts)]
    for flags in *requests, *(flags | WRITABLE for flags in requests):
        assert answer(lmmc.from_numpy(array), flags) == answer(memoryview(array), flags), flags


def sizes(*values):
    return (ctypes.c_ssize_t * len(values))(*values)


@pytest.mark.parametrize(
    "format, packed, value",
    [
        (b"1h", struct.pack("h", -2), -2),
        (b"< f ", struct.pack("<f", 1.5), 1.5),
        (b"=l", struct.pack("=l", -3), -3),
        (b"!1H", struct.pack("!H", 258), 258),
        (b"F", struct.pack("2f", 1, 2), 1 + 2j),
        (b">D", struct.pack(">2d", 1, 2), 1 + 2j),
        *(
            (format, bytes(struct.calcsize(format)), None)
            for format in (b"2f", b"11B", b"xB", b"P")
        ),
    ],
)
def test_formats_are_read_as_struct_spells_them(format, packed, value):
    memory, size = ctypes.create_string_buffer(packed), len(packed)
    view = Buffer(ctypes.addressof(memory), None, size, size, 1, 1, format, sizes(1))
    exporter = PYTHON.PyMemoryView_FromBuffer(ctypes.byref(view))
    if value is None:
        with refused(TypeError, "no dtype matches"):
            lmmc.tensor(exporter)
    else:
        assert lmmc.tensor(exporter).tolist() == [value]


def test_rows_behind_pointers_are_copied():
    rows = [(ctypes.c_int16 * 3)(*values) for values in ([1, 2, 3], [4, 5, 6])]
    pointers = sizes(*map(ctypes.addressof, rows))
    layout = sizes(2, 2), sizes(8, 2), sizes(2, -1)
    view = Buffer(ctypes.addressof(pointers), None, 8, 2, 1, 2, b"h", *layout)
    exporter = PYTHON.PyMemoryView_FromBuffer(ctypes.byref(view))
    assert lmmc.as_tensor(exporter).tolist() == [[2, 3], [5, 6]]


def test_a_buffer_may_be_longer_than_its_shape():
    numbers = (ctypes.c_int32.__ctype_be__ * 2)(1, 2)
    ctypes.resize(numbers, 2**24)
    assert lmmc.tensor(numbers).tolist() == [1, 2]


def test_an_exporters_refusal_is_an_lmmc_error():
    with mmap.mmap(-1, 8) as closed:
        pass
    with refused(ValueError, "closed"):
        lmmc.as_tensor(closed)
    with refused(ValueError, "closed"):
        lmmc.frombuffer(closed, dtype=lmmc.uint8)
