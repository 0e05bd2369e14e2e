"""NVIDIA's cuDNN. Convolutions are deterministic and never use TF32, whatever the flags say."""

from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["flags", "is_available", "version"]

enabled = allow_tf32 = True
benchmark = deterministic = False
benchmark_limit = 10


def is_available() -> bool:
    """False: layers run on lmmc's own kernels."""
    return False


def version() -> None:
    """None, likewise."""


@contextmanager
def flags(
    enabled: bool = False,
    benchmark: bool = False,
    benchmark_limit: int = 10,
    deterministic: bool = False,
    allow_tf32: bool = True,
) -> Iterator[None]:
    """Gives the module's flags these values for a block."""
    given = dict(locals())
    formers = {name: globals()[name] for name in given}
    globals().update(given)
    try:
        yield
    finally:
        globals().update(formers)
