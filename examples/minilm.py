"""Saves all-MiniLM-L6-v2 as a graph, for c/embed.c: python examples/minilm.py minilm.safetensors

It needs `pip install huggingface_hub`. The first run downloads the weights, 91 MB.
"""

import sys

from huggingface_hub import hf_hub_download

import lmmc
import lmmc.nn.functional as F
from lmmc import Tensor

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, HEADS = 6, 12
LENGTHS = [16, 32, 64, 128, 256]  # shorter sentences are padded with the token 0


class MiniLM:
    def __init__(self) -> None:
        self.weights = lmmc.load(hf_hub_download(MODEL, "model.safetensors"), mmap=True)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return F.layer_norm(x, weight.shape, weight, bias, 1e-12)

    def layer(self, x: Tensor, mask: Tensor | None, name: str) -> Tensor:
        query, key, value = (
            self.linear(x, f"{name}.attention.self.{part}")
            .unflatten(-1, (HEADS, -1))
            .transpose(-3, -2)
            for part in ("query", "key", "value")
        )
        heads = F.scaled_dot_product_attention(query, key, value, mask)
        mixed = self.linear(heads.transpose(-3, -2).flatten(-2), f"{name}.attention.output.dense")
        x = self.norm(x + mixed, f"{name}.attention.output")
        hidden = F.gelu(self.linear(x, f"{name}.intermediate.dense"))
        return self.norm(x + self.linear(hidden, f"{name}.output.dense"), f"{name}.output")

    def tables(self) -> list[Tensor]:
        names = "word", "position", "token_type"
        return [self.weights[f"embeddings.{name}_embeddings.weight"] for name in names]

    def __call__(self, tokens: Tensor) -> Tensor:
        """A unit vector for each sentence's tokens."""
        words, places, kinds = self.tables()
        x = self.norm(
            F.embedding(tokens, words) + places[: tokens.size(-1)] + kinds[0], "embeddings"
        )
        is_real = tokens != 0
        for i in range(LAYERS):
            x = self.layer(x, is_real[..., None, None, :], f"encoder.layer.{i}")
        return F.normalize((x * is_real[..., None]).sum(-2), dim=-1)

    def save(self, path: str) -> None:
        lmmc.save_graph(self, path, [(lmmc.empty(n, dtype=lmmc.int64),) for n in LENGTHS])


if __name__ == "__main__":
    MiniLM().save(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
