"""distilgpt2 decoding with a KV cache: the example, against the same loop in float32 PyTorch."""

import functools
import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F

import lmmc

from .harness import Row

EXAMPLE = Path(__file__).parents[2] / "examples/gpt2.py"
TOKENS = 30
# Both are fed these tokens, one at a time, so that neither strays from the other's text.
TEXT = (
    "A tensor is an array of numbers with any number of axes. A language model multiplies a few of "
    "them together for each word that it writes down."
)


class TorchGPT2:
    """With fused ops, a cache that is allocated once, and no modules or autograd."""

    def __init__(self, model: Any) -> None:
        self.config = model.config
        self.weights = {
            name: torch.tensor((w if isinstance(w, lmmc.Tensor) else w.dequantize()).numpy())
            for name, w in model.weights.items()
        }
        for name, weight in self.weights.items():
            if name.startswith("h.") and weight.ndim == 2:  # PyTorch prefers the file's layout
                self.weights[name] = weight.T.contiguous().T

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return F.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return F.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_epsilon"])

    def step(self, token: int, cache: torch.Tensor, position: int) -> torch.Tensor:
        x = (self.weights["wte.weight"][token] + self.weights["wpe.weight"][position])[None]
        for i, layer_cache in enumerate(cache):
            qkv = self.linear(self.norm(x, f"h.{i}.ln_1"), f"h.{i}.attn.c_attn")
            qkv = qkv.view(3, self.config["n_head"], 1, -1)
            layer_cache[:, :, position : position + 1] = qkv[1:]
            keys, values = layer_cache[:, None, :, : position + 1]
            heads = F.scaled_dot_product_attention(qkv[:1], keys, values)
            x += self.linear(heads.reshape(1, -1), f"h.{i}.attn.c_proj")
            hidden = self.linear(self.norm(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc")
            x += self.linear(F.gelu(hidden, approximate="tanh"), f"h.{i}.mlp.c_proj")
        return F.linear(self.norm(x, "ln_f"), self.weights["wte.weight"])[0]


@torch.inference_mode()
def decode_in_torch(model: TorchGPT2, tokens: list[int]) -> torch.Tensor:
    layers, heads, width = (model.config[size] for size in ("n_layer", "n_head", "n_embd"))
    cache = torch.empty(layers, 2, heads, len(tokens), width // heads)
    for position, token in enumerate(tokens):
        logits = model.step(token, cache, position)
        int(logits.argmax())
    return logits


def decode_in_lmmc(model: Any, tokens: list[int]) -> Any:
    cache = model.new_cache(len(tokens))
    for position, token in enumerate(tokens):
        logits = model.logits(model.forward([token], cache, position)[-1])
        int(logits.argmax())
    return logits


def decoding(format: str, target: float, tolerance: float) -> Row:
    @functools.cache  # so that a row which is not run loads nothing
    def contenders() -> tuple[Any, TorchGPT2, list[int]]:
        model = runpy.run_path(str(EXAMPLE))["GPT2"](format=format)
        return model, TorchGPT2(model), model.encode(TEXT)[:TOKENS]

    return Row(
        f"distilgpt2 decoding, {TOKENS} tokens, {format}",
        target,
        {"lmmc": "in_lmmc(ours, tokens)", "torch float32": "in_torch(theirs, tokens)"},
        tolerance=tolerance,
        names={"contenders": contenders, "in_lmmc": decode_in_lmmc, "in_torch": decode_in_torch},
        setup=dict.fromkeys(("lmmc", "torch float32"), "ours, theirs, tokens = contenders()"),
    )


def rows() -> Iterator[Row]:
    yield decoding("float32", 2, 1e-5)
    yield decoding("int8", 5.5, 2e-2)
    yield decoding("int4", 7.5, 2e-2)
