"""Embeds sentences of mixed lengths, padded and then nested: python examples/mixed_lengths.py

It needs `pip install huggingface_hub`. The first run downloads the weights, 91 MB.
"""

import random
import time
from collections.abc import Callable

from minilm import LAYERS, MiniLM

import lmmc
import lmmc.nn.functional as F
from lmmc import Tensor


def embed_nested(model: MiniLM, tokens: Tensor) -> Tensor:
    """`model(padded)`, through the same layers, with no padding and so no mask."""
    places = lmmc.ones_like(tokens).cumsum(1) - 1
    words, positions, kinds = model.tables()
    x = F.embedding(tokens, words) + F.embedding(places, positions) + kinds[0]
    x = model.norm(x, "embeddings")
    for i in range(LAYERS):
        x = model.layer(x, None, f"encoder.layer.{i}")
    return F.normalize(x.sum(1), dim=-1)


def sentences(count: int) -> Tensor:
    """Random tokens. As in prose, most sentences are short and a few are long."""
    rng = random.Random(0)
    lengths = [min(3 + int(rng.lognormvariate(2.8, 0.7)), 256) for _ in range(count)]
    return lmmc.nested.nested_tensor([rng.choices(range(1000, 30000), k=n) for n in lengths])


def timed(run: Callable[[], Tensor]) -> tuple[Tensor, float]:
    """The result, and the least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = run()
        times.append(time.process_time() - start)
    return result, min(times)


if __name__ == "__main__":
    lmmc.set_num_threads(1)
    model, tokens = MiniLM(), sentences(32)
    padded = tokens.to_padded_tensor(0)
    expected, slow = timed(lambda: model(padded))
    actual, fast = timed(lambda: embed_nested(model, tokens))
    print(f"padded: {padded.numel()} tokens in {slow:.2f} s")
    print(f"nested: {tokens.numel()} tokens in {fast:.2f} s")
    print(f"greatest difference: {(actual - expected).abs().max():.0e}")
