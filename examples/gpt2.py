"""GPT-2 continues your text: python examples/gpt2.py "Once upon a time" --format int8

It needs `pip install ".[gpt2]"`. The first run downloads the model, 353 MB.
"""

import argparse
import itertools
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

import lmmc
import lmmc.nn.functional as F
from lmmc import Tensor

MODEL = "distilbert/distilgpt2"
FILES = ["config.json", "model.safetensors", "tokenizer.json"]
QUANTIZED = ["int8", "int4", "fp8", "fp4"]
FORMATS = ["float32", "bfloat16", *QUANTIZED]
# A config.json that sets these otherwise describes a model that this code does not compute.
ASSUMED = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}


def locate(model: str) -> Path:
    """The folder of that name, or else the files of that model on the Hugging Face hub."""
    folder = Path(model)
    if not folder.exists():
        try:
            for name in FILES:
                folder = Path(hf_hub_download(model, name)).parent
        except Exception as cause:  # the client has many kinds
            raise OSError(f"{model} is no folder, and the hub did not give it: {cause}") from cause
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise OSError(f"{model} lacks {', '.join(missing)}")
    return folder


def stored(matrix: Tensor, format: str) -> Any:
    """Only the matrices take the format. What flows between them is always float32."""
    if format in QUANTIZED:
        return lmmc.quantize(matrix, format)
    return matrix.to(getattr(lmmc, format), copy=True, memory_format=lmmc.contiguous_format)


class GPT2:
    def __init__(self, model: str = MODEL, format: str = "float32", device: str = "cpu") -> None:
        self.device = lmmc.empty(0, device=device).device  # which fails early if there is none
        folder = locate(model)
        try:
            self.config = json.loads((folder / "config.json").read_bytes())
            for setting, value in ASSUMED.items():
                if self.config.get(setting, value) != value:
                    raise ValueError(f"its {setting} is {self.config[setting]}, not {value}")
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            tensors = lmmc.load(folder / "model.safetensors", mmap=True)
        except Exception as cause:  # tokenizers raises nothing narrower
            raise ValueError(f"{model} does not hold a GPT-2: {cause}") from cause
        # A tokenizer that was saved after training still cuts and pads to that batch's length.
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()

        tensors = {name.removeprefix("transformer."): tensor for name, tensor in tensors.items()}
        if format in QUANTIZED:
            # The tokens' embeddings share a large part, which would use up their few bits. Moved to
            # the positions' embeddings, it shifts all logits alike, and so changes no probability.
            shared = tensors["wte.weight"].mean(0, dtype=lmmc.float32)
            tensors["wte.weight"] = tensors["wte.weight"] - shared
            tensors["wpe.weight"] = tensors["wpe.weight"] + shared

        self.weights: dict[str, Any] = {}
        for name, tensor in tensors.items():
            if name == "wte.weight":
                self.weights[name] = stored(tensor, format)
            elif name.startswith("h.") and tensor.ndim == 2:  # the file has (inputs, outputs)
                self.weights[name] = stored(tensor.T, format)
            elif name == "wpe.weight" or tensor.ndim == 1:
                self.weights[name] = tensor.to(lmmc.float32, copy=True)
        self.weights = {name: weight.to(self.device) for name, weight in self.weights.items()}

    def linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return F.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_epsilon"])

    def new_cache(self, length: int) -> Tensor:
        """Room for each layer's keys and values, by head and position."""
        layers, heads, width = (self.config[size] for size in ("n_layer", "n_head", "n_embd"))
        return lmmc.empty(layers, 2, heads, length, width // heads, device=self.device)

    def attend(self, x: Tensor, name: str, cache: Tensor, start: int) -> Tensor:
        count, end = len(x), start + len(x)
        qkv = self.linear(x, f"{name}.c_attn").view(count, 3, self.config["n_head"], -1)
        qkv = qkv.permute(1, 2, 0, 3)
        cache[:, :, start:end] = qkv[1:]
        keys, values = cache[:, :, :end]
        visible = x.new_ones(count, end, dtype=lmmc.bool).tril(start) if count > 1 else None
        heads = F.scaled_dot_product_attention(qkv[0], keys, values, visible)
        return self.linear(heads.transpose(0, 1).flatten(1), f"{name}.c_proj")

    def forward(self, tokens: list[int], cache: Tensor, start: int = 0) -> Tensor:
        """The states of tokens that follow the `start` which the cache holds. It adds them."""
        x = F.embedding(lmmc.tensor(tokens, device=self.device), self.weights["wte.weight"])
        x = x + self.weights["wpe.weight"][start : start + len(tokens)]
        for i, layer_cache in enumerate(cache):
            x += self.attend(self.norm(x, f"h.{i}.ln_1"), f"h.{i}.attn", layer_cache, start)
            hidden = self.linear(self.norm(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc")
            x += self.linear(F.gelu(hidden, approximate="tanh"), f"h.{i}.mlp.c_proj")
        return self.norm(x, "ln_f")

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.weights["wte.weight"])

    def encode(self, prompt: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encode(prompt.encode(errors="replace").decode()).ids
        most = self.config["n_positions"] - 1
        if not 1 <= len(tokens) <= most:
            raise ValueError(f"the prompt has {len(tokens)} tokens, and must have 1 to {most}")
        return tokens

    def generate(self, prompt: list[int], count: int, temperature: float = 0) -> Iterator[int]:
        """Up to `count` tokens. It stops at the end of the text, or of the model's context."""
        count = min(count, self.config["n_positions"] - len(prompt))
        cache, tokens, start = self.new_cache(len(prompt) + count), prompt, 0
        for _ in range(count):
            token = choose(self.logits(self.forward(tokens, cache, start)[-1]), temperature)
            if token == self.config["eos_token_id"]:
                return
            yield token
            tokens, start = [token], start + len(tokens)

    def text_of(self, tokens: Iterable[int]) -> Iterator[str]:
        """A character may span several tokens, and waits for the last of them."""
        stream = DecodeStream()
        return filter(None, (stream.step(self.tokenizer, token) for token in tokens))


def choose(logits: Tensor, temperature: float) -> int:
    """The likeliest token, or with a temperature a draw from the likeliest 40."""
    if temperature == 0:
        return int(logits.argmax())
    best, tokens = logits.topk(40)
    return int(tokens[lmmc.multinomial((best.double() / temperature).softmax(0), 1)])


def main() -> None:
    parser = argparse.ArgumentParser(description="Continues a text with GPT-2.")
    parser.add_argument("prompt")
    parser.add_argument("--model", default=MODEL, help="a folder, or a name on the hub")
    parser.add_argument("--format", default="float32", choices=FORMATS, help="of the weights")
    parser.add_argument("--tokens", type=int, default=100, help="the most to generate")
    parser.add_argument("--temperature", type=float, default=0.8, help="0 takes the likeliest")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--device", default="cpu", help="such as cuda or opencl")
    options = parser.parse_args()
    if not (options.tokens > 0 and options.temperature >= 0):
        parser.error("--tokens must be positive, and --temperature not negative")
    try:
        if options.seed is not None:
            lmmc.manual_seed(options.seed)
        model = GPT2(options.model, options.format, options.device)
        prompt = model.encode(options.prompt)
        tokens = model.generate(prompt, options.tokens, options.temperature)
        for text in model.text_of(itertools.chain(prompt, tokens)):
            print(text, end="", flush=True)
        print()
    except KeyError as name:
        sys.exit(f"{options.model} lacks {name}")
    except (OSError, ValueError, lmmc.Error) as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
