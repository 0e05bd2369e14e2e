"""NVIDIA's cuDNN. Convolutions are deterministic and never use TF32, whatever the flags say."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from lmmc._errors import wrong_type

__all__ = ["flags", "is_available", "version"]

enabled = allow_tf32 = True
benchmark = deterministic = False
benchmark_limit = 10


def is_available() -> bool:
    """False: layers run on lmmc's own kernels."""
    return False


def version() -> None:
    """None, likewise."""


def flags(
    enabled: bool = False,
    benchmark: bool = False,
    benchmark_limit: int = 10,
    deterministic: bool = False,
    allow_tf32: bool = True,
) -> AbstractContextManager[None]:
    """Gives the module's flags these values for a block."""
    given = dict(locals())
    for name, value in given.items():
        if not isinstance(value, int):
            raise wrong_type("flags", f"a bool or an int as {name}", value)
    return _changed(given)


@contextmanager
def _changed(given: dict[str, object]) -> Iterator[None]:
    formers = {name: globals()[name] for name in given}
    globals().update(given)
    try:
        yield
    finally:
        globals().update(formers)
