"""Ops that slide a window over spatial axes."""

from .row import Op, Rule, X

CONV = "stride padding dilation groups same_padding"
POOL = "kernel stride padding dilation ceil_mode"
RESAMPLE = "method kernel stride padding ceil_mode divisor scale size"


def window(id: int, name: str, operands: str, kinds: str, attributes: str, doc: str,
           rule: Rule = "same") -> Op:
    return Op(id, name, operands, kinds, doc, rule, "conv", f"channel_axis {attributes}",
              regular=False)


ROWS: list[Op] = [
    window(165, "conv", "input weight bias", "if", CONV, "The correlation of images with filters."),
    window(166, "conv_transpose", "output weight", "f", f"{CONV} size",
           "The adjoint of conv in its input."),
    window(167, "conv_weight", "input output", "f", f"{CONV} size",
           "The adjoint of conv in its weight."),
    window(168, "max_pool", X, "if", POOL, "The greatest value of each window."),
    window(169, "argmax_pool", X, "if", POOL, "The place of each window's greatest value.",
           "index"),
    window(170, "resample", X, "f", RESAMPLE, "Images averaged or interpolated to another size."),
    window(171, "resample_transpose", "output", "f", RESAMPLE, "The adjoint of resample."),
]
