"""Names for annotations. Nothing imports this at run time."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy

from lmmc._tensor.attributes import device
from lmmc._tensor.dtypes import dtype
from lmmc._tensor.tensor import Tensor

Array: TypeAlias = numpy.ndarray[Any, Any]
Number: TypeAlias = bool | int | float | complex
Operand: TypeAlias = Tensor | Number | Array | numpy.number[Any]
Shape: TypeAlias = Sequence[SupportsIndex]
Sizes: TypeAlias = SupportsIndex | Shape
Axes: TypeAlias = Sizes | None
DType: TypeAlias = dtype | type[bool] | type[int] | type[float] | type[complex]
Device: TypeAlias = device | str
FilePath: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Flat(Iterator[Any], Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, key: Any, /) -> Any: ...
    def __setitem__(self, key: Any, value: Any, /) -> None: ...
