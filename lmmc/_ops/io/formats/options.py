"""What a caller asks of `load`: where tensors go, and how far a pickle is trusted."""

from __future__ import annotations

import codecs
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from lmmc._errors import Error, invalid, wrong_type
from lmmc._ops.inspection.storages import Storage, elements_of  # type: ignore[import-not-found]
from lmmc._ops.interop.exchange import mark_read_only  # type: ignore[import-not-found]
from lmmc._tensor.device import CPU, device, number_of
from lmmc._tensor.tensor import Tensor

# What `lmmc.serialization` has admitted, by the name that a pickle has for it.
SAFE_GLOBALS: dict[str, Any] = {}
SAFE_IN_BLOCK: ContextVar[tuple[tuple[str, Any], ...]] = ContextVar("safe_globals", default=())


class Options:
    def __init__(
        self,
        map_location: Any,
        pickle_module: Any,
        weights_only: bool,
        mmap: bool,
        encoding: str,
        errors: str,
    ) -> None:
        if isinstance(map_location, Mapping):
            map_location = {str(saved): device(wanted) for saved, wanted in map_location.items()}
        elif isinstance(map_location, str | int | device):
            map_location = device(map_location)
        elif not (map_location is None or callable(map_location)):
            raise wrong_type("load", "a device, a dict or a function as map_location", map_location)
        if pickle_module is not None and not hasattr(pickle_module, "Unpickler"):
            raise wrong_type("load", "a module like pickle", pickle_module)
        if weights_only and getattr(pickle_module, "__name__", "pickle") != "pickle":
            raise invalid("load: a pickle_module may run any code, so it needs weights_only=False")
        try:
            codecs.lookup_error(errors)
            if encoding != "bytes":
                codecs.lookup(encoding)
        except LookupError as cause:
            raise invalid(f"load: {cause}") from None
        self.map_location, self.pickle_module = map_location, pickle_module
        self.weights_only, self.mmap = weights_only, mmap
        self.encoding, self.errors = encoding, errors
        self.wants_only_shapes = isinstance(map_location, device) and map_location.type == "meta"
        self.devices = {"cpu": CPU}  # by the name in the file
        self.warning: str | None = None

    def warn(self, message: str) -> None:
        """Once, and when the load has succeeded."""
        self.warning = self.warning or message

    def protected(self, tensor: Tensor) -> Tensor:
        """Copies are read-only too, so that no program depends on what could be mapped."""
        if self.mmap and tensor.is_cpu:
            mark_read_only(tensor)
        return tensor

    def placed(self, tensor: Tensor, location: str) -> Tensor:
        """A tensor that fills its storage, moved to where those saved from `location` go."""
        wanted = self.map_location
        if isinstance(wanted, dict):
            wanted = wanted.get(location)
        elif callable(wanted):
            wanted = wanted(tensor.untyped_storage(), location)
            if isinstance(wanted, Storage) and wanted.nbytes() == tensor.nbytes:
                elements: Tensor = elements_of(wanted.untyped())
                return elements.view(tensor.dtype).as_strided(tensor.shape, tensor.stride())
            if wanted is not None:
                raise wrong_type("load", "None or a storage of that size from map_location", wanted)
        return tensor.to(wanted or self.device_named(location))

    def device_named(self, location: str) -> device:
        """A file opens even where its GPU does not."""
        if location not in self.devices:
            try:
                number_of(location)
                self.devices[location] = device(location)
            except Error as refusal:
                self.warn(f"tensors from {location!r} stay on the cpu: {refusal}")
                self.devices[location] = CPU
        return self.devices[location]
