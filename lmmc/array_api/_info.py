"""The inspection API."""

from typing import Any

import lmmc
from lmmc.array_api._dtypes import KINDS, NOT_IN_THE_STANDARD, isdtype

CPU = lmmc.device("cpu")


class __array_namespace_info__:
    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 16}

    def default_device(self) -> lmmc.device:
        return CPU

    def devices(self) -> tuple[lmmc.device, ...]:
        return (CPU,)

    def default_dtypes(self, *, device: Any = None) -> dict[str, lmmc.dtype]:
        lmmc.device(CPU if device is None else device)
        return {
            "real floating": lmmc.get_default_dtype(),
            "complex floating": lmmc.get_default_dtype().to_complex(),
            "integral": lmmc.int64,
            "indexing": lmmc.int64,
        }

    def dtypes(
        self, *, device: Any = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, lmmc.dtype]:
        lmmc.device(CPU if device is None else device)
        return {
            str(dtype).removeprefix("lmmc."): dtype
            for dtype in KINDS["bool"] + KINDS["numeric"]
            if dtype not in NOT_IN_THE_STANDARD and (kind is None or isdtype(dtype, kind))
        }
