"""The default generator, which every device draws from."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from lmmc import get_rng_state, initial_seed, manual_seed, seed, set_rng_state
from lmmc._ops.grad_modes import as_flag
from lmmc._ops.random.generator import default_generator

__all__ = [
    "default_generator", "fork_rng", "get_rng_state", "initial_seed", "manual_seed", "seed",
    "set_rng_state",
]  # fmt: skip


def fork_rng(
    devices: object = None, enabled: bool = True, *, device_type: object = None
) -> AbstractContextManager[None]:
    """After this block, the generator is where it was before. That covers any `devices`."""
    return _restoring() if as_flag("fork_rng", enabled) else nullcontext()


@contextmanager
def _restoring() -> Iterator[None]:
    state, was_repeatable = get_rng_state(), default_generator._is_repeatable
    try:
        yield
    finally:
        set_rng_state(state)
        default_generator._is_repeatable = was_repeatable  # or forked workers would draw alike
