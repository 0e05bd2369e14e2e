"""The exceptions that lmmc raises. Each is an `Error`, and also any built-in of its name."""

from lmmc._errors import (
    AttributeError,
    AxisError,
    BufferError,
    DTypeError,
    Error,
    ImportError,
    IndexError,
    KeyError,
    LinAlgError,
    MemoryError,
    ModeError,
    NotANumberError,
    NotImplementedError,
    OSError,
    OverflowError,
    TypeError,
    ValueError,
    ZeroDivisionError,
)

__all__ = [
    "AttributeError", "AxisError", "BufferError", "DTypeError", "Error", "ImportError",
    "IndexError", "KeyError", "LinAlgError", "MemoryError", "ModeError", "NotANumberError",
    "NotImplementedError", "OSError", "OverflowError", "TypeError", "ValueError",
    "ZeroDivisionError",
]  # fmt: skip
