"""Three whole programs. Each is one function, which every library runs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .harness import Row

rng = np.random.default_rng(0)


def orbit(xp: Any, position: Any, velocity: Any) -> Any:
    for _ in range(200):
        distance = xp.sqrt((position * position).sum())
        velocity = velocity - position * (0.01 / distance**3)
        position = position + 0.01 * velocity
    return position


def normalised_planes(xp: Any, images: Any) -> Any:
    pixels = xp.asarray(images, dtype=xp.float32) / 255
    centred = pixels - pixels.mean((1, 2), keepdims=True)
    scaled = centred / xp.sqrt((centred * centred).mean((1, 2), keepdims=True) + 1e-5)
    return xp.moveaxis(scaled, 3, 1).reshape(-1)


def k_means(xp: Any, points: Any, centres: Any) -> Any:
    numbers = xp.arange(len(centres))
    for _ in range(5):
        distances = (centres * centres).sum(1) - 2 * (points @ centres.T)
        members = xp.asarray(distances.argmin(1)[:, None] == numbers, dtype=xp.float32)
        centres = members.T @ points / members.sum(0)[:, None]
    return centres


def clusters() -> dict[str, Any]:
    centres = 5 * rng.standard_normal((16, 8), np.float32)
    points = centres[rng.integers(16, size=100_000)] + rng.standard_normal((100_000, 8), np.float32)
    return {"a": points, "b": centres + 0.5}


def rows() -> Iterator[Row]:
    start = {"a": np.array([1, 0, 0], np.float32), "b": np.array([0, 1, 0.1], np.float32)}
    name = "200 steps of an orbit"
    yield Row(name, 3, "f(xp, a, b)", lambda: start, tolerance=1e-4, names={"f": orbit})
    yield Row(
        "32 images of 224², normalised to planes",
        2.5,
        "f(xp, a)",
        lambda: {"a": rng.integers(256, size=(32, 224, 224, 3), dtype=np.uint8)},
        tolerance=1e-3,  # NumPy's float32 means over these axes keep no more
        names={"f": normalised_planes},
    )
    name = "k-means of 100,000 points"
    yield Row(name, 2, "f(xp, a, b)", clusters, tolerance=1e-3, names={"f": k_means})
