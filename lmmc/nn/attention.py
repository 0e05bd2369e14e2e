"""The choice of an attention kernel, which is only a hint: each device has one, for every input."""

import enum
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from lmmc._arguments import check_flags, check_kind

__all__ = ["SDPBackend", "sdpa_kernel"]


class SDPBackend(enum.Enum):
    """The kernels that PyTorch has for `scaled_dot_product_attention`."""

    ERROR = -1
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3
    OVERRIDEABLE = 4


def sdpa_kernel(
    backends: list[SDPBackend] | SDPBackend, set_priority: bool = False
) -> AbstractContextManager[None]:
    """A context manager, or a decorator, that changes nothing."""
    for backend in backends if isinstance(backends, list) else [backends]:
        check_kind("sdpa_kernel", "backends", backend, SDPBackend, "one SDPBackend or a list")
    check_flags("sdpa_kernel", set_priority=set_priority)
    return _unchanged()


@contextmanager
def _unchanged() -> Iterator[None]:
    yield
