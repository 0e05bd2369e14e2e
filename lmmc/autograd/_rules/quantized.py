"""Products with quantized weights have gradients for their input and their bias."""

from lmmc._ops.quantized.primitives import multiply
from lmmc.autograd._rules.table import constant, gradient

gradient(
    "quantized_linear",
    lambda grad, b, c, attributes: multiply(tuple(attributes.values()), b, c, grad, False),
    None,
    None,
    lambda grad: grad,
)
gradient(
    "quantized_matmul",
    lambda grad, b, c, attributes: multiply(tuple(attributes.values()), b, c, grad, True),
    None,
    None,
    lambda grad: grad,
)
constant("choose_scales", "encode_weights", "dequantize", "quantized_embedding")
