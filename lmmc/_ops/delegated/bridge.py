"""The one place where tensors go to NumPy or SciPy, and their answers come back."""

from __future__ import annotations

import importlib
from contextvars import Context
from functools import cache

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import ImportError, error
from lmmc._tensor import dtypes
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
            _imported[name] = importlib.import_module(name)
        except ModuleNotFoundError as missing:
            if not name.startswith("scipy"):
                raise
            message = f'{op}: needs SciPy; install it with: pip install "lmmc[scipy]"'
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

    Nothing is copied, except that bfloat16 goes as float32. The routine must return fresh arrays
    and leave its arguments alone.
    """
    import numpy

    lent = []
    for value in arguments:
        if isinstance(value, Tensor):
            value = (value.float() if value.dtype is dtypes.bfloat16 else value).numpy()
        lent.append(value)
    with numpy.errstate(all="ignore"):
        return returned(routine(*lent, **options), numpy)


@cache
def quiet_context() -> Context | None:
    """One where NumPy ignores floating-point errors, if it keeps that setting by context.

    NumPy 2 does, and entering a context takes a tenth of the time that `errstate` does.
    """
    import numpy

    if numpy.__version__.startswith("1."):
        return None
    context = Context()
    context.run(numpy.seterr, all="ignore")
    return context


def delegate_into(routine: Callable[..., object], *operands: Any) -> None:
    """`delegate` for a routine, such as a ufunc, that fills the fresh tensors among its operands.

    Those then own their memory, and nothing needs wrapping. No tensor may be bfloat16.
    """
    import numpy

    if context := quiet_context():
        context.copy().run(routine, *map(numpy.asarray, operands))
    else:
        with numpy.errstate(all="ignore"):
            routine(*map(numpy.asarray, operands))
