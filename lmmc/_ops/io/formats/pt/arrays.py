"""NumPy's arrays and scalars of numbers, which checkpoints often hold beside their tensors.

NumPy trusts the state that a pickle gives it, so it gets only state that is made anew here.
"""

import math
from collections.abc import Callable
from typing import Any

from lmmc._errors import invalid
from lmmc._ops.io.formats.pt.names import Global
from lmmc._ops.io.formats.pt.refusals import are_sizes, refusal
from lmmc._ops.io.formats.streams import MAX_RANK

ARRAY = Global("numpy", "ndarray")
MODULES = "numpy.core.multiarray", "numpy._core.multiarray"  # before NumPy 2, and since
CODES = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
NO_FIELDS = None, None, None, -1, -1, 0


def make_dtype(code: Any, _align: Any, _copy: Any) -> Any:
    import numpy as np

    if type(code) is not str or code not in CODES:
        raise refusal("has a NumPy value that is not of numbers")
    return np.dtype(code, copy=True)


def make_array(_kind: Any, _shape: Any, _code: Any) -> Any:
    import numpy as np

    return np.empty(0)


def checked_dtype(dtype: Any, data: Any, count: int) -> Any:
    import numpy as np

    if not isinstance(dtype, np.dtype) or dtype.str[1:] not in CODES:
        raise refusal("has a NumPy value that is not of numbers")
    if type(data) is not bytes or len(data) != count * dtype.itemsize:
        raise invalid("a NumPy value has the wrong number of bytes")
    return np.dtype(dtype.str)


def make_scalar(dtype: Any, data: Any) -> Any:
    import numpy as np

    return np.frombuffer(data, checked_dtype(dtype, data, 1))[0]


def is_numpys(target: Any) -> bool:
    return type(target).__module__ in ("numpy", "numpy.dtypes")


def set_state(target: Any, state: Any) -> None:
    import numpy as np

    checked: tuple[Any, ...]
    match target, state:
        case np.dtype(), (3, "<" | ">" | "|" as order, None, None, None, -1, -1, 0) if (
            not target.isbuiltin and target.str[1:] in CODES
        ):
            checked = 3, order, *NO_FIELDS
        case np.ndarray(), (1, shape, dtype, bool(is_column_major), data) if (
            are_sizes(shape) and len(shape) <= MAX_RANK
        ):
            dtype = checked_dtype(dtype, data, math.prod(shape))
            np.broadcast_to(np.empty((), dtype), shape)  # refuses a shape that overflows
            # The array may keep these bytes as its memory.
            checked = 1, shape, dtype, is_column_major, bytes(memoryview(data))
        case _:
            raise invalid("a NumPy value has a state that NumPy does not write")
    type(target).__setstate__(target, checked)


FUNCTIONS: dict[Global, Callable[..., Any]] = {
    Global("numpy", "dtype"): make_dtype,
    **{Global(module, "_reconstruct"): make_array for module in MODULES},
    **{Global(module, "scalar"): make_scalar for module in MODULES},
}
