"""The layers, activations and losses of neural networks."""

from .row import Op, X


def layer(id: int, name: str, operands: str, attributes: str, doc: str, kinds: str = "f",
          results: str = "result") -> Op:
    return Op(id, name, operands, kinds, doc, "same", "nn", attributes, results, cost=2,
              regular=False)


def activation(id: int, name: str, settings: str, doc: str, cost: int = 1) -> Op:
    return Op(id, name, f"{X} {settings}".strip(), "f", doc, cost=cost,
              parameters=len(settings.split()), regular=False)


ROWS: list[Op] = [
    layer(172, "layer_norm", "input weight bias", "normalized_axes eps",
          "Mean 0 and variance 1 over the last axes.", results="result deviation"),
    layer(173, "rms_norm", "input weight", "normalized_axes eps",
          "A mean square of 1 over the last axes.", results="result deviation"),
    layer(174, "attention", "query key value mask", "scale is_causal groups_heads",
          "softmax(query key' scale + mask) value.", results="result logsumexp"),
    layer(175, "embedding", "weight index", "padding_idx by_frequency",
          "The rows that an index names.", "bifc"),
    layer(176, "nll_loss", "input target weight", "ignore_index reduction",
          "Minus the input at each target's class."),
    layer(177, "nll_spread", "loss target weight", "ignore_index reduction classes",
          "The adjoint of nll_loss."),
    layer(198, "channel_norm", "input weight bias", "groups eps",
          "Mean 0 and variance 1 in each channel or group.", results="result moments"),
    layer(199, "channel_norm_backward", "input weight grad moments", "groups eps",
          "The gradients of channel_norm.", results="result to_parameters"),
    activation(178, "elu", "alpha scale rate",
               "scale * (input if positive, else alpha expm1(rate input)).", cost=6),
    activation(179, "softplus", "beta threshold",
               "log1p(exp(beta input)) / beta, or past the threshold the input.", cost=12),
    activation(180, "mish", "", "input tanh(softplus(input)).", cost=8),
    activation(181, "softsign", "", "input / (1 + abs(input)).", cost=2),
    activation(182, "tanhshrink", "", "input - tanh(input).", cost=6),
    activation(183, "softshrink", "lambd", "The input, moved toward zero by up to lambd."),
    activation(184, "hardsigmoid", "", "input / 6 + 1 / 2, clamped to [0, 1].", cost=2),
    activation(185, "hardswish", "", "input hardsigmoid(input).", cost=2),
    Op(186, "hardtanh", "input min max", "if", "A clamp that has no slope at its bounds.",
       kernel="clamp", regular=False),
    Op(187, "threshold", "input threshold value", "if",
       "The value where input <= threshold, else the input.", regular=False),
    Op(188, "glu", "input gate", "f", "input sigmoid(gate).", cost=6, regular=False),
]
