"""Entries of a file that lmmc cannot read. They must not keep it from reading the others."""

import functools
from typing import Any, NoReturn

from lmmc import _errors
from lmmc._enums import Status
from lmmc._errors import Error, error
from lmmc._tensor.tensor import Tensor

OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split()
USES = "array bool int float len iter getitem setitem neg pos abs invert lt le gt ge".split()


class MissingAttribute(_errors.TypeError, AttributeError):
    """It is an AttributeError for the sake of `hasattr`."""


class Unsupported:
    """Stands for such an entry. It can be saved again, and any other use names its dtype."""

    def __init__(
        self, format: str, name: str, dtype: str, shape: tuple[int, ...], raw: Tensor
    ) -> None:
        self.format, self.name, self.dtype, self.shape, self.raw = format, name, dtype, shape, raw

    def refusal(self, kind: type[Error] | None = None) -> Error:
        message = f"load: {self.name!r} has dtype {self.dtype!r}, which lmmc lacks"
        return error(Status.UNSUPPORTED_DTYPE, message, kind)

    def refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise self.refusal()

    def __getattr__(self, name: str) -> NoReturn:
        raise self.refusal(MissingAttribute)

    def __reduce__(self) -> tuple[Any, ...]:
        return unsupported, (self.format, self.name, self.dtype, self.shape, self.raw)

    def __repr__(self) -> str:
        return f"<{self.name!r} of shape {self.shape} and dtype {self.dtype!r}, which lmmc lacks>"


for use in (*USES, *OPERATORS, *(f"r{operator}" for operator in OPERATORS)):
    setattr(Unsupported, f"__{use}__", Unsupported.refuse)


@functools.lru_cache
def class_for(dtype: str) -> type[Unsupported]:
    """An op names the class of an argument that it refuses, so the class is named for the dtype."""
    return type(f"Unsupported[{dtype!r:.40}]", (Unsupported,), {"__module__": "lmmc"})


def unsupported(
    format: str, name: str, dtype: str, shape: tuple[int, ...], raw: Tensor
) -> Unsupported:
    return class_for(dtype)(format, name, dtype, shape, raw)
