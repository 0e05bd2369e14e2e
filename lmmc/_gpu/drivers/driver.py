"""What lmmc needs of a GPU's driver. Each has one queue, whose work runs in order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from lmmc._enums import Status
from lmmc._errors import Error, error


def unavailable(kind: str, reason: str) -> Error:
    return error(Status.NOT_IMPLEMENTED, f"device {kind!r}: {reason}")


class Driver(ABC):
    """One device. A place in its memory is a buffer and an offset."""

    name: str
    total_memory: int
    largest_block: int

    @staticmethod
    @abstractmethod
    def survey() -> list[bool]:
        """For each device, whether it is a real GPU. If there is none, it raises and says why."""

    @abstractmethod
    def __init__(self, index: int) -> None: ...

    @abstractmethod
    def allocate(self, size: int) -> tuple[Any, int, int] | None:
        """A buffer, its address, and the address from which its offsets count. None if it is full.

        The host has no memory at those addresses.
        """

    @abstractmethod
    def free(self, buffer: Any) -> None:
        """Work that is queued may still use it."""

    @abstractmethod
    def allocate_pinned(self, size: int) -> Any:
        """An object with a writable buffer, in page-locked memory of the host."""

    @abstractmethod
    def clear(self, buffer: Any, size: int) -> None: ...

    @abstractmethod
    def upload(self, buffer: Any, offset: int, data: memoryview) -> None:
        """The data may change as soon as this returns."""

    @abstractmethod
    def download(self, buffer: Any, offset: int, data: memoryview) -> None:
        """Waits for the queue."""

    @abstractmethod
    def compile(self, source: str, name: str) -> Any: ...

    @abstractmethod
    def launch(self, kernel: Any, groups: int, buffers: list[Any], words: bytes) -> None: ...

    @abstractmethod
    def synchronize(self) -> None: ...
