"""However tensors come to hold one another, a long chain of them is freed on a small stack."""

import gc
import threading
import weakref

import numpy as np
import pytest

import lmmc

LENGTH = 10_000
STACK_BYTES = 128 << 10


class Subclass(lmmc.Tensor):
    pass


class Saving(lmmc.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x + 1


def through_grad(former, cls=lmmc.Tensor):
    tensor = cls(2)
    tensor.grad = former
    return tensor


def through_a_hook(former):
    tensor = lmmc.zeros(2, requires_grad=True)
    tensor.register_hook(former.add)
    return tensor


def through_an_attribute(former):
    tensor = lmmc.zeros(2)
    tensor.former = former
    return tensor


def through_a_write(former):
    former[0].add_(1)
    return former


def through_memory_left_behind(former):
    array = former.numpy()
    former.set_()
    return lmmc.from_numpy(array)


def through_a_former_export(former):
    tensor = lmmc.from_numpy(former.numpy())
    np.ndarray(2, np.float32, buffer=tensor)
    return tensor.set_(lmmc.zeros(2))


def through_a_weak_reference(former):
    tensor = lmmc.zeros(2)
    weakref.finalize(tensor, id, former)
    return tensor


LINKS = {
    "grad": through_grad,
    "grad of a subclass": lambda former: through_grad(former, Subclass),
    "attribute": through_an_attribute,
    "hook": through_a_hook,
    "view": lambda former: former[:],
    "detach": lambda former: former.detach(),
    "storage": lambda former: lmmc.empty(0).set_(former.storage()),
    "numpy": lambda former: lmmc.from_numpy(former.numpy()),
    "memoryview": lambda former: lmmc.frombuffer(memoryview(former), dtype=former.dtype),
    "memory left behind": through_memory_left_behind,
    "former export": through_a_former_export,
    "weak reference": through_a_weak_reference,
    "from_dlpack": lmmc.from_dlpack,
    "capsule": lambda former: lmmc.from_dlpack(former.__dlpack__(max_version=(1, 0))),
    "legacy capsule": lambda former: lmmc.from_dlpack(former.__dlpack__()),
    "capsule of NumPy's": lambda former: lmmc.from_dlpack(
        np.from_dlpack(former).__dlpack__() if np.__version__ >= "2.3" else former.__dlpack__()
    ),
}
RECORDED_LINKS = {
    "op": lambda former: former * former,
    "recorded view": lambda former: former[:],
    "write": through_a_write,
    "join": lambda former: lmmc.cat([former]),
    "Function": Saving.apply,
}


@pytest.mark.parametrize("name", LINKS | RECORDED_LINKS)
def test_a_chain_is_freed_at_once(name, no_leaks):
    link = (LINKS | RECORDED_LINKS)[name]
    before = lmmc.memory_stats()["live_bytes"]
    held = [lmmc.zeros(2, requires_grad=name in RECORDED_LINKS).clone()]
    gc.disable()
    usual_bytes = threading.stack_size(STACK_BYTES)
    try:
        for _ in range(LENGTH):
            held[0] = link(held[0])
        (thread := threading.Thread(target=held.clear)).start()
        thread.join()
        assert lmmc.memory_stats()["live_bytes"] == before
    finally:
        threading.stack_size(usual_bytes)
        gc.enable()
