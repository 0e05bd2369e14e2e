"""Trains a two-layer graph convolution to find the communities of a random graph.

`xp` is the tensor library. The same code runs on PyTorch.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

import lmmc

CLASSES, FEATURES, HIDDEN, DEGREE, LABELLED = 4, 16, 32, 8, 200


def communities(xp: Any, nodes: int) -> tuple[Any, Any, Any]:
    """The normalized adjacency matrix, features that only hint at the labels, and the labels."""
    rng, every = np.random.default_rng(0), np.arange(nodes)
    labels, sources = every % CLASSES, every.repeat(DEGREE)
    targets = rng.integers(nodes, size=len(sources))
    is_inside = rng.random(len(sources)) < 0.8
    targets = np.where(is_inside, targets - labels[targets] + labels[sources], targets) % nodes
    edges = xp.tensor(np.block([[sources, targets, every], [targets, sources, every]]))
    scale = edges[0].bincount().rsqrt()
    weights = scale[edges[0]] * scale[edges[1]]
    adjacency = xp.sparse_coo_tensor(edges, weights, (nodes, nodes), check_invariants=True)
    features = rng.standard_normal((nodes, FEATURES)) + np.eye(FEATURES)[labels]
    return adjacency.to_sparse_csr(), xp.tensor(features, dtype=xp.float32), xp.tensor(labels)


def train(xp: Any, nodes: int, steps: int) -> Iterator[tuple[float, float]]:
    """Gives each step's loss, and its accuracy on the nodes whose labels it never sees."""
    adjacency, features, labels = communities(xp, nodes)
    first, second = (
        xp.tensor(
            np.random.default_rng(1).normal(0, 0.2, shape), requires_grad=True, dtype=xp.float
        )
        for shape in ((FEATURES, HIDDEN), (HIDDEN, CLASSES))
    )
    optimizer = xp.optim.Adam([first, second], 0.02)
    for _ in range(steps):
        scores = adjacency @ ((adjacency @ (features @ first)).relu() @ second)
        loss = xp.nn.functional.cross_entropy(scores[:LABELLED], labels[:LABELLED])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield loss.item(), (scores.argmax(1) == labels)[LABELLED:].float().mean().item()


if __name__ == "__main__":
    for step, (loss, accuracy) in enumerate(train(lmmc, 20_000, 51)):
        if step % 10 == 0:
            print(f"step {step:2}: loss {loss:.3f}, accuracy {accuracy:.1%}")
