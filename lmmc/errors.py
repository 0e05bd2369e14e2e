"""The exceptions that lmmc raises. Each is an `Error`, and also any built-in of its name."""

from lmmc._errors import (
    BufferError,
    Error,
    ImportError,
    IndexError,
    LinAlgError,
    MemoryError,
    NotImplementedError,
    OverflowError,
    TypeError,
    ValueError,
    ZeroDivisionError,
)

__all__ = [
    "BufferError", "Error", "ImportError", "IndexError", "LinAlgError", "MemoryError",
    "NotImplementedError", "OverflowError", "TypeError", "ValueError", "ZeroDivisionError",
]  # fmt: skip
