"""Threads, instruction sets, memory and paths."""
from libc.limits cimport INT_MAX

from lmmc._core.api cimport *
from lmmc._runtime.isa cimport set_isa
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.status cimport check

import os

from lmmc._ops._framework.registry import function

check(lmmc_init())


@function
def get_num_threads() -> int:
    """How many threads one op may use, counting the caller's."""
    return lmmc_get_num_threads()


@function
def set_num_threads(count: int, /) -> None:
    """Sets how many threads one op may use, 1 to 256. Results do not depend on it."""
    check(lmmc_set_num_threads(max(min(parse_int("set_num_threads", count), INT_MAX), -INT_MAX)))


@function
def get_isa() -> str:
    """The instruction set in use: "baseline", "avx2" or "avx512". `LMMC_ISA` forces one."""
    return lmmc_get_isa().decode()


def switch_isa(name: str) -> None:
    """For tests, while no op is running."""
    check(set_isa(name.encode()))


@function
def memory_stats() -> dict[str, int]:
    """`live_bytes` held by tensors, and `cached_bytes` of freed blocks kept for reuse."""
    cdef lmmc_memory_stats_t stats
    lmmc_memory_stats(&stats)
    return {"live_bytes": stats.live_bytes, "cached_bytes": stats.cached_bytes}


@function
def empty_cache() -> None:
    """Gives the cached blocks back to the system."""
    with nogil:  # trimming a large heap takes a while
        lmmc_empty_cache()


@function
def get_include() -> str:
    """The directory to add to the C compiler's include path, for C and Cython code."""
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), "include")
