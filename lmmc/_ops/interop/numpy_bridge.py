"""The one place where tensors go to NumPy or SciPy, and their answers come back."""

from __future__ import annotations

import importlib
from itertools import accumulate

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import ImportError, error
from lmmc._ops._framework.precision import NOT_IN_NUMPY
from lmmc._ops.interop.numpy_call import delegate_into as delegate_into
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_imported: dict[str, Any] = {}


def library(op: str, name: str) -> Any:
    """A module of NumPy or SciPy, such as "scipy.linalg", imported on first use."""
    if name not in _imported:
        try:
            # Outermost first, or two threads could each wait for the other's half of the package.
            for module in accumulate(name.split("."), "{}.{}".format):
                importlib.import_module(module)
            _imported[name] = importlib.import_module(name)
        except ModuleNotFoundError as missing:
            if not name.startswith("scipy"):
                raise
            message = f"{op}: needs SciPy; install it with: pip install scipy"
            raise error(Status.NOT_IMPLEMENTED, message, ImportError) from missing
    return _imported[name]


def returned(value: Any, numpy: Any) -> Any:
    if isinstance(value, tuple):
        return tuple([returned(item, numpy) for item in value])
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        return _ops.from_numpy(numpy.asarray(value))
    return value


def delegate(routine: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Calls `routine` with arrays over the tensors' memory, and wraps the arrays that it returns.

    Nothing is copied, except that a dtype NumPy lacks goes as float32. The routine must return
    fresh arrays and leave its arguments alone.
    """
    import numpy

    arrays = []
    for value in arguments:
        if isinstance(value, Tensor):
            value = (value.float() if value.dtype in NOT_IN_NUMPY else value).numpy(force=True)
        arrays.append(value)
    with numpy.errstate(all="ignore"):
        return returned(routine(*arrays, **options), numpy)
