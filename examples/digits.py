"""Trains a 64-128-10 network on scikit-learn's handwritten digits, by plain gradient descent.

`xp` is the tensor library. The same code runs on PyTorch.
"""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

import lmmc

BATCH, RATE, HELD_OUT = 32, 0.2, 297


def digits(xp: Any) -> tuple[Any, Any]:
    pixels, labels = load_digits(return_X_y=True)
    return xp.tensor(pixels / 16, dtype=xp.float32), xp.tensor(labels)


def initial_weights(xp: Any) -> list[Any]:
    rng = np.random.default_rng(0)
    arrays = []
    for inputs, outputs in ((64, 128), (128, 10)):
        arrays += [rng.normal(0, (2 / inputs) ** 0.5, (outputs, inputs)), np.zeros(outputs)]
    return [xp.tensor(array, dtype=xp.float32, requires_grad=True) for array in arrays]


def scores(xp: Any, weights: list[Any], images: Any) -> Any:
    linear = xp.nn.functional.linear
    return linear(linear(images, *weights[:2]).relu(), *weights[2:])


def train(xp: Any, weights: list[Any], images: Any, labels: Any, steps: int) -> Iterator[float]:
    """Gives each step's loss."""
    rng = np.random.default_rng(1)
    for _ in range(steps):
        batch = xp.tensor(rng.choice(len(images), BATCH, replace=False))
        loss = xp.nn.functional.cross_entropy(scores(xp, weights, images[batch]), labels[batch])
        loss.backward()
        with xp.no_grad():
            for weight in weights:
                weight.sub_(weight.grad, alpha=RATE)
                weight.grad = None
        yield loss.item()


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a small network to read digits.")
    parser.add_argument("--device", default="cpu", help="such as cuda or opencl")
    try:
        lmmc.set_default_device(parser.parse_args().device)
    except lmmc.Error as failure:
        sys.exit(str(failure))
    (images, labels), weights = digits(lmmc), initial_weights(lmmc)
    losses = train(lmmc, weights, images[:-HELD_OUT], labels[:-HELD_OUT], 1000)
    for step, loss in enumerate(losses):
        if step % 100 == 0:
            print(f"step {step:3}: loss {loss:.4f}")
    with lmmc.no_grad():
        guesses = scores(lmmc, weights, images[-HELD_OUT:]).argmax(1)
    print(f"{(guesses == labels[-HELD_OUT:]).sum().item()} of {HELD_OUT} unseen digits are right")


if __name__ == "__main__":
    main()
