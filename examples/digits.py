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


def network(xp: Any) -> Any:
    return xp.nn.Sequential(xp.nn.Linear(64, 128), xp.nn.ReLU(), xp.nn.Linear(128, 10))


def train(xp: Any, model: Any, images: Any, labels: Any, steps: int) -> Iterator[float]:
    """Gives each step's loss."""
    rng, optimizer = np.random.default_rng(1), xp.optim.SGD(model.parameters(), RATE)
    for _ in range(steps):
        batch = xp.tensor(rng.choice(len(images), BATCH, replace=False))
        loss = xp.nn.functional.cross_entropy(model(images[batch]), labels[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield loss.item()


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a small network to read digits.")
    parser.add_argument("--device", default="cpu", help="such as cuda or opencl")
    try:
        lmmc.set_default_device(parser.parse_args().device)
    except lmmc.Error as failure:
        sys.exit(str(failure))
    lmmc.manual_seed(0)
    (images, labels), model = digits(lmmc), network(lmmc)
    losses = train(lmmc, model, images[:-HELD_OUT], labels[:-HELD_OUT], 1000)
    for step, loss in enumerate(losses):
        if step % 100 == 0:
            print(f"step {step:3}: loss {loss:.4f}")
    with lmmc.no_grad():
        guesses = model(images[-HELD_OUT:]).argmax(1)
    print(f"{(guesses == labels[-HELD_OUT:]).sum().item()} of {HELD_OUT} unseen digits are right")


if __name__ == "__main__":
    main()
