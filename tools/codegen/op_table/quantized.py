"""Ops on quantized weights."""

from .row import Op


def quantized(id: int, name: str, operands: str, doc: str) -> Op:
    return Op(id, name, operands, "f", doc, family="quantized", regular=False,
              attributes="format rows columns group_size")


ROWS: list[Op] = [
    quantized(189, "choose_scales", "input", "The packed scale of each group of weights."),
    quantized(190, "encode_weights", "input scales", "The packed code of each weight."),
    quantized(191, "dequantize", "codes scales", "Each code times its scale."),
    quantized(
        192,
        "quantized_linear",
        "input codes scales bias",
        "The input times the transposed weights, plus the bias.",
    ),
    quantized(
        193,
        "quantized_matmul",
        "input codes scales bias",
        "The input times the weights, plus the bias.",
    ),
    quantized(
        194,
        "quantized_embedding",
        "input codes scales",
        "The rows of the weights that the input names.",
    ),
]
