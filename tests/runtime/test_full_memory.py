"""A process that fills its memory gets MemoryError, on whichever thread does it."""

import struct
from pathlib import Path

import pytest

import lmmc

FILL = """
import resource, threading

x = lmmc.ones(9, requires_grad=True)
STEPS = [
    lambda: lmmc.zeros(9),
    lambda: x * x,
    lambda: lmmc.from_dlpack(lmmc.zeros(9).__dlpack__()),
    lambda: lmmc.set_grad_enabled(False),
]
for step in STEPS[:-1]:
    step()  # for its imports
limit = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + (16 << 20)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))

def fill(first):
    kept = [None] * 100_000
    places = iter(list(range(len(kept))))
    failures = 0
    for step in STEPS[first:] + STEPS[:first]:
        try:
            for place in places if step is not STEPS[-1] else [0]:
                kept[place] = step()
        except MemoryError:
            failures += 1
    del kept
    lmmc.set_grad_enabled(True)
    print(failures >= 3, lmmc.ones(3).sum().item())

threading.stack_size(256 << 10)
for first in range(3):
    if os.environ["ON_THREAD"]:
        (thread := threading.Thread(target=fill, args=[first])).start()
        thread.join()
    else:
        fill(first)
"""


@pytest.mark.unsanitized("it limits the address space")
@pytest.mark.parametrize("on_thread", ["", "yes"])
def test_small_tensors_fill_the_memory(fresh_python, on_thread):
    assert fresh_python(FILL, ON_THREAD=on_thread).splitlines() == ["True 3.0"] * 3


def test_nothing_has_thread_local_data():
    """glibc would allocate it at each thread's first use, and abort if it could not."""
    tls = 7  # ELF's PT_TLS
    for library in Path(lmmc.__file__).parent.rglob("*.so"):
        with library.open("rb") as file:
            head = file.read(4096)
        start, size, count = struct.unpack_from("<32xQ14xHH", head)
        kinds = [struct.unpack_from("<I", head, start + i * size)[0] for i in range(count)]
        assert tls not in kinds, library
