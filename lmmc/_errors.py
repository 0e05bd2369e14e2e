"""Exceptions: each is an `lmmc.Error`, and also the built-in that fits its status."""

import builtins

from lmmc._enums import Status


class Error(RuntimeError):
    """The base of every exception that lmmc raises. `status` is what C would have returned."""

    __module__ = "lmmc"
    status: Status


class AttributeError(Error, builtins.AttributeError): ...


class BufferError(Error, builtins.BufferError): ...


class ImportError(Error, builtins.ImportError): ...


class IndexError(Error, builtins.IndexError): ...


class KeyError(Error, builtins.KeyError): ...


class LinAlgError(Error, builtins.ValueError):
    """A matrix is singular or not positive definite, or an iteration on it did not converge."""

    __module__ = "lmmc.linalg"


class MemoryError(Error, builtins.MemoryError): ...


class NotImplementedError(Error, builtins.NotImplementedError): ...


class OSError(Error, builtins.OSError): ...


class OverflowError(Error, builtins.OverflowError): ...


class TypeError(Error, builtins.TypeError): ...


class ValueError(Error, builtins.ValueError): ...


class ZeroDivisionError(Error, builtins.ZeroDivisionError): ...


class AxisError(IndexError, ValueError):
    """An axis that the op needs is missing, is empty, or does not fit its index."""


class DTypeError(TypeError, NotImplementedError):
    """The op is not defined for a dtype."""


class ModeError(ValueError, NotImplementedError):
    """The op has no such mode, or none for this rank."""


class NotANumberError(OverflowError, ValueError):
    """NaN stands where an integer is needed."""


# Tracebacks and pickles name a class by its module.
for _kind in (*Error.__subclasses__(), AxisError, DTypeError, ModeError, NotANumberError):
    _kind.__module__ = _kind.__module__.replace(__name__, "lmmc.errors")

_CLASSES: dict[int, type[Error]] = {
    Status.ALLOCATION_FAILED: MemoryError,
    Status.CONVERGENCE_FAILED: LinAlgError,
    Status.DIVISION_BY_ZERO: ZeroDivisionError,
    Status.EMPTY_INPUT: AxisError,
    Status.INDEX_OUT_OF_BOUNDS: IndexError,
    Status.IO_ERROR: OSError,
    Status.NOT_IMPLEMENTED: NotImplementedError,
    Status.NOT_POSITIVE_DEFINITE: LinAlgError,
    Status.OUT_OF_RANGE: OverflowError,
    Status.SINGULAR_MATRIX: LinAlgError,
    Status.UNSUPPORTED_DTYPE: DTypeError,
    Status.WRONG_TYPE: TypeError,
}


def error(status: int, message: str, kind: type[Error] | None = None) -> Error:
    exception = (kind or _CLASSES.get(status, ValueError))(message)
    exception.status = Status(status)
    return exception


def invalid(message: str) -> Error:
    return error(Status.INVALID_ARGUMENT, message)


def mismatch(message: str) -> Error:
    return error(Status.DIMENSION_MISMATCH, message)


def missing_axis(message: str) -> Error:
    return error(Status.DIMENSION_MISMATCH, message, AxisError)


def unknown_mode(message: str) -> Error:
    return error(Status.INVALID_ARGUMENT, message, ModeError)


def unsupported(op: str, dtype: object) -> Error:
    name = str(dtype).removeprefix("lmmc.")
    return error(Status.UNSUPPORTED_DTYPE, f"{op}: not defined for {name}")


def own_arithmetic(op: str, array: object) -> Error:
    return error(
        Status.WRONG_TYPE,
        f"{op}: a {type(array).__name__} has its own meaning for this; use tensor.numpy() to "
        "get that, or numpy.asarray(array) to work on the bare elements",
    )


def wrong_type(op: str, expected: str, given: object) -> Error:
    name = f"{type(given).__module__}.{type(given).__name__}".removeprefix("builtins.")
    return error(Status.WRONG_TYPE, f"{op}: expected {expected}, not {name}")
