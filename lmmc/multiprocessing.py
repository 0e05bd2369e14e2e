"""Python's `multiprocessing`, which sends a copy of a tensor unless its memory is shared."""

import multiprocessing as _multiprocessing
from multiprocessing import *  # noqa: F403

__all__ = [*_multiprocessing.__all__]
