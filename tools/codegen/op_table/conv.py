"""Ops that slide a window over spatial axes. _core/ops/conv_options.pxd has their options."""

from .row import Op, Rule, X


def window(id: int, name: str, operands: str, kinds: str, doc: str, rule: Rule = "same") -> Op:
    return Op(id, name, operands, kinds, doc, rule, "conv", regular=False)


ROWS: list[Op] = [
    window(165, "conv", "input weight bias", "if", "The correlation of images with filters."),
    window(166, "conv_transpose", "output weight", "f", "The adjoint of conv in its input."),
    window(167, "conv_weight", "input output", "f", "The adjoint of conv in its weight."),
    window(168, "max_pool", X, "if", "The greatest value of each window."),
    window(169, "argmax_pool", X, "if", "The place of each window's greatest value.", "index"),
    window(170, "resample", X, "f", "Images averaged or interpolated to another size."),
    window(171, "resample_transpose", "output", "f", "The adjoint of resample."),
]
