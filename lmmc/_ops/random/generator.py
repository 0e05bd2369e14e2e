"""Streams of random bits, which are the core's PCG64."""

from __future__ import annotations

import os
from _thread import allocate_lock
from weakref import WeakSet

from lmmc import _ops
from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.registry import checked, function
from lmmc._ops.random.samplers import first_position
from lmmc._tensor import device as devices
from lmmc._tensor import dtypes
from lmmc._tensor.dispatch.watching import is_tracing
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._typing import Device

# A saved state is the version and the seed, in 8 little-endian bytes each, and then the position.
STATE_VERSION = (1).to_bytes(8, "little")
STATE_BYTES, SEED, POSITION, INCREMENT = 48, 8, 16, 32


class Stream:
    """A position, which whoever holds the lock may move."""

    def __init__(self, position: bytearray) -> None:
        self.position, self.lock = position, allocate_lock()
        streams.add(self)


streams: WeakSet[Stream] = WeakSet()


def unlock_streams() -> None:
    """A thread that was drawing does not exist in a forked child."""
    for stream in streams:
        stream.lock = allocate_lock()


os.register_at_fork(after_in_child=unlock_streams)


def check_not_tracing(op: str) -> None:
    if is_tracing():
        raise invalid(
            f"{op}: a graph's runs cannot repeat this; do it outside the compiled function"
        )


class Generator:
    """A stream of random numbers. A new one starts from the seed 0."""

    __module__ = "lmmc"

    def __init__(self, device: Device = "cpu") -> None:
        self.device = devices.device(device)
        self.manual_seed(0)

    @checked
    def manual_seed(self, seed: int) -> Generator:
        """Restarts the stream from a seed, which is taken modulo 2**64."""
        if not hasattr(seed, "__index__"):
            raise wrong_type("manual_seed", "an int", seed)
        check_not_tracing("manual_seed")
        self._seed, self._is_repeatable = seed.__index__() % 2**64, True
        self._bits = Stream(first_position(self._seed))
        return self

    def _restart_unpredictably(self) -> None:
        self._seed, self._is_repeatable = int.from_bytes(os.urandom(8)), False
        self._bits = Stream(first_position(self._seed))

    def seed(self) -> int:
        """Restarts the stream from an unpredictable seed, and gives that."""
        check_not_tracing("seed")
        self._restart_unpredictably()
        return self._seed

    def initial_seed(self) -> int:
        """The latest seed."""
        return self._seed

    def get_state(self) -> Tensor:
        """The stream's position, as bytes in a tensor."""
        check_not_tracing("get_state")
        with (stream := self._bits).lock:
            data = STATE_VERSION + self._seed.to_bytes(8, "little") + stream.position
        return _ops.tensor(list(data), dtype=dtypes.uint8, device="cpu")

    @checked
    def set_state(self, new_state: Tensor) -> Generator:
        """Returns to a position that `get_state` gave."""
        if not isinstance(new_state, Tensor) or new_state.dtype is not dtypes.uint8:
            raise wrong_type("set_state", "a uint8 Tensor", new_state)
        check_not_tracing("set_state")
        data = bytearray(new_state.tolist() if new_state.shape == (STATE_BYTES,) else [])
        if not data.startswith(STATE_VERSION) or data[INCREMENT] % 2 == 0:
            raise invalid("set_state: this is not a state that lmmc's get_state gave")
        self._seed, self._is_repeatable = int.from_bytes(data[SEED:POSITION], "little"), True
        self._bits = Stream(data[POSITION:])
        return self

    def clone_state(self) -> Generator:
        """Another generator at the same position."""
        return Generator().set_state(self.get_state())

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (), self.get_state()

    def __setstate__(self, state: Tensor) -> None:
        self.set_state(state)


default_generator = Generator.__new__(Generator)  # the import may come during a trace
default_generator.device = devices.CPU
default_generator._restart_unpredictably()


def part_from_parent() -> None:
    """Forked workers would all draw the same numbers, which only a chosen seed asks for."""
    if not default_generator._is_repeatable:
        default_generator._restart_unpredictably()


os.register_at_fork(after_in_child=part_from_parent)


def bits_of(op: str, generator: Generator | None) -> Stream:
    if generator is None:
        return default_generator._bits
    if not isinstance(generator, Generator):
        raise wrong_type(op, "an lmmc.Generator", generator)
    return generator._bits


@function
def manual_seed(seed: int) -> Generator:
    """Seeds the default generator. The stream is repeatable, but it is not PyTorch's."""
    return default_generator.manual_seed(seed)


@function
def seed() -> int:
    """Gives the default generator an unpredictable seed, and returns that."""
    return default_generator.seed()


@function
def initial_seed() -> int:
    """The default generator's latest seed."""
    return default_generator.initial_seed()


@function
def get_rng_state() -> Tensor:
    """The default generator's position, as bytes in a tensor."""
    return default_generator.get_state()


@function
def set_rng_state(new_state: Tensor) -> None:
    """Returns the default generator to a position that `get_rng_state` gave."""
    default_generator.set_state(new_state)
