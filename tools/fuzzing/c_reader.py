"""What a C program reads from a file."""

import ctypes
from pathlib import Path
from typing import Any

import lmmc

UINT8 = 6
LIBRARY = ctypes.CDLL(str(Path(lmmc.__file__).with_name("liblmmc.so")))
LIBRARY.lmmc_file_name.restype = LIBRARY.lmmc_dtype_name.restype = ctypes.c_char_p
LIBRARY.lmmc_file_name.argtypes = ctypes.c_void_p, ctypes.c_int64


class Descriptor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p), ("storage", ctypes.c_void_p), ("dtype", ctypes.c_int),
        ("ndim", ctypes.c_int), ("rest", ctypes.c_int64 * 5), ("dims", ctypes.c_int64 * 32),
    ]  # fmt: skip


def contents(file: ctypes.c_void_p, name: bytes) -> Any:
    """As `contents_of` gives a tensor, or None."""
    tensor, dense = Descriptor(), Descriptor()
    if LIBRARY.lmmc_file_get(file, name, ctypes.byref(tensor)):
        return None
    dtype = LIBRARY.lmmc_dtype_name(tensor.dtype).decode()
    if dtype == "bool":  # whose copy would have only zeros and ones
        tensor.dtype = UINT8
    assert not LIBRARY.lmmc_tensor_clone(ctypes.byref(tensor), ctypes.byref(dense))
    size = LIBRARY.lmmc_tensor_numel(ctypes.byref(dense)) * LIBRARY.lmmc_dtype_size(dense.dtype)
    shape, data = tuple(dense.dims[: dense.ndim]), ctypes.string_at(dense.data, size)
    LIBRARY.lmmc_tensor_destroy(ctypes.byref(tensor))
    LIBRARY.lmmc_tensor_destroy(ctypes.byref(dense))
    return dtype, shape, data


def read_in_c(path: Path) -> dict[str, Any] | None:
    """The tensors that C can name and hold, or None if it refuses the file."""
    outcomes: list[dict[str, Any] | None] = []
    for mapped in (False, True):
        file = ctypes.c_void_p()
        if LIBRARY.lmmc_file_open(bytes(path), mapped, ctypes.byref(file)):
            outcomes.append(None)
            continue
        names = [LIBRARY.lmmc_file_name(file, i) for i in range(LIBRARY.lmmc_file_count(file))]
        outcomes.append({n.decode(): found for n in names if (found := contents(file, n))})
        LIBRARY.lmmc_file_close(file)
    assert outcomes[0] == outcomes[1]
    return outcomes[0]
