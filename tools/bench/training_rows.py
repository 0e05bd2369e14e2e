"""The row for automatic differentiation: forward, backward and update."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .harness import Row

SETUP = """
F = xp.nn.functional
weights = [weight.requires_grad_() for weight in (w1, b1, w2, b2)]
"""
STEP = """
F.cross_entropy(F.linear(F.linear(images, w1, b1).relu(), w2, b2), labels).backward()
with xp.no_grad():
    for weight in weights:
        weight.sub_(weight.grad, alpha=1e-3)
        weight.grad = None
"""


def network_and_batch() -> dict[str, Any]:
    rng = np.random.default_rng(0)
    shapes = {"images": (32, 64), "w1": (128, 64), "b1": (128,), "w2": (10, 128), "b2": (10,)}
    arrays = {name: rng.standard_normal(shape, np.float32) / 8 for name, shape in shapes.items()}
    return arrays | {"labels": rng.integers(10, size=32)}


def rows() -> Iterator[Row]:
    contenders = ("lmmc", "torch")
    yield Row(
        "training step, 64-128-10 MLP, batch 32",
        2,
        dict.fromkeys(contenders, STEP),
        network_and_batch,
        result="b1.detach()",
        setup=dict.fromkeys(contenders, SETUP),
    )
