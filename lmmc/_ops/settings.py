"""Settings that permit PyTorch to trade exactness for speed. lmmc keeps them, and never does."""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._ops._framework.registry import function

matmul_precision = "highest"
wants_determinism = only_warns = False


@function
def set_float32_matmul_precision(precision: str) -> None:
    """Takes "highest", "high" or "medium". Products have float32's full precision at each."""
    global matmul_precision
    if not isinstance(precision, str) or precision not in ("highest", "high", "medium"):
        raise invalid('set_float32_matmul_precision: expected "highest", "high" or "medium"')
    matmul_precision = precision


@function
def get_float32_matmul_precision() -> str:
    """What `set_float32_matmul_precision` was last given."""
    return matmul_precision


@function
def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Notes the wish. Every op gives the same result from the same inputs in any case."""
    global wants_determinism, only_warns
    wants_determinism, only_warns = bool(mode), bool(warn_only)


@function
def are_deterministic_algorithms_enabled() -> bool:
    """The `mode` that `use_deterministic_algorithms` was last given."""
    return wants_determinism


@function
def is_deterministic_algorithms_warn_only_enabled() -> bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given."""
    return only_warns
