"""GPT-2's size, perplexity and speed in each format: python examples/gpt2_formats.py"""

import argparse
import math
import sys
import time
from pathlib import Path
from pydoc_data.topics import topics

from gpt2 import FORMATS, GPT2, MODEL

import lmmc
import lmmc.nn.functional as F

PROMPT = "The history of numerical computing begins"
DECODED_TOKENS = 64
ROUNDS = 5


def built_in_text() -> str:
    """Chapters of the Python language reference, which every Python has, without their layout."""
    chapters = ("objects", "execmodel", "exceptions", "calls", "import")
    return " ".join(word for chapter in chapters for word in topics[chapter].split())


def perplexity(model: GPT2, tokens: list[int]) -> float:
    """Of every token but the first, in windows as long as the context that do not overlap."""
    context, total = model.config["n_positions"], 0.0
    for start in range(0, len(tokens) - 1, context):
        window = tokens[start : start + context + 1]
        states = model.forward(window[:-1], model.new_cache(context))
        total += float(
            F.cross_entropy(model.logits(states), lmmc.tensor(window[1:]), reduction="sum")
        )
    return math.exp(total / (len(tokens) - 1))


def tokens_per_second(model: GPT2) -> float:
    """Of greedy decoding in the best round, timed from the first token, so without the prompt."""
    best = 0.0
    for _ in range(ROUNDS):
        tokens = model.generate(model.encode(PROMPT), DECODED_TOKENS + 1)
        next(tokens, None)
        start = time.perf_counter()
        best = max(best, len(list(tokens)) / (time.perf_counter() - start))
    return best


def report(name: str, format: str, text: str, most_tokens: int) -> str:
    model = GPT2(name, format)
    tokens = model.tokenizer.encode(text).ids[:most_tokens]
    if len(tokens) < 2:
        raise ValueError("perplexity needs a text of two tokens or more")
    megabytes = sum(weight.nbytes for weight in model.weights.values()) / 1e6
    cells = f"{megabytes:.1f} MB | {perplexity(model, tokens):.2f} | {tokens_per_second(model):.0f}"
    return f"| {format} | {cells} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares the formats of GPT-2's weights.")
    parser.add_argument("--model", default=MODEL, help="a folder, or a name on the hub")
    parser.add_argument("--formats", nargs="+", default=FORMATS, choices=FORMATS)
    parser.add_argument("--text", type=Path, help="a UTF-8 file on which to measure perplexity")
    parser.add_argument("--tokens", type=int, default=4097, help="the most to take from the text")
    options = parser.parse_args()
    try:
        text = options.text.read_text("utf-8") if options.text else built_in_text()
        print("| Format | Weights | Perplexity | Tokens per second |\n|---|--:|--:|--:|")
        for format in options.formats:
            print(report(options.model, format, text, max(options.tokens, 0)), flush=True)
    except (OSError, ValueError, lmmc.Error) as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
